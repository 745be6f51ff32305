// A game's side of the library: its own meshes, its own GL state, and more than one renderer.
#include "base/angles.h"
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

typedef struct wall {
    const game *own;
    scarp_vec3 from_eye_m;
    double half_m;
} wall;

static wall wall_at(const game *own, scarp_vec3 middle_m, double half_m, scarp_vec3 eye_m) {
    return (wall){own, {middle_m.x - eye_m.x, middle_m.y - eye_m.y, middle_m.z - eye_m.z}, half_m};
}

static void draw_wall(void *user, const float to_clip[16]) {
    const wall *one = user;
    GLuint program = one->own->program;
    assert_true(scarp_renderer_use_lighting(one->own->renderer, program));
    glBindVertexArray(one->own->no_arrays);
    glUniform4f(glGetUniformLocation(program, "u_wall_m"), (float)one->from_eye_m.x,
                (float)one->from_eye_m.y, (float)one->from_eye_m.z, (float)one->half_m);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_to_clip"), 1, GL_FALSE, to_clip);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_slices(wall *one) {
    for (int slice = 0; slice < scarp_renderer_slice_count(one->own->renderer); slice++) {
        float to_clip[16];
        scarp_renderer_use_slice(one->own->renderer, slice, to_clip);
        draw_wall(one, to_clip);
    }
}

