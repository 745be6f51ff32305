#include "base/box.h"
#include "support/grounds.h"
#include "support/test.h"
#include "world/procedural/detail.h"
#include "world/procedural/land.h"

#include <stdlib.h>

static scarp_terrain *world_of(uint64_t seed) {
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.seed = seed, .detail = 1}, NULL);
    assert_non_null(terrain);
    return terrain;
}

static void a_texel_is_the_same_whatever_box_asks_for_it(void **state) {
    (void)state;
    uint64_t seed = 1;
    scarp_terrain *terrain = world_of(5);
    const int levels[] = {-6, -5, -3, -1, 0, 2, 7, 30};
    for (int i = 0; i < 8; i++) {
        int64_t far = i % 2 ? TEXEL_LIMIT - 9 : 0;
        assert_boxes_agree(scarp_terrain_source(terrain), levels[i], (scarp_texel){far, -far},
                           &seed);
    }
    scarp_terrain_destroy(terrain);
}

static void long_strips_along_either_axis_cross_with_equal_texels(void **state) {
    (void)state;
    scarp_terrain *terrain = world_of(5);
    const scarp_source *source = scarp_terrain_source(terrain);
    for (int level = -6; level <= 0; level++) {
        float *wide_m = fill_box(source, level, (scarp_box){{-1011, -3}, {13, 13}});
        float *tall_m = fill_box(source, level, (scarp_box){{9, -1011}, {13, 13}});
        for (int z = 0; z < 16; z++) {
            assert_memory_equal(&wide_m[z * 1024 + 1020], &tall_m[z * 4 + 4032], sizeof(float[4]));
        }
        free(wide_m);
        free(tall_m);
    }
    scarp_terrain_destroy(terrain);
}

static void the_vector_kernels_give_the_same_bits_as_their_twins(void **state) {
    (void)state;
    if (!synthesis_simd()) {
        skip();
    }
    const synthesis_kernels *kernels[] = {synthesis_scalar(), synthesis_simd()};
    land worlds[] = {land_make(3, kernels[0]), land_make(3, kernels[1])};
    hills holed = {.spacing_m = 30, .height_m = 2000, .missing = {{3, -9}, {6, -2}}};
    for (int level = -6; level <= 14; level++) {
        scarp_box box = {{-7, -411}, {60, -380}};
        float *heights_m[2][2];
        for (int twin = 0; twin < 2; twin++) {
            scarp_source base = land_source(&worlds[twin]);
            detail fine_detail = detail_make(&base, 3, 1, kernels[twin]);
            scarp_source source = detail_source(&fine_detail);
            heights_m[twin][0] = fill_box(&source, level, box);
            base = hills_source(&holed);
            fine_detail = detail_make(&base, 3, 1, kernels[twin]);
            heights_m[twin][1] = fill_box(&source, level, (scarp_box){{0, -31}, {67, 0}});
        }
        for (int64_t i = 0; i < box_area(box); i++) {
            assert_true(heights_m[0][0][i] == heights_m[1][0][i]);
            assert_true(heights_m[0][1][i] == heights_m[1][1][i] ||
                        (isnan(heights_m[0][1][i]) && isnan(heights_m[1][1][i])));
        }
        for (int i = 0; i < 4; i++) {
            free(heights_m[i / 2][i % 2]);
        }
    }
}

static void every_seed_starts_on_gentle_dry_ground_below_its_own_mountains(void **state) {
    (void)state;
    double previous_m = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        scarp_terrain *terrain = world_of(seed * seed * seed * 1000003);
        double start_m = scarp_terrain_height_m(terrain, (scarp_vec2){0, 0});
        assert_true(start_m > 10 && start_m != previous_m);
        assert_true(scarp_terrain_slope_deg(terrain, (scarp_vec2){0, 0}) < 20);
        float *north_m =
            fill_box(scarp_terrain_source(terrain), 4, (scarp_box){{-32, -64}, {32, 0}});
        float highest_m = 0;
        for (int i = 0; i < 64 * 64; i++) {
            highest_m = fmaxf(highest_m, north_m[i]);
        }
        assert_true(highest_m > start_m + 1200);
        previous_m = start_m;
        free(north_m);
        scarp_terrain_destroy(terrain);
    }
}

