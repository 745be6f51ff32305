// Frames as fast as a good GPU gives them, on Mesa's null driver, which draws nothing. Workers then
// lag many frames behind, as they never do on a software rasteriser.
#define _POSIX_C_SOURCE 200809L
#include "support/gl.h"
#include "support/hills.h"
#include "support/posix.h"

#include <SDL.h>
#include <math.h>
#include <scarp/terrain.h>
#include <stdlib.h>

enum { FRAMES = 700, WIDTH_PX = 640, HEIGHT_PX = 360 };

static PFNGLLINKPROGRAMPROC link_program;
static int links, read_backs;

static void GLAD_API_PTR count_link(GLuint program) {
    links++;
    link_program(program);
}

static void GLAD_API_PTR count_read_back(GLenum kind, GLint level, GLenum format, GLenum type,
                                         void *texels) {
    (void)kind, (void)level, (void)format, (void)type, (void)texels;
    read_backs++;
}

static bool one_in(uint64_t *seed, int64_t count) {
    return random_int(seed, 1, count) == 1;
}

static void change_at_random(uint64_t *seed, scarp_view *view, scarp_look *look) {
    if (one_in(seed, 30)) {
        view->camera.eye_m = (scarp_vec3){random_real(seed, 0, 3e4), 0, random_real(seed, 0, 3e4)};
        view->camera.eye_m.y = 100 * pow(500, pow(random_real(seed, 0, 1), 2));
        view->camera.fov_deg = one_in(seed, 4) ? 8 : 60;
    }
    if (one_in(seed, 50)) {
        view->width_px = (int)random_int(seed, 1, WIDTH_PX);
        view->height_px = (int)random_int(seed, 1, HEIGHT_PX);
        view->antialias = !one_in(seed, 4);
    }
    if (one_in(seed, 40)) {
        look->time_h = random_real(seed, 1, 24);
        look->quality = (scarp_quality)random_int(seed, SCARP_QUALITY_LOW, SCARP_QUALITY_HIGH);
        look->shading = one_in(seed, 8) ? SCARP_SHADING_PLAIN : SCARP_SHADING_FULL;
        look->map = one_in(seed, 8) ? SCARP_MAP_CONTOURS : SCARP_MAP_NONE;
        look->block_m = one_in(seed, 5) ? 500 : 0;
        look->fire_count = one_in(seed, 2);
    }
    view->camera.eye_m.x += 0.02 * view->camera.eye_m.y;
    view->camera.yaw_deg += random_real(seed, -2, 4);
}

/// `terrain` is edited, unless it is NULL.
static void soak(const scarp_source *source, scarp_terrain *terrain, uint64_t seed) {
    skip_on_windows(); // Only Mesa can be told to draw nothing.
    scarp_renderer *renderer =
        gl_test_renderer((scarp_renderer_desc){.heights = source, .mesh = SCARP_MESH_GPU}, NULL);
    link_program = glad_glLinkProgram;
    glad_glLinkProgram = count_link;
    glad_glGetTexImage = count_read_back;
    gl_test_target(WIDTH_PX, HEIGHT_PX);
    scarp_fire fire = {.diameter_m = 1, .height_m = 2, .brightness = 1};
    scarp_view view = {
        {{1e4, 3000, 1e4}, .pitch_deg = -15}, WIDTH_PX, HEIGHT_PX, .antialias = true};
    scarp_look look = {.time_h = 12, .fires = &fire};
    for (int frame = 0; frame < FRAMES; frame++) {
        scarp_error error;
        if (scarp_renderer_update(renderer, &view, &look, &error) != SCARP_OK) {
            fail_msg("%s", error.message);
        }
        scarp_renderer_draw(renderer);
        assert_true(frame == 0 ? links > 0 : links == 0);
        links = 0;
        change_at_random(&seed, &view, &look);
        fire.foot_m =
            (scarp_vec3){view.camera.eye_m.x + 2, view.camera.eye_m.y, view.camera.eye_m.z};
        if (terrain && one_in(&seed, 100)) {
            scarp_brush brush = {SCARP_BRUSH_PAINT, {fire.foot_m.x, fire.foot_m.z}, .radius_m = 10};
            assert_int_equal(scarp_terrain_edit(terrain, &brush, NULL), SCARP_OK);
        }
    }
    assert_int_equal(read_backs, 0);
    scarp_renderer_destroy(renderer);
}

static void no_program_is_built_in_a_random_session_on_endless_ground(void **state) {
    (void)state;
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.seed = 7, .detail = 1}, NULL);
    soak(scarp_terrain_source(terrain), terrain, 1);
    scarp_terrain_destroy(terrain);
}

static void nor_on_ground_with_edges_and_a_void(void **state) {
    (void)state;
    hills ground = {30, 1100, 900, 400, .missing = {{300, 300}, {420, 380}}};
    scarp_source source = hills_source(&ground);
    soak(&source, NULL, 2);
}

static void a_walk_under_a_moving_sun_comes_to_be_loaded(void **state) {
    (void)state;
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.seed = 7, .detail = 1}, NULL);
    scarp_renderer *renderer = gl_test_renderer(
        (scarp_renderer_desc){.heights = scarp_terrain_source(terrain), .mesh = SCARP_MESH_GPU},
        NULL);
    scarp_view view = {.width_px = WIDTH_PX, .height_px = HEIGHT_PX};
    scarp_look look = {.time_h = 9};
    for (int frame = 0, loaded = 0; loaded < 20; frame++) {
        scarp_vec2 at_m = {0.04 * frame, 0};
        view.camera.eye_m = (scarp_vec3){at_m.x, scarp_terrain_height_m(terrain, at_m) + 2, 0};
        look.time_h += 0.001;
        assert_int_equal(scarp_renderer_update(renderer, &view, &look, NULL), SCARP_OK);
        loaded = scarp_renderer_stats(renderer).loaded ? loaded + 1 : 0;
        assert_true(frame < 20000);
        SDL_Delay(1);
    }
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

int main(void) {
    setenv("GALLIUM_NOOP", "1", 1);
    const struct CMUnitTest tests[] = {
        gl_test(no_program_is_built_in_a_random_session_on_endless_ground),
        gl_test(nor_on_ground_with_edges_and_a_void),
        gl_test(a_walk_under_a_moving_sun_comes_to_be_loaded),
    };
    return run_gl_tests(tests);
}
