#include "shading/biome.h"
#include "support/grounds.h"
#include "support/late_source.h"
#include "support/resident.h"
#include "support/test.h"

#include <math.h>

static noise_table noise;

static scarp_ground guess(double low_m, double median_m, double high_m) {
    return biome_choose(&(scarp_look){0}, &(terrain_survey){low_m, high_m, .median_m = median_m})
        .ground;
}

static void the_ground_is_guessed_from_the_spread_of_heights(void **state) {
    (void)state;
    assert_int_equal(guess(260, 1000, 4390), SCARP_GROUND_ALPINE);
    assert_int_equal(guess(520, 1750, 2810), SCARP_GROUND_DESERT);
    assert_int_equal(guess(230, 520, 1080), SCARP_GROUND_TEMPERATE);
    assert_int_equal(guess(0, 0, 0), SCARP_GROUND_TEMPERATE);
    scarp_look chosen = {.ground = SCARP_GROUND_DESERT};
    assert_int_equal(biome_choose(&chosen, &(terrain_survey){0, 4000, .median_m = 900}).ground,
                     SCARP_GROUND_DESERT);
}

static void a_survey_of_an_endless_plane_finds_its_middle(void **state) {
    (void)state;
    plane ground = {.spacing_m = {10, 10}, .height_m = 700, .slope_x = 0.001};
    scarp_source source = plane_source(&ground);
    terrain_survey found = survey_of(&source);
    assert_near(found.median_m, 700, 2);
    assert_true(found.low_m < 680 && found.high_m > 720);
}

static void a_survey_leaves_the_source_to_a_worker(void **state) {
    (void)state;
    late_source late;
    scarp_source source =
        late_source_make(&late, (hills){.spacing_m = 30, .height_m = 900, .cols = 50, .rows = 40});
    assert_int_equal(survey_of(&source).with_data, 50 * 40);
    assert_int_equal(late.calls_by_owner, 0);
}

static void trees_keep_off_cliffs_summits_and_the_sea(void **state) {
    (void)state;
    noise_fill(&noise, 0);
    biome land = biome_choose(&(scarp_look){0}, &(terrain_survey){-200, 4000, .median_m = 900});
    uint64_t seed = 3;
    double in_valleys = 0;
    for (int i = 0; i < 1000; i++) {
        double x = random_real(&seed, -1e5, 1e5);
        double z = random_real(&seed, -1e5, 1e5);
        in_valleys +=
            biome_cover(&land, &noise, (scarp_vec3){x, 400, z}, 0.1, (mapped_cover){0}).forest /
            1000;
        assert_near(
            biome_cover(&land, &noise, (scarp_vec3){x, 400, z}, 2, (mapped_cover){0}).forest, 0,
            0.01);
        assert_near(
            biome_cover(&land, &noise, (scarp_vec3){x, -5, z}, 0.1, (mapped_cover){0}).forest, 0,
            0);
        assert_near(
            biome_cover(&land, &noise, (scarp_vec3){x, 3900, z}, 0.1, (mapped_cover){0}).snow, 1,
            0);
    }
    assert_near(in_valleys, 0.65, 0.25);
}

static biome biome_of(double latitude_deg, double longitude_deg, double utc_s, double high_m) {
    scarp_look look = {.has_place = true, latitude_deg, longitude_deg, .utc_s = utc_s};
    return biome_choose(&look, &(terrain_survey){1000, high_m, .median_m = 1200});
}

static void the_place_sets_the_tree_line_whatever_the_data_covers(void **state) {
    (void)state;
    // Latitude, longitude and the tree line: the Alps, Rainier, Colorado, Norway and New Zealand.
    const double places[][3] = {{46, 8, 2200},
                                {46.9, -121.8, 1900},
                                {40.3, -105.7, 3500},
                                {61.6, 8, 1100},
                                {-43.6, 170, 1150}};
    for (int i = 0; i < 5; i++) {
        biome small = biome_of(places[i][0], places[i][1], 0, 1500);
        biome large = biome_of(places[i][0], places[i][1], 0, 4400);
        assert_near(small.forest_to_m, places[i][2], 500);
        assert_near(small.forest_to_m, large.forest_to_m, 0);
        assert_near(small.snow_line_m, large.snow_line_m, 0);
    }
    biome zion = biome_of(37.25, -113, 0, 2900);
    assert_int_equal(zion.ground, SCARP_GROUND_DESERT);
    assert_true(zion.snow_line_m > 2900);
}