static void the_world_has_seas_plains_and_peaks_also_far_from_the_origin(void **state) {
    (void)state;
    scarp_terrain *terrain = world_of(0);
    const double fars_m[] = {0, 1e7, 1e12};
    for (int round = 0; round < 3; round++) {
        double far_m = fars_m[round];
        uint64_t seed = 2;
        int wet = 0;
        int flat = 0;
        int high = 0;
        for (int i = 0; i < 1500; i++) {
            scarp_vec2 at_m = {far_m + random_real(&seed, 0, 1e6),
                               random_real(&seed, 0, 1e6) - far_m};
            double height_m = scarp_terrain_height_m(terrain, at_m);
            wet += height_m < 0;
            flat += height_m > 0 && scarp_terrain_slope_deg(terrain, at_m) < 10;
            high += height_m > 2000;
        }
        assert_in_range(wet, 100, 600);
        assert_in_range(flat, 100, 800);
        assert_in_range(high, 10, 200);
    }
    scarp_terrain_destroy(terrain);
}

/// The mean of the second differences along x, which is what aliasing and rounding would raise.
static double mean_bend_m(const scarp_source *source, int level, int64_t x) {
    float *row_m = fill_box(source, level, (scarp_box){{x, 0}, {x + 20000, 1}});
    double sum_m = 0;
    for (int i = 1; i < 19999; i++) {
        sum_m += fabsf(row_m[i - 1] - 2 * row_m[i] + row_m[i + 1]);
    }
    free(row_m);
    return sum_m / 19998;
}

static void a_level_leaves_out_what_it_would_alias(void **state) {
    (void)state;
    scarp_terrain *terrain = world_of(1);
    const scarp_source *source = scarp_terrain_source(terrain);
    // Texels of 4,000 km can hold none of the patterns, so they all show the mean.
    assert_near(mean_bend_m(source, 18, 0), 0, 0.01);
    for (int level = 3; level <= 7; level++) {
        double picked_m = 0;
        for (int64_t x = 0; x < 4000; x++) {
            float h[3];
            for (int i = 0; i < 3; i++) {
                int64_t at = (5 * x + i) << level;
                source->fill(source->user, 0, (scarp_box){{at, 0}, {at + 1, 1}}, &h[i]);
            }
            picked_m += fabsf(h[0] - 2 * h[1] + h[2]) / 4000;
        }
        assert_true(mean_bend_m(source, level, 0) < 0.9 * picked_m);
    }
    scarp_terrain_destroy(terrain);
}

static void ranges_enclose_every_finer_level(void **state) {
    (void)state;
    uint64_t seed = 3;
    scarp_terrain *terrain = world_of(2);
    const scarp_source *source = scarp_terrain_source(terrain);
    assert_ranges_hold(source, (scarp_area){{-9000, -14000}, {9000, 0}}, 2000, &seed);
    assert_ranges_hold(source, (scarp_area){{-1e9, -1e9}, {1e9, 1e9}}, 2000, &seed);
    scarp_range range;
    assert_true(source->range(source->user, 0, (scarp_box){{-4, -4}, {4, 4}}, &range));
    assert_true(range.max_m - range.min_m < 150);
    assert_true(source->range(source->user, -6, scarp_source_extent(source, -6), &range));
    assert_true(range.min_m < -500 && range.max_m > 4200);
    scarp_terrain_destroy(terrain);
}

/// Saved edits and games lie on these heights. If they must change, that is a new world.
static void the_default_world_is_the_same_on_every_machine(void **state) {
    (void)state;
    scarp_terrain *terrain = world_of(0);
    assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){0, 0}), 96.1706467F, 0);
    assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){-1234.25, -11654.5}), 1928.40625F, 0);
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texel_is_the_same_whatever_box_asks_for_it),
        cmocka_unit_test(long_strips_along_either_axis_cross_with_equal_texels),
        cmocka_unit_test(the_vector_kernels_give_the_same_bits_as_their_twins),
        cmocka_unit_test(every_seed_starts_on_gentle_dry_ground_below_its_own_mountains),
        cmocka_unit_test(the_world_has_seas_plains_and_peaks_also_far_from_the_origin),
        cmocka_unit_test(a_level_leaves_out_what_it_would_alias),
        cmocka_unit_test(ranges_enclose_every_finer_level),
        cmocka_unit_test(the_default_world_is_the_same_on_every_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
