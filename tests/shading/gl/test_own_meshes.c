// A game's side of the library: its own meshes, its own GL state, and more than one renderer.
#include "support/gl.h"
#include "support/grounds.h"
#include "support/run.h"
#include "support/shot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GROUND_M 100.0

enum { MIDDLE = SHOT_PIXELS / 2 + SHOT_WIDTH_PX / 2 };

static const scarp_look NOON = {
    .quality = SCARP_QUALITY_LOW, .high_m = 2000, .time_h = 12, .no_scatter = true};

static shot first;
static shot second;

typedef struct game {
    scarp_renderer *renderer;
    GLuint program, no_arrays;
} game;

static game game_on(scarp_source heights) {
    game made = {shot_renderer(&heights, 128), glCreateProgram(), 0};
    char *own = read_bytes(SCARP_SOURCE_DIR "/tests/shading/gl/wall.glsl", NULL);
    for (int i = 0; i < 2; i++) {
        const char *parts[] = {"#version 410 core\n", i ? "" : "#define VERTEX\n",
                               scarp_lighting_glsl(), own};
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 4, parts, NULL);
        glCompileShader(shader);
        glAttachShader(made.program, shader);
        glDeleteShader(shader);
    }
    free(own);
    glLinkProgram(made.program);
    glGenVertexArrays(1, &made.no_arrays);
    return made;
}

static void game_end(game *own) {
    glDeleteProgram(own->program);
    glDeleteVertexArrays(1, &own->no_arrays);
    scarp_renderer_destroy(own->renderer);
}

/// Draws a wall over `first`, and reads the result into `second`.
static void add_wall(const game *own, scarp_vec3 middle_m, double half_m) {
    assert_true(scarp_renderer_use_lighting(own->renderer, own->program));
    glBindVertexArray(own->no_arrays);
    scarp_vec3 eye_m = first.camera.eye_m;
    glUniform4f(glGetUniformLocation(own->program, "u_wall_m"), (float)(middle_m.x - eye_m.x),
                (float)(middle_m.y - eye_m.y), (float)(middle_m.z - eye_m.z), (float)half_m);
    for (int slice = 0; slice < scarp_renderer_slice_count(own->renderer); slice++) {
        float to_clip[16];
        scarp_renderer_use_slice(own->renderer, slice, to_clip);
        glUniformMatrix4fv(glGetUniformLocation(own->program, "u_to_clip"), 1, GL_FALSE, to_clip);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    second.camera = first.camera;
    shot_read(&second, own->renderer);
}

static void a_wall_meets_the_ground_at_its_foot_from_a_boot_to_the_horizon(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    game own = game_on(plane_source(&flat));
    for (int step = 0; step < 7; step++) {
        double away_m = 0.3 * pow(7, step); // Up to 35 km.
        scarp_view view = {.camera = {.eye_m = {0, GROUND_M + 0.2 * away_m, 0}}};
        shot_take_with(&first, own.renderer, view, &NOON);
        add_wall(&own, (scarp_vec3){0, GROUND_M, -away_m}, 0.3 * away_m);
        for (int pixel = SHOT_WIDTH_PX / 2; pixel < SHOT_PIXELS; pixel += SHOT_WIDTH_PX) {
            double above = (shot_point_m(&first, pixel, away_m).y - GROUND_M) / away_m;
            double expected_m = above > 0 && above < 0.3 ? away_m : first.depth_m[pixel];
            assert_near(second.depth_m[pixel], expected_m, 1e-3 * expected_m);
        }
    }
    game_end(&own);
}

/// A plain, with a ridge of 400 m that runs east and west along z = 300 m.
static void fill_ridge(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *height_m++ =
                (float)(GROUND_M + fmax(400 - 2 * fabs(ldexp((double)z, level + 2) - 300), 0));
        }
    }
}

/// The middle of a wall that stands `away_m` north of an eye.
static const uint8_t *wall_colour(const game *own, double z_m, double away_m,
                                  const scarp_look *look) {
    scarp_view view = {.camera = {.eye_m = {0, GROUND_M + 5, z_m}}};
    shot_take_with(&first, own->renderer, view, look);
    add_wall(own, (scarp_vec3){0, GROUND_M + 5, z_m - away_m}, 0.1 * away_m);
    assert_near(second.depth_m[MIDDLE], away_m, 1e-3 * away_m);
    return second.colours[MIDDLE];
}