/// Draws a wall over `first`, and reads the result into `second`.
static void add_wall(const game *own, scarp_vec3 middle_m, double half_m) {
    wall one = wall_at(own, middle_m, half_m, first.camera.eye_m);
    draw_slices(&one);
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
    // On a round world, the wall's middle is drawn where the globe says.
    scarp_vec3 middle_m = {20e3, 0, -60e3};
    scarp_vec3 drawn_m = scarp_globe_to_drawn(&DISTORTED_GLOBE, middle_m);
    double yaw_deg = atan2(drawn_m.x, -drawn_m.z) / RADIANS_PER_DEGREE;
    double pitch_deg = atan2(drawn_m.y, hypot(drawn_m.x, drawn_m.z)) / RADIANS_PER_DEGREE;
    scarp_view view = {{{0, 5000, 0}, yaw_deg, pitch_deg, 0, 2}, .globe = DISTORTED_GLOBE};
    shot_take_with(&first, own.renderer, view, &NOON);
    add_wall(&own, vec3_step(view.camera.eye_m, middle_m, 1), 20);
    assert_near(second.depth_m[MIDDLE], sqrt(vec3_dot(drawn_m, drawn_m)), 10);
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

static void a_passing_cloud_shades_a_wall(void **state) {
    (void)state;
    game own = game_on((scarp_source){.fill = fill_ridge, .spacing_m = {4, 4}});
    scarp_look look = NOON;
    look.quality = SCARP_QUALITY_MEDIUM;
    look.no_clouds = false;
    look.weather.cloud_cover = 0.4;
    look.wind_m_s.x = 5;
    double least = 255;
    double most = 0;
    for (int i = 0; i < 6; i++) {
        look.clock_s = 300 * i;
        double red = wall_colour(&own, -60, 10, &look)[0];
        least = fmin(least, red);
        most = fmax(most, red);
    }
    assert_true(least < most - 10);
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

/// Takes `first`, and then `second` with the shadow of a wall that is itself left out.
static void cast_wall(const game *own, scarp_camera camera, const scarp_look *look,
                      scarp_vec3 middle_m, double half_m) {
    shot_take_with(&first, own->renderer, (scarp_view){.camera = camera}, look);
    wall one = wall_at(own, middle_m, half_m, camera.eye_m);
    scarp_renderer_cast_shadows(own->renderer, draw_wall, &one);
    scarp_renderer_draw(own->renderer);
    shot_read(&second, own->renderer);
}

static int darkening_at(scarp_vec3 at_m) {
    scarp_vec3 px = shot_project(&first, at_m);
    int pixel = (int)px.y * SHOT_WIDTH_PX + (int)px.x;
    return first.colours[pixel][0] - second.colours[pixel][0];
}

static scarp_look with_shadows(scarp_look look) {
    look.quality = SCARP_QUALITY_MEDIUM;
    look.no_clouds = true;
    return look;
}

static void a_walls_shadow_is_as_long_as_the_sun_says_in_every_cascade(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    game own = game_on(plane_source(&flat));
    scarp_look look = with_shadows(NOON);
    for (int cascade = 0; cascade < 3; cascade++) {
        double above_m = 9 * pow(3, cascade);
        double half_m = above_m / 4;
        double length_m = 2 * half_m / 1.48; // The tangent of 56 degrees.
        scarp_camera camera = {{0, GROUND_M + above_m, 0}, .pitch_deg = -90};
        cast_wall(&own, camera, &look, (scarp_vec3){0, GROUND_M + half_m, 0}, half_m);
        assert_true(darkening_at((scarp_vec3){0.9 * half_m, GROUND_M, -0.9 * length_m}) > 20);
        assert_true(darkening_at((scarp_vec3){0, GROUND_M, -0.1 * length_m}) > 20);
        assert_near(darkening_at((scarp_vec3){0, GROUND_M, -1.1 * length_m}), 0, 1);
        assert_near(darkening_at((scarp_vec3){1.1 * half_m, GROUND_M, -0.5 * length_m}), 0, 1);
        assert_near(darkening_at((scarp_vec3){0, GROUND_M, 0.1 * length_m}), 0, 1);
    }
    cast_wall(&own, (scarp_camera){{0, GROUND_M + 9, 0}, .pitch_deg = -90}, &NOON,
              (scarp_vec3){0, GROUND_M, 0}, 4);
    assert_memory_equal(first.colours, second.colours, sizeof first.colours);
    game_end(&own);
}

static void a_wall_shades_another_and_not_itself_and_leaves_the_games_textures(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    game own = game_on(plane_source(&flat));
    scarp_look look = with_shadows(NOON);
    scarp_camera camera = {.eye_m = {0, GROUND_M + 5, 0}};
    const scarp_vec3 middle_m = {0, GROUND_M + 5, -10};
    int sunlit = wall_colour(&own, 0, 10, &look)[0];
    cast_wall(&own, camera, &look, middle_m, 1);
    add_wall(&own, middle_m, 1);
    for (int row = -10; row <= 10; row++) {
        assert_near(second.colours[MIDDLE + row * SHOT_WIDTH_PX][0], sunlit, 1);
    }

    // Far toward the sun, outside every cascade.
    cast_wall(&own, camera, &look, (scarp_vec3){0, GROUND_M + 5 + 1.48 * 300, 290}, 40);
    GLuint textures[13];
    glGenTextures(13, textures);
    for (GLenum unit = 0; unit < 13; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, textures[unit]);
    }
    add_wall(&own, middle_m, 1);
    assert_true(second.colours[MIDDLE][0] < sunlit - 30);
    for (GLenum unit = 0; unit < 13; unit++) {
        GLint bound = 0;
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
        assert_int_equal(bound, textures[unit]);
    }
    glDeleteTextures(13, textures);
    game_end(&own);
}

static void a_shadow_keeps_still_as_the_eye_moves_far_from_the_origin(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    game own = game_on(plane_source(&flat));
    scarp_look look = with_shadows(NOON);
    look.time_h = 10;
    enum { STEP_PX = 51, STEPS = 3 }; // Together further than the nearest cascade's margin.
    static int before[SHOT_PIXELS];
    for (int step = 0; step <= STEPS; step++) {
        double east_m = (step * STEP_PX - 80) * 5 / SHOT_FOCAL_PX;
        scarp_camera camera = {{3e6 + east_m, GROUND_M + 5, -2e6}, .pitch_deg = -90};
        cast_wall(&own, camera, &look, (scarp_vec3){3e6, GROUND_M + 1, -2e6}, 1);
        int shaded = 0;
        int moved = 0;
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
            int share = 100 * second.colours[pixel][1] / first.colours[pixel][1];
            if (step > 0 && pixel % SHOT_WIDTH_PX < SHOT_WIDTH_PX - STEP_PX) {
                moved += abs(share - before[pixel + STEP_PX]) > 10;
            }
            before[pixel] = share;
            shaded += share < 70;
        }
        assert_true(shaded > 1000);
        assert_in_range(moved, 0, 10);
    }
    game_end(&own);
}

