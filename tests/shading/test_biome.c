#include "shading/biome.h"
#include "support/grounds.h"
#include "support/resident.h"
#include "support/test.h"

#include <math.h>

static noise_table noise;

static scarp_ground guess(double low_m, double median_m, double high_m) {
    return biome_choose(&(scarp_look){0}, &(survey){low_m, high_m, .median_m = median_m}).ground;
}

static void the_ground_is_guessed_from_the_spread_of_heights(void **state) {
    (void)state;
    assert_int_equal(guess(260, 1000, 4390), SCARP_GROUND_ALPINE);
    assert_int_equal(guess(520, 1750, 2810), SCARP_GROUND_DESERT);
    assert_int_equal(guess(230, 520, 1080), SCARP_GROUND_TEMPERATE);
    assert_int_equal(guess(0, 0, 0), SCARP_GROUND_TEMPERATE);
    scarp_look chosen = {.ground = SCARP_GROUND_DESERT};
    assert_int_equal(biome_choose(&chosen, &(survey){0, 4000, .median_m = 900}).ground,
                     SCARP_GROUND_DESERT);
}

static void a_survey_of_an_endless_plane_finds_its_middle(void **state) {
    (void)state;
    plane ground = {.spacing_m = {10, 10}, .height_m = 700, .slope_x = 0.001};
    scarp_source source = plane_source(&ground);
    survey found = survey_of(&source);
    assert_near(found.median_m, 700, 2);
    assert_true(found.low_m < 680 && found.high_m > 720);
}

static void trees_keep_off_cliffs_summits_and_the_sea(void **state) {
    (void)state;
    noise_fill(&noise);
    biome land = biome_choose(&(scarp_look){0}, &(survey){-200, 4000, .median_m = 900});
    uint64_t seed = 3;
    double in_valleys = 0;
    for (int i = 0; i < 1000; i++) {
        double x = random_real(&seed, -1e5, 1e5);
        double z = random_real(&seed, -1e5, 1e5);
        in_valleys += biome_cover(&land, &noise, (scarp_vec3){x, 400, z}, 0.1).forest / 1000;
        assert_near(biome_cover(&land, &noise, (scarp_vec3){x, 400, z}, 2).forest, 0, 0.01);
        assert_near(biome_cover(&land, &noise, (scarp_vec3){x, -5, z}, 0.1).forest, 0, 0);
        assert_near(biome_cover(&land, &noise, (scarp_vec3){x, 3900, z}, 0.1).snow, 1, 0);
    }
    assert_near(in_valleys, 0.65, 0.25);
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
        cmocka_unit_test(trees_keep_off_cliffs_summits_and_the_sea),
        cmocka_unit_test(a_legend_has_round_contours_that_suit_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
