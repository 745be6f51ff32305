#include "base/angles.h"
#include "shading/daylight.h"
#include "support/test.h"

#include <math.h>

static atmosphere air;
static sky_tables tables;

static const weather FINE = {.fog_scale_m = 1, .cloud_top_m = 5000};

static int fill_air(void **state) {
    (void)state;
    atmosphere_fill(&air);
    return 0;
}

static time_of_day day_at(double time_h, double relief_m) {
    scarp_sky sky = scarp_look_sky(&(scarp_look){.time_h = time_h});
    return daylight_at(&air, &sky, relief_m, &FINE, 0);
}

static void the_sun_rises_in_the_east_and_stands_south_at_noon(void **state) {
    (void)state;
    scarp_vec3 noon = day_at(12, 1000).sun;
    assert_near(asin(noon.y) * 180 / PI, 90 - 40 + 6, 1e-6);
    assert_near(noon.x, 0, 1e-9);
    assert_true(noon.z > 0);
    // The hour angle of sunrise is acos(-tan 40 tan 6), or 95.06 degrees.
    scarp_vec3 rising = day_at(12 - 95.06 / 15, 1000).sun;
    assert_near(rising.y, 0, 1e-4);
    assert_true(rising.x > 0.98);
}

static void sunlight_from_overhead_follows_the_beer_lambert_law(void **state) {
    (void)state;
    // Blue, which ozone hardly touches. An exponential layer is as thick as its scale height.
    double depth = GAS_PER_M[2] * GAS_SCALE_M + DUST_PER_M * DUST_SCALE_M;
    assert_near(atmosphere_sunlight(&air, 0, 1)[2], exp(-depth), 0.01);
    assert_near(atmosphere_sunlight(&air, 0, 0.5)[2], exp(-2 * depth), 0.01);
}

static void the_noon_sky_is_blue_and_the_setting_sun_is_red(void **state) {
    (void)state;
    time_of_day noon = day_at(12, 1000);
    daylight_fill_sky(&noon, &air, &FINE, 0, &tables);
    rgb overhead = tables.sky[SKY_ROWS - 8][SKY_COLUMNS - 1];
    assert_true(overhead[2] > 1.5 * overhead[1] && overhead[1] > 1.5 * overhead[0]);
    time_of_day dusk = day_at(18.2, 1000);
    rgb sun = daylight_key(&dusk, &air, 0);
    assert_true(sun[0] > 2 * sun[1] && sun[1] > 2 * sun[2]);
}

static void peaks_keep_the_sun_after_it_has_set_below(void **state) {
    (void)state;
    // The sun is a degree down, and from 4 km the horizon dips by two.
    time_of_day dusk = day_at(18.425, 4000);
    assert_near(daylight_key(&dusk, &air, 0)[0], 0, 1e-6);
    assert_true(daylight_key(&dusk, &air, 4000)[0] > 0.1);
}

static void exposure_follows_the_day_without_a_jump(void **state) {
    (void)state;
    float before = rgb_luminance(day_at(24, 2000).ground);
    assert_true(before < 0.25 * rgb_luminance(day_at(12, 2000).ground));
    for (int minute = 1; minute <= 24 * 60; minute++) {
        float now = rgb_luminance(day_at(minute / 60.0, 2000).ground);
        assert_true(now > 0.001 && now < 0.3);
        assert_near(now / before, 1, 0.2);
        before = now;
    }
}

static void the_tables_are_finite_from_any_height_at_any_time(void **state) {
    (void)state;
    const double times_h[] = {0, 5.5, 18.6, 24, -3, 1e9, NAN, INFINITY};
    const double heights_m[] = {-1e4, 0, 2e4, 1e9};
    for (int i = 0; i < 32; i++) {
        time_of_day day = day_at(times_h[i / 4], 3000);
        daylight_fill_sky(&day, &air, &FINE, heights_m[i % 4], &tables);
        for (int texel = 0; texel < SKY_ROWS * SKY_COLUMNS; texel++) {
            int row = texel / SKY_COLUMNS;
            float sum = rgb_luminance(tables.sky[row][texel % SKY_COLUMNS] +
                                      tables.haze[row][texel % SKY_COLUMNS]);
            assert_true(isfinite(sum) && sum >= 0);
        }
    }
}