static void a_wall_casts_a_fires_shadow_and_does_not_cut_its_flame(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    game own = game_on(plane_source(&flat));
    scarp_look night = with_shadows(NOON);
    night.time_h = 24;
    night.fires = &(scarp_fire){{0, GROUND_M + 2, 0}, 0.1F, 0.4F, .brightness = 3};
    night.fire_count = 1;
    for (int side = -1; side <= 1; side += 2) {
        // The shadow runs from the wall's foot to twice as far, over three faces of the cube.
        scarp_camera above = {{0, GROUND_M + 9, 0}, .pitch_deg = -90};
        cast_wall(&own, above, &night, (scarp_vec3){side, GROUND_M, 1.5 * side}, 1);
        assert_true(darkening_at((scarp_vec3){0.5 * side, GROUND_M, 1.7 * side}) > 30);
        assert_true(darkening_at((scarp_vec3){0.5 * side, GROUND_M, 2.8 * side}) > 30);
        assert_true(darkening_at((scarp_vec3){3 * side, GROUND_M, 2.6 * side}) > 15);
        assert_true(darkening_at((scarp_vec3){-0.5 * side, GROUND_M, 2.8 * side}) < 5);
        assert_true(darkening_at((scarp_vec3){0.5 * side, GROUND_M, 3.3 * side}) < 5);
    }

    scarp_camera level = {.eye_m = {0, GROUND_M + 2.15, 1}};
    shot_take_with(&first, own.renderer, (scarp_view){.camera = level}, &night);
    wall behind = wall_at(&own, (scarp_vec3){0, GROUND_M + 2, -30}, 20, level.eye_m);
    scarp_renderer_draw_opaque(own.renderer);
    draw_slices(&behind);
    scarp_renderer_draw_transparent(own.renderer);
    shot_read(&second, own.renderer);
    assert_near(second.depth_m[MIDDLE], 31, 0.1);
    assert_true(first.colours[MIDDLE][0] > 200);
    assert_near(second.colours[MIDDLE][0], first.colours[MIDDLE][0], 10);
    game_end(&own);
}

static void trees_shade_the_ground_the_same_whichever_way_the_eye_came(void **state) {
    (void)state;
    plane flat = {{2, 2}, GROUND_M, 0, 0};
    scarp_source source = plane_source(&flat);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    scarp_look look = with_shadows(NOON);
    look.ground = SCARP_GROUND_TEMPERATE;
    scarp_view view = {.camera = {{0, GROUND_M + 30, 0}, .pitch_deg = -60}};
    static shot bare;
    shot_take_with(&bare, renderer, view, &look);
    look.no_scatter = false;
    shot_take_with(&first, renderer, view, &look);
    int shaded = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        shaded += first.depth_m[pixel] == bare.depth_m[pixel] &&
                  first.colours[pixel][1] < bare.colours[pixel][1] - 15;
    }
    assert_true(shaded > 500);

    const scarp_view others[] = {{.camera.eye_m = {60, GROUND_M + 2, 0}},
                                 {.camera.eye_m = {2, GROUND_M + 29, 1}}};
    for (int i = 0; i < 2; i++) {
        shot_take_with(&second, renderer, others[i], &look);
    }
    shot_take_with(&second, renderer, view, &look);
    int changed = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        changed += abs(first.colours[pixel][1] - second.colours[pixel][1]) > 8;
    }
    assert_true(changed < shaded / 50);
    scarp_renderer_destroy(renderer);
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
        for (size_t at = 0; at < sizeof first.colours; at++) { // Zink's rounding varies.
            assert_near(((uint8_t *)first.colours)[at], ((uint8_t *)alone[i].colours)[at], 2);
        }
        scarp_renderer_destroy(renderers[i]);
        scarp_terrain_destroy(terrains[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_wall_meets_the_ground_at_its_foot_from_a_boot_to_the_horizon),
        gl_test(a_wall_gets_the_terrains_shadow_haze_and_firelight),
        gl_test(a_passing_cloud_shades_a_wall),
        gl_test(a_wall_past_the_terrains_edge_is_lit_like_one_on_open_ground),
        gl_test(a_walls_shadow_is_as_long_as_the_sun_says_in_every_cascade),
        gl_test(a_wall_shades_another_and_not_itself_and_leaves_the_games_textures),
        gl_test(a_shadow_keeps_still_as_the_eye_moves_far_from_the_origin),
        gl_test(a_wall_casts_a_fires_shadow_and_does_not_cut_its_flame),
        gl_test(trees_shade_the_ground_the_same_whichever_way_the_eye_came),
        gl_test(two_renderers_share_a_context_in_any_state_and_draw_as_each_would_alone),
    };
    return run_gl_tests(tests);
}
