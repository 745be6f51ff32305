#include "base/box.h"
#include "support/grounds.h"
#include "support/run.h"
#include "world/procedural/detail.h"

#include <stdlib.h>

static void without_detail_the_base_passes_through(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .cols = 90, .rows = 70, .height_m = 900};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    const scarp_source *source = scarp_terrain_source(terrain);
    assert_int_equal(source->finest_level, 0);
    for (int level = 0; level < 4; level++) {
        scarp_box box = scarp_source_extent(&base, level);
        float *expected_m = fill_box(&base, level, box);
        float *got_m = fill_box(source, level, box);
        assert_memory_equal(got_m, expected_m, (size_t)box_area(box) * sizeof(float));
        free(expected_m);
        free(got_m);
    }
    scarp_terrain_destroy(terrain);
}

static void detail_goes_down_to_between_a_quarter_and_half_a_metre(void **state) {
    (void)state;
    const double spacings_m[] = {0.1, 0.4, 1, 30, 160};
    const int finest[] = {0, 0, -2, -6, -9};
    for (int i = 0; i < 5; i++) {
        plane ground = {.spacing_m = {spacings_m[i], spacings_m[i]}};
        scarp_source base = plane_source(&ground);
        scarp_terrain *terrain = terrain_on(&base, 1);
        assert_int_equal(scarp_terrain_source(terrain)->finest_level, finest[i]);
        scarp_terrain_destroy(terrain);
    }
}

static double dome_m(double x, double z) {
    return 100 - 0.5 * x * x - 0.25 * z * z + 0.3 * x * z + 0.01 * x * x * x;
}

static void fill_dome(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    for (int64_t i = 0; i < box_area(box); i++) {
        int64_t x = box.min.x + i % box_width(box);
        int64_t z = box.min.z + i / box_width(box);
        ((float *)texels)[i] = (float)dome_m(ldexp((double)x, level), ldexp((double)z, level));
    }
}

static void interpolation_keeps_the_samples_and_gives_a_cubic_back_without_facets(void **state) {
    (void)state;
    scarp_source base = {.fill = fill_dome, .spacing_m = {30, 30}};
    detail fine_detail = detail_make(&base, 1, 0, synthesis_scalar());
    scarp_source source = detail_source(&fine_detail);
    scarp_box box = {{-100, -100}, {100, 100}};
    float *heights_m = fill_box(&source, -5, box);
    for (int z = -100; z < 100; z++) {
        for (int x = -100; x < 100; x++) {
            double tolerance_m = x % 32 == 0 && z % 32 == 0 ? 0 : 2e-3; // Flat facets: 0.2 m.
            assert_near(heights_m[(z + 100) * 200 + x + 100], (float)dome_m(x / 32.0, z / 32.0),
                        tolerance_m);
        }
    }
    free(heights_m);
}

/// The root mean square of what detail adds to a plane.
static double relief_m(double slope, double amount) {
    plane ground = {{30, 30}, 500, slope, 0};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, amount);
    uint64_t seed = 1;
    double sum = 0;
    for (int i = 0; i < 200; i++) {
        scarp_vec2 at_m = {random_real(&seed, 0, 2000), random_real(&seed, 0, 2000)};
        sum += pow(scarp_terrain_height_m(terrain, at_m) - 500 - slope * at_m.x, 2);
    }
    scarp_terrain_destroy(terrain);
    return sqrt(sum / 200);
}

static void relief_is_rocky_on_cliffs_calm_on_flats_and_grows_with_the_amount(void **state) {
    (void)state;
    assert_near(relief_m(0, 1), 0, 0);
    assert_near(relief_m(0.03, 1), 0.15, 0.14);
    assert_near(relief_m(1.5, 1), 6, 4);
    assert_near(relief_m(1.5, 0.5) / relief_m(1.5, 1), 0.5, 0.05);
}

/// A lake at 100 m, up to texel 0, and then a wall.
static void fill_shore(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    for (int64_t i = 0; i < box_area(box); i++) {
        double x = ldexp((double)(box.min.x + i % box_width(box)), level);
        ((float *)texels)[i] = (float)(100 + 40 * fmax(x, 0));
    }
}

static void a_lake_does_not_ripple_beside_a_cliff(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(&(scarp_source){fill_shore, .spacing_m = {30, 30}}, 1);
    for (int x_m = -120; x_m <= -30; x_m++) {
        assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){x_m, 7.0 * x_m}), 100, 0);
    }
    scarp_terrain_destroy(terrain);
}

static void detail_has_data_where_the_base_has_and_nowhere_else(void **state) {
    (void)state;
    hills ground = {30, 12, 12, 900, .missing = {{4, 0}, {7, 5}}};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 1);
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        scarp_vec2 at_m = {random_real(&seed, -20, 350), random_real(&seed, -20, 350)};
        assert_int_equal(!isnan(scarp_terrain_height_m(terrain, at_m)),
                         !isnan(hills_surface_m(&ground, at_m.x, at_m.z)));
    }
    for (int level = -6; level < 0; level++) {
        assert_boxes_agree(scarp_terrain_source(terrain), level, (scarp_texel){3 << -level, 0},
                           &seed);
    }
    scarp_terrain_destroy(terrain);
}

static void ranges_allow_for_the_detail_even_on_wild_data(void **state) {
    (void)state;
    scarp_dataset *dataset = hills_dataset(&(hills){10, 257, 129, .height_m = 40000});
    uint64_t seed = 3;
    for (int amount = 1; amount <= 10; amount += 9) {
        scarp_terrain *terrain = terrain_on(scarp_dataset_heights(dataset), amount);
        assert_ranges_hold(scarp_terrain_source(terrain), (scarp_area){{0, 0}, {2560, 1280}}, 1500,
                           &seed);
        scarp_terrain_destroy(terrain);
    }
    scarp_dataset_close(dataset);
}

static void a_bad_description_is_refused_by_name(void **state) {
    (void)state;
    const struct {
        scarp_terrain_desc desc;
        const char *field;
    } cases[] = {
        {{.detail = NAN}, "detail"},
        {{.detail = -1}, "detail"},
        {{.base = &(scarp_source){0}}, "fill"},
        {{.base = &(scarp_source){fill_dome, .spacing_m = {INFINITY, 1}}}, "spacing_m"},
        {{.base = &(scarp_source){fill_dome, .cols = -1}}, "cols"},
        {{.base = &(scarp_source){fill_dome, .finest_level = -21}}, "finest_level"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scarp_error error;
        assert_null(scarp_terrain_create(&cases[i].desc, &error));
        assert_int_equal(error.status, SCARP_BAD_ARGUMENT);
        assert_contains(error.message, cases[i].field);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_detail_the_base_passes_through),
        cmocka_unit_test(detail_goes_down_to_between_a_quarter_and_half_a_metre),
        cmocka_unit_test(interpolation_keeps_the_samples_and_gives_a_cubic_back_without_facets),
        cmocka_unit_test(relief_is_rocky_on_cliffs_calm_on_flats_and_grows_with_the_amount),
        cmocka_unit_test(a_lake_does_not_ripple_beside_a_cliff),
        cmocka_unit_test(detail_has_data_where_the_base_has_and_nowhere_else),
        cmocka_unit_test(ranges_allow_for_the_detail_even_on_wild_data),
        cmocka_unit_test(a_bad_description_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