static void a_wall_gets_the_terrains_shadow_haze_and_firelight(void **state) {
    (void)state;
    game own = game_on((scarp_source){.fill = fill_ridge, .spacing_m = {4, 4}});
    // The noon sun stands 56 degrees high, so the ridge's shadow ends at z = 30 m.
    int sunlit = wall_colour(&own, -60, 10, &NOON)[0];
    assert_true(wall_colour(&own, 85, 10, &NOON)[0] < sunlit - 30);

    const uint8_t *near = wall_colour(&own, -60, 10, &NOON);
    int near_blueness = near[2] - near[0];
    const uint8_t *far = wall_colour(&own, -60, 30000, &NOON);
    assert_true(far[2] - far[0] > near_blueness + 10);

    scarp_look night = NOON;
    night.time_h = 24;
    int dark = wall_colour(&own, -60, 10, &night)[0];
    night.fires = &(scarp_fire){{0, GROUND_M + 3, -67}, 0.1F, 0.3F, .brightness = 1};
    night.fire_count = 1;
    assert_true(wall_colour(&own, -60, 10, &night)[0] > dark + 20);

    shot_take(&first, own.renderer, (scarp_view){.camera = {.eye_m = {0, 200, 0}}});
    assert_false(scarp_renderer_use_lighting(own.renderer, own.program));
    game_end(&own);
}

static void a_wall_past_the_terrains_edge_is_lit_like_one_on_open_ground(void **state) {
    (void)state;
    plane flat = {{4, 4}, GROUND_M, 0, 0};
    scarp_source island = plane_source(&flat);
    island.cols = island.rows = 40;
    game own = game_on(island);
    int inside = wall_colour(&own, 60, 10, &NOON)[2];
    assert_near(wall_colour(&own, 0, 10, &NOON)[2], inside, 2);
    game_end(&own);
}

static void leave_awkward_state(void) {
    const GLenum switches[] = {GL_BLEND,          GL_CULL_FACE,      GL_SCISSOR_TEST,
                               GL_STENCIL_TEST,   GL_DEPTH_CLAMP,    GL_RASTERIZER_DISCARD,
                               GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE5};
    for (size_t i = 0; i < sizeof switches / sizeof switches[0]; i++) {
        glEnable(switches[i]);
    }
    glLogicOp(GL_INVERT);
    glScissor(0, 0, 1, 1);
    glBlendFunc(GL_ZERO, GL_ONE);
    glFrontFace(GL_CW);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glActiveTexture(GL_TEXTURE5);
}

static void two_renderers_share_a_context_in_any_state_and_draw_as_each_would_alone(void **state) {
    (void)state;
    hills land = {.spacing_m = 10, .height_m = 300};
    scarp_source base = hills_source(&land);
    scarp_terrain *terrains[] = {terrain_on(&base, 0), terrain_on(NULL, 0)};
    scarp_look looks[] = {{.time_h = 9, .quality = SCARP_QUALITY_LOW, .no_sea = true},
                          {.time_h = 17, .quality = SCARP_QUALITY_LOW}};
    static shot alone[2];
    scarp_view views[2];
    scarp_renderer *renderers[2];
    for (int i = 0; i < 2; i++) {
        double ground_m = scarp_terrain_height_m(terrains[i], (scarp_vec2){0, 0});
        views[i] = (scarp_view){.camera = {.eye_m = {0, ground_m + 9, 0}},
                                .width_px = SHOT_WIDTH_PX,
                                .height_px = SHOT_HEIGHT_PX};
        scarp_renderer *only = shot_renderer(scarp_terrain_source(terrains[i]), 128);
        shot_take_with(&alone[i], only, views[i], &looks[i]);
        scarp_renderer_destroy(only);
    }
    for (int i = 0; i < 2; i++) {
        renderers[i] = shot_renderer(scarp_terrain_source(terrains[i]), 128);
        leave_awkward_state();
        assert_int_equal(scarp_renderer_load(renderers[i], &views[i], &looks[i], NULL), SCARP_OK);
    }
    for (int i = 0; i < 2; i++) {
        leave_awkward_state();
        scarp_renderer_draw(renderers[i]);
        shot_read(&first, renderers[i]);
        assert_true(memcmp(first.colours, alone[i].colours, sizeof first.colours) == 0);
        scarp_renderer_destroy(renderers[i]);
        scarp_terrain_destroy(terrains[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_wall_meets_the_ground_at_its_foot_from_a_boot_to_the_horizon),
        gl_test(a_wall_gets_the_terrains_shadow_haze_and_firelight),
        gl_test(a_wall_past_the_terrains_edge_is_lit_like_one_on_open_ground),
        gl_test(two_renderers_share_a_context_in_any_state_and_draw_as_each_would_alone),
    };
    return run_gl_tests(tests);
}
