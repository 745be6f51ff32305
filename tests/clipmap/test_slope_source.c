#include "support/grounds.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

/// Ridges 16 samples apart, whose flanks rise 1 in 1. Samples 16 apart see level ground.
static void fill_ridges(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *next_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *next_m++ = 10.0F * (float)llabs((x << level) % 16 - 8);
        }
    }
}

static void steep_ground_is_as_steep_on_a_coarse_level(void **state) {
    (void)state;
    scarp_source ridges = {fill_ridges, .spacing_m = {10, 10}, .cols = 1025, .rows = 1025};
    scarp_source slopes = scarp_slope_source(&ridges);
    for (int level = 2; level <= 6; level++) {
        float *slopes_deg = fill_box(&slopes, level, (scarp_box){{2, 2}, {10, 3}});
        for (int i = 0; i < 8; i++) {
            assert_near(slopes_deg[i], 45, 1e-3);
        }
        free(slopes_deg);
    }
}

static void level_0_has_horns_slopes(void **state) {
    (void)state;
    scarp_source heights =
        hills_source(&(hills){.spacing_m = 30, .cols = 400, .rows = 400, .height_m = 900});
    scarp_source slopes = scarp_slope_source(&heights);
    uint64_t seed = 5;
    for (int i = 0; i < 200; i++) {
        int64_t x = random_int(&seed, 1, 398);
        int64_t z = random_int(&seed, 1, 398);
        float *h = fill_box(&heights, 0, (scarp_box){{x - 1, z - 1}, {x + 2, z + 2}});
        float *slope_deg = fill_box(&slopes, 0, (scarp_box){{x, z}, {x + 1, z + 1}});
        double east = (h[2] + 2.0 * h[5] + h[8] - h[0] - 2.0 * h[3] - h[6]) / (8 * 30);
        double south = (h[6] + 2.0 * h[7] + h[8] - h[0] - 2.0 * h[1] - h[2]) / (8 * 30);
        assert_near(*slope_deg, atan(hypot(east, south)) * 45 / atan(1), 1e-3);
        free(h);
        free(slope_deg);
    }
}

static void a_plane_faces_against_its_rise_in_every_quadrant(void **state) {
    (void)state;
    for (int facing_deg = 5; facing_deg < 360; facing_deg += 35) {
        double facing_rad = facing_deg * atan(1) / 45;
        scarp_source heights =
            plane_source(&(plane){{10, 25}, 0, -sin(facing_rad), cos(facing_rad)});
        scarp_source aspects = scarp_aspect_source(&heights);
        float *aspects_deg = fill_box(&aspects, facing_deg % 3, (scarp_box){{-9, 2}, {10, 3}});
        assert_near(aspects_deg[facing_deg % 19], facing_deg, 2e-3);
        free(aspects_deg);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steep_ground_is_as_steep_on_a_coarse_level),
        cmocka_unit_test(level_0_has_horns_slopes),
        cmocka_unit_test(a_plane_faces_against_its_rise_in_every_quadrant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
