// Imagery on the ground.
#include "shading/gl/peak_scene.h"

#include <string.h>

static shot first;

/// Red in the west and green in the east, on a grid of its own.
static void fill_flag(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    uint8_t(*texel)[4] = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            bool is_west = ldexp((double)x, level) < 100;
            memcpy(texel++, (uint8_t[]){is_west ? 200 : 0, is_west ? 0 : 200, 0, 255}, 4);
        }
    }
}

static void imagery_lies_where_its_own_grid_puts_it(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source heights = peak_source(&height_m);
    scarp_source flag = {
        .fill = fill_flag, .spacing_m = {3, 3}, .origin_m = {4700, 4700}, .cols = 200, .rows = 200};
    scarp_renderer *renderer = gl_test_renderer(
        (scarp_renderer_desc){.heights = &heights, &flag, .size_texels = 256}, NULL);
    assert_non_null(renderer);
    gl_test_target(SHOT_WIDTH_PX, SHOT_HEIGHT_PX);
    shot_take_with(&first, renderer, looking_down(5000, 700, 5000), &BARE);
    const uint8_t *west = colour_at(&first, (scarp_vec3){4985, PLAIN_M, 5000});
    const uint8_t *east = colour_at(&first, (scarp_vec3){5015, PLAIN_M, 5000});
    assert_true(west[0] > 3 * west[1] && east[1] > 3 * east[0]);
    // Past its edges lies the made-up ground, which has blue in it.
    assert_true(colour_at(&first, (scarp_vec3){4600, PLAIN_M, 5000})[2] > west[2] + 25);
    assert_true(colour_at(&first, (scarp_vec3){5400, PLAIN_M, 5000})[2] > east[2] + 25);
    scarp_renderer_destroy(renderer);
}

/// Red and green squares, 192 m wide.
static void fill_chequer(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    uint8_t(*texel)[4] = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            bool is_red = ((x << level) ^ (z << level)) & 64;
            memcpy(*texel++, (uint8_t[]){is_red ? 250 : 0, is_red ? 0 : 250, 0, 255}, 4);
        }
    }
}

static void imagery_stays_on_its_ground_while_its_windows_wrap(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source heights = peak_source(&height_m);
    scarp_source chequer = {.fill = fill_chequer, .spacing_m = {3, 3}, .cols = 6000, .rows = 6000};
    scarp_renderer *renderer = gl_test_renderer(
        (scarp_renderer_desc){.heights = &heights, &chequer, .size_texels = 128}, NULL);
    assert_non_null(renderer);
    gl_test_target(SHOT_WIDTH_PX, SHOT_HEIGHT_PX);
    for (int step = 0; step < 40; step++) {
        scarp_view view = looking_down(5000 + 47.0 * step, PLAIN_M + 330, 6000 - 31.0 * step);
        shot_take_with(&first, renderer, view, &BARE);
        int64_t square_x = (int64_t)(view.camera.eye_m.x / 192);
        int64_t square_z = (int64_t)(view.camera.eye_m.z / 192);
        for (int64_t x = square_x - 1; x <= square_x; x++) {
            const uint8_t *seen = colour_at(&first, (scarp_vec3){192.0 * (double)x + 150, PLAIN_M,
                                                                 192.0 * (double)square_z + 96});
            assert_true((x ^ square_z) & 1 ? seen[0] > 3 * seen[1] : seen[1] > 3 * seen[0]);
        }
    }
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(imagery_lies_where_its_own_grid_puts_it),
        gl_test(imagery_stays_on_its_ground_while_its_windows_wrap),
    };
    return run_gl_tests(tests);
}