static double degrees_between(scarp_vec3 toward, double yaw_deg, double pitch_deg) {
    return acos(fmin(vec3_dot(toward, axes_of(yaw_deg, pitch_deg).ahead), 1)) / RADIANS_PER_DEGREE;
}

// By PyEphem, without refraction.
static void the_sun_and_the_moon_stand_where_the_almanac_says(void **state) {
    (void)state;
    const struct {
        double latitude_deg, longitude_deg, utc_s, sun_deg[2], moon_deg[2], lit;
    } rows[] = {{39.742476, -105.1786, 1066419030, {194.340, 39.872}, {300.060, 5.142}, 0.572},
                {-43.595, 170.142, 1799916300, {234.685, -4.482}, {303.258, 21.726}, 0.349},
                {69.65, 18.96, 1781998200, {10.132, 3.424}, {291.673, -5.318}, 0.406},
                {0, 0, 165114000, {80.365, -76.240}, {258.277, 68.673}, 0.996},
                {27.988, 86.925, 2871166500, {125.810, 13.113}, {113.811, -10.158}, 0.049}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        scarp_sky sky = scarp_look_sky(&(scarp_look){.has_place = true,
                                                     .latitude_deg = rows[i].latitude_deg,
                                                     .longitude_deg = rows[i].longitude_deg,
                                                     .north_yaw_deg = 10,
                                                     .utc_s = rows[i].utc_s});
        assert_near(degrees_between(sky.sun, rows[i].sun_deg[0] + 10, rows[i].sun_deg[1]), 0, 0.02);
        assert_near(degrees_between(sky.moon, rows[i].moon_deg[0] + 10, rows[i].moon_deg[1]), 0,
                    0.1);
        assert_near(sky.moon_lit, rows[i].lit, 0.02);
    }
}

static void a_given_sun_overrides_the_time(void **state) {
    (void)state;
    scarp_sky sky =
        scarp_look_sky(&(scarp_look){.has_place = true, .utc_s = 1e9, .sun = {0, 7, 0}});
    assert_near(sky.sun.y, 1, 1e-12);
    assert_true(isnormal(rgb_luminance(daylight_at(&air, &sky, 1000, &FINE, 0).ground)));
}

static void a_night_with_no_moon_is_darker_but_not_black(void **state) {
    (void)state;
    scarp_sky sky = {.sun = {0, -1, 0}, .moon = {0, -1, 0}};
    float share = rgb_luminance(daylight_at(&air, &sky, 1000, &FINE, 0).ground) /
                  rgb_luminance(day_at(24, 1000).ground);
    assert_true(share > 0.1 && share < 0.6);
}

static void a_made_look_has_midnight_at_0_and_a_zeroed_one_the_afternoon(void **state) {
    (void)state;
    scarp_look look = scarp_look_make();
    assert_near(scarp_look_sky(&look).time_h, 16, 0);
    look.time_h = 0;
    assert_true(scarp_look_sky(&look).sun.y < -0.5);
    assert_near(scarp_look_sky(&(scarp_look){0}).time_h, 16, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_made_look_has_midnight_at_0_and_a_zeroed_one_the_afternoon),
        cmocka_unit_test(the_sun_rises_in_the_east_and_stands_south_at_noon),
        cmocka_unit_test(sunlight_from_overhead_follows_the_beer_lambert_law),
        cmocka_unit_test(the_noon_sky_is_blue_and_the_setting_sun_is_red),
        cmocka_unit_test(peaks_keep_the_sun_after_it_has_set_below),
        cmocka_unit_test(exposure_follows_the_day_without_a_jump),
        cmocka_unit_test(the_tables_are_finite_from_any_height_at_any_time),
        cmocka_unit_test(the_sun_and_the_moon_stand_where_the_almanac_says),
        cmocka_unit_test(a_given_sun_overrides_the_time),
        cmocka_unit_test(a_night_with_no_moon_is_darker_but_not_black),
    };
    return cmocka_run_group_tests(tests, fill_air, NULL);
}