static void snow_comes_down_in_each_hemispheres_winter(void **state) {
    (void)state;
    const double february_s = 1770e6;
    const double august_s = february_s + 182 * 86400;
    assert_true(biome_of(46, 8, february_s, 4000).snow_line_m < 1000);
    assert_true(biome_of(46, 8, august_s, 4000).snow_line_m > 2400);
    assert_true(biome_of(-44, 170, august_s, 4000).snow_line_m + 1000 <
                biome_of(-44, 170, february_s, 4000).snow_line_m);
}

static void leaves_turn_in_autumn_and_are_gone_in_winter_except_in_the_tropics(void **state) {
    (void)state;
    const double day_s = 86400;
    const double new_year_s = 1798761600;
    foliage july = biome_of(46, 8, new_year_s + 190 * day_s, 4000).leaves;
    foliage late_october = biome_of(46, 8, new_year_s + 298 * day_s, 4000).leaves;
    assert_true(july.turned == 0 && july.fallen == 0);
    assert_true(late_october.turned > 0.9 && late_october.fallen < 0.1);
    assert_near(biome_of(46, 8, new_year_s, 4000).leaves.fallen, 1, 0);
    assert_near(biome_of(-44, 170, new_year_s, 4000).leaves.fallen, 0, 0);
    assert_near(biome_of(10, 8, new_year_s, 4000).leaves.fallen, 0, 0);
}

static void a_given_ground_or_snow_line_overrides_the_climate(void **state) {
    (void)state;
    noise_fill(&noise, 0);
    scarp_look look = {.ground = SCARP_GROUND_BARREN, .has_place = true, .latitude_deg = 46};
    terrain_survey heights = {100, 9000, .median_m = 900};
    biome land = biome_choose(&look, &heights);
    for (int i = 1; i < 90; i++) {
        cover found = biome_cover(&land, &noise, (scarp_vec3){977.0 * i, 100.0 * i, 0}, 0.1,
                                  (mapped_cover){0});
        assert_near(found.forest + found.grass + found.snow, 0, 0);
    }
    look.has_snow_line = true;
    assert_near(biome_choose(&look, &heights).snow_line_m, 0, 0);
}

static void world_2_has_deserts_woods_and_tundra_within_60_km(void **state) {
    (void)state;
    for (uint64_t key = 1; key < 20; key += 2) {
        biome land = biome_choose(&(scarp_look){0}, &(terrain_survey){0, 3000, .world_key = key});
        bool has_desert = false;
        bool has_woods = false;
        bool has_tundra = false;
        for (int i = 0; i < 400; i++) {
            int row = i / 20;
            biome region = biome_at(&land, (scarp_vec2){3000.0 * (i % 20), 3000.0 * row});
            has_desert |= region.ground == SCARP_GROUND_DESERT;
            has_woods |= region.forest_bias >= land.forest_bias;
            has_tundra |= region.forest_to_m < land.forest_to_m - 400;
        }
        assert_true(has_desert && has_woods && has_tundra);
    }
}

static void a_legend_has_round_contours_that_suit_the_range(void **state) {
    (void)state;
    scarp_look look = {.map = SCARP_MAP_CONTOURS, .low_m = 500, .high_m = 2800};
    assert_near(scarp_look_legend(&look).contour_m, 100, 1e-9);
    look.high_m = 507;
    assert_near(scarp_look_legend(&look).contour_m, 0.2, 1e-9);
    look.contour_m = 25;
    assert_near(scarp_look_legend(&look).contour_m, 25, 0);
    look = (scarp_look){.map = SCARP_MAP_CONTOURS, .low_m = NAN, .contour_m = -INFINITY};
    assert_true(scarp_look_legend(&look).contour_m > 0);
    assert_near(scarp_look_legend(NULL).high, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_is_guessed_from_the_spread_of_heights),
        cmocka_unit_test(a_survey_of_an_endless_plane_finds_its_middle),
        cmocka_unit_test(a_survey_leaves_the_source_to_a_worker),
        cmocka_unit_test(trees_keep_off_cliffs_summits_and_the_sea),
        cmocka_unit_test(the_place_sets_the_tree_line_whatever_the_data_covers),
        cmocka_unit_test(snow_comes_down_in_each_hemispheres_winter),
        cmocka_unit_test(leaves_turn_in_autumn_and_are_gone_in_winter_except_in_the_tropics),
        cmocka_unit_test(a_given_ground_or_snow_line_overrides_the_climate),
        cmocka_unit_test(world_2_has_deserts_woods_and_tundra_within_60_km),
        cmocka_unit_test(a_legend_has_round_contours_that_suit_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
