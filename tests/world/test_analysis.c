// Sight lines, skylines, viewsheds and hours of sun, against geometry and against plain ray casts.
#include "base/angles.h"
#include "base/box.h"
#include "support/grounds.h"
#include "support/late_source.h"
#include "support/test.h"

#include <scarp/analysis.h>
#include <stdlib.h>

static const double DROP_PER_M = 6.0 / 7 / (2 * SCARP_EARTH_RADIUS_M);
static const double SOLSTICE_S = 1797854400; ///< 2026-12-21T12:00Z.

static scarp_skyline skyline;

static scarp_vec3 over(const hills *ground, double x_m, double z_m, double height_m) {
    return (scarp_vec3){x_m, hills_surface_m(ground, x_m, z_m) + height_m, z_m};
}

/// The highest elevation of the triangles along a line that is straight as drawn.
static double march_deg(const hills *ground, const scarp_observer *eye, double yaw_deg,
                        double reach_m) {
    scarp_vec3 ahead = axes_of(yaw_deg, 0).ahead;
    double most_deg = -90;
    for (int step = 1; step * ground->spacing_m / 4 < reach_m; step++) {
        double away_m = step * ground->spacing_m / 4;
        scarp_vec3 map_m =
            scarp_globe_to_map(&eye->location.globe, vec3_step((scarp_vec3){0}, ahead, away_m));
        double rise_m = hills_surface_m(ground, eye->eye_m.x + map_m.x, eye->eye_m.z + map_m.z) -
                        eye->eye_m.y - map_m.y;
        most_deg = fmax(most_deg, atan(rise_m / away_m) / RADIANS_PER_DEGREE);
    }
    return most_deg;
}

static void a_level_world_hides_what_is_past_its_horizon(void **state) {
    (void)state;
    scarp_source ground = plane_source(&(plane){.spacing_m = {30, 40}, .height_m = -50});
    scarp_observer eye = {
        &ground, {5, 100, 7}, .location.globe.radius_m = SCARP_EARTH_RADIUS_M, .has_sea = true};
    double horizon_m = sqrt(100 / DROP_PER_M);
    assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_OK);
    for (int i = 0; i < SCARP_SKYLINE_POINTS; i++) {
        assert_near(skyline.points[i].elevation_deg, -200 / horizon_m / RADIANS_PER_DEGREE, 1e-4);
    }
    // A mast of 25 m shows from half as far again.
    for (int far = 0; far < 2; far++) {
        double away_m = horizon_m * (far ? 1.52 : 1.48);
        scarp_sighting seen =
            scarp_sight_point(&eye, (scarp_vec3){5 + 0.6 * away_m, 25, 7 + 0.8 * away_m}, 0);
        assert_int_equal(isnan(seen.blocked_m) == 0, far);
        assert_near(seen.azimuth_deg, 143.13, 0.01);
    }
}

static void a_skyline_is_the_highest_ground_on_each_true_bearing(void **state) {
    (void)state;
    hills ground = {.spacing_m = 20, .cols = 500, .rows = 400, .height_m = 900};
    scarp_source heights = hills_source(&ground);
    scarp_observer eye = {&heights, over(&ground, 4321, 3456, 40),
                          .location = {.north_yaw_deg = 17, .globe = DISTORTED_GLOBE}, -1e4};
    assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_OK);
    double sum_deg = 0;
    for (int azimuth_deg = 0; azimuth_deg < 360; azimuth_deg += 3) {
        double off_deg = scarp_skyline_elevation_deg(&skyline, azimuth_deg) -
                         march_deg(&ground, &eye, azimuth_deg + 17, 12000);
        assert_near(off_deg, 0, 0.3);
        sum_deg += fabs(off_deg);
        assert_true(skyline.points[4 * (size_t)azimuth_deg].data_ends_m < 12000);
    }
    assert_near(sum_deg / 120, 0, 0.03);
}

static void a_viewshed_agrees_with_single_sight_lines_in_any_box(void **state) {
    (void)state;
    hills ground = {20, 300, 260, 500, .missing = {{200, 40}, {210, 50}}};
    scarp_source heights = hills_source(&ground);
    scarp_observer eye = {&heights, over(&ground, 2507, 3011, 40),
                          .location.globe = DISTORTED_GLOBE};
    scarp_analysis *analysis = scarp_analysis_create(&(scarp_analysis_desc){.observer = eye}, NULL);
    uint64_t seed = 3;
    int counts[2] = {0};
    int wrong = 0;
    for (int i = 0; i < 600; i++) {
        int level = i % 3;
        scarp_box extent = scarp_source_extent(&heights, level);
        scarp_texel at = {random_int(&seed, 1, extent.max.x - 3),
                          random_int(&seed, 1, extent.max.z - 3)};
        scarp_box box =
            box_intersect(extent, box_grow((scarp_box){at, {at.x + 1, at.z + 1}}, i % 7 * i % 40));
        float *seen = fill_box(scarp_analysis_source(analysis), level, box);
        float answer = seen[(at.z - box.min.z) * box_width(box) + at.x - box.min.x];
        free(seen);
        scarp_vec3 at_m =
            over(&ground, ldexp(20.0 * (double)at.x, level), ldexp(20.0 * (double)at.z, level), 0);
        scarp_vec3 drawn_m = scarp_globe_to_drawn(&DISTORTED_GLOBE, vec3_step(at_m, eye.eye_m, -1));
        double clear_deg = pitch_deg_of(drawn_m) - march_deg(&ground, &eye, yaw_deg_of(drawn_m),
                                                             hypot(drawn_m.x, drawn_m.z) - 15);
        if (clear_deg > 0.02 || clear_deg < -0.1) {
            counts[clear_deg > 0]++;
            wrong += answer != (clear_deg > 0 ? 1.0F : 0.0F);
            wrong += (isnan(scarp_sight_point(&eye, at_m, 15).blocked_m) != 0) != (clear_deg > 0);
        }
    }
    assert_true(counts[0] > 100 && counts[1] > 60);
    assert_in_range(wrong, 0, 10);
    float *voids = fill_box(scarp_analysis_source(analysis), 0, ground.missing);
    for (int i = 0; i < 100; i++) {
        assert_true(isnan(voids[i]));
    }
    free(voids);
    scarp_analysis_destroy(analysis);
}

static void all_of_a_plane_is_in_sight_wherever_the_eye_moves(void **state) {
    (void)state;
    scarp_source ground = plane_source(&(plane){{10, 25}, 500, 0.3, -0.1});
    scarp_analysis_desc desc = {.observer = {&ground, .eye_m = {0, 502, 0}}};
    scarp_analysis *analysis = scarp_analysis_create(&desc, NULL);
    const scarp_source *source = scarp_analysis_source(analysis);
    uint64_t revision = 0;
    for (int i = 0; i < 4; i++) {
        assert_int_equal(source->changed(source->user, &revision, &(scarp_area){0}), i > 0);
        float *seen = fill_box(source, i, (scarp_box){{-150, -100}, {150, 100}});
        for (int j = 0; j < 300 * 200; j++) {
            assert_near(seen[j], 1, 0);
        }
        free(seen);
        desc.observer.eye_m = vec3_step(desc.observer.eye_m, (scarp_vec3){1003, 300.9, 0}, 1 + i);
        scarp_analysis_change(analysis, &desc);
    }
    scarp_analysis_destroy(analysis);
}

static void a_plane_of_oblong_cells_rises_by_the_cosine_of_the_bearing(void **state) {
    (void)state;
    scarp_source ground = plane_source(&(plane){{2, 80}, 0, 0, -0.2});
    scarp_observer eye = {&ground, .eye_m = {1, 0.001, 0}};
    assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_OK);
    for (int azimuth_deg = -89; azimuth_deg < 90; azimuth_deg++) {
        assert_near(scarp_skyline_elevation_deg(&skyline, azimuth_deg),
                    atan(0.2 * cos(azimuth_deg * RADIANS_PER_DEGREE)) / RADIANS_PER_DEGREE, 0.01);
    }
}

static void a_wall_that_is_built_hides_the_ground_behind_it(void **state) {
    (void)state;
    scarp_source ground = plane_source(&(plane){.spacing_m = {10, 10}});
    scarp_terrain *terrain = terrain_on(&ground, 0);
    scarp_analysis *analysis = scarp_analysis_create(
        &(scarp_analysis_desc){.observer = {scarp_terrain_source(terrain), .eye_m = {0, 2, 0}}},
        NULL);
    for (int is_built = 0; is_built < 2; is_built++) {
        float *seen = fill_box(scarp_analysis_source(analysis), 0, (scarp_box){{90, 0}, {91, 1}});
        assert_near(*seen, !is_built, 0);
        free(seen);
        must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, {300, 0}, 50, .strength = 10});
    }
    scarp_analysis_destroy(analysis);
    scarp_terrain_destroy(terrain);
}

static bool locate_in_the_alps(void *user, scarp_vec2 at_m, scarp_location *location) {
    (void)user, (void)at_m;
    *location = (scarp_location){{46, 8}, -6, {.radius_m = SCARP_EARTH_RADIUS_M}};
    return true;
}

static void hours_of_sun_agree_with_the_skyline_at_random_points(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .cols = 300, .rows = 280, .height_m = 2500};
    scarp_source heights = hills_source(&ground);
    scarp_analysis *analysis =
        scarp_analysis_create(&(scarp_analysis_desc){SCARP_ANALYSIS_SUN_HOURS,
                                                     {.heights = &heights, .plain_m = -2500},
                                                     SOLSTICE_S,
                                                     .locate = locate_in_the_alps},
                              NULL);
    float *hours = fill_box(scarp_analysis_source(analysis), 0, (scarp_box){.max = {300, 280}});
    uint64_t seed = 11;
    double sum_h = 0;
    double least_h = 24;
    double most_h = 0;
    for (int i = 0; i < 40; i++) {
        scarp_texel at = {random_int(&seed, 1, 298), random_int(&seed, 1, 278)};
        scarp_observer eye = {.heights = &heights,
                              over(&ground, 30 * (double)at.x, 30 * (double)at.z, 0.01),
                              .plain_m = -2500};
        locate_in_the_alps(NULL, (scarp_vec2){0}, &eye.location);
        assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_OK);
        scarp_period lit[32];
        int count =
            scarp_skyline_periods(&skyline, eye.location.place, SCARP_SUN,
                                  (scarp_period){SOLSTICE_S - 43200, SOLSTICE_S + 43200}, lit, 32);
        double lit_h = 0;
        for (int j = 0; j < count; j++) {
            lit_h += (lit[j].to_s - lit[j].from_s) / 3600;
        }
        assert_near(hours[at.z * 300 + at.x], lit_h, 0.7);
        sum_h += fabs(hours[at.z * 300 + at.x] - lit_h);
        least_h = fmin(least_h, lit_h);
        most_h = fmax(most_h, lit_h);
    }
    assert_near(sum_h / 40, 0, 0.15);
    assert_true(most_h - least_h > 4);
    free(hours);
    scarp_analysis_destroy(analysis);
}

static void a_day_over_a_level_skyline_is_as_long_as_the_sunrise_equation_says(void **state) {
    (void)state;
    skyline = (scarp_skyline){0};
    scarp_period day = {SOLSTICE_S - 43200, SOLSTICE_S + 43200};
    scarp_period lit[2];
    assert_int_equal(
        scarp_skyline_periods(&skyline, (scarp_degrees){46, 0}, SCARP_SUN, day, lit, 2), 1);
    double half_deg =
        acos(tan(46 * RADIANS_PER_DEGREE) * tan(23.436 * RADIANS_PER_DEGREE)) / RADIANS_PER_DEGREE;
    assert_near(lit[0].to_s - lit[0].from_s, 2 * 240 * half_deg, 20);
    assert_int_equal(
        scarp_skyline_periods(&skyline, (scarp_degrees){80, 0}, SCARP_SUN, day, lit, 2), 0);
    assert_int_equal(
        scarp_skyline_periods(&skyline, (scarp_degrees){-80, 0}, SCARP_SUN, day, lit, 2), 1);
    assert_true(lit[0].from_s == day.from_s && lit[0].to_s == day.to_s);
}

static void remote_ground_is_asked_for_in_detail_only_near_the_eye(void **state) {
    (void)state;
    static late_source remote;
    scarp_source heights = late_source_make(&remote, (hills){.spacing_m = 10, .height_m = 300});
    scarp_observer eye = {&heights, {0, 3000, 0}, .location.globe.radius_m = SCARP_EARTH_RADIUS_M};
    remote.troubled = (scarp_box){{1400, -100000}, {100000, 100000}};
    late_source_answer(&remote, 0, 3, SCARP_FAILED);
    assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_OK);
    assert_near(scarp_sight_landmark(&eye, (scarp_vec2){40000, 500}).height_m, 0, 1000);
    assert_int_equal(remote.unready_fills, 0);

    late_source_answer(&remote, 3, 4, SCARP_LATER);
    eye.no_wait = true;
    assert_int_equal(scarp_skyline_find(&eye, &skyline, NULL), SCARP_IO_FAILED);
    assert_near(scarp_sight_landmark(&eye, (scarp_vec2){15000, 500}).height_m, 0, 1000);
    assert_int_equal(remote.unready_fills, 0);

    late_source_answer(&remote, 3, 4, SCARP_FAILED);
    eye.no_wait = false;
    scarp_error error;
    assert_int_equal(scarp_skyline_find(&eye, &skyline, &error), SCARP_IO_FAILED);
    assert_string_equal(error.message, "the server is down");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_world_hides_what_is_past_its_horizon),
        cmocka_unit_test(a_skyline_is_the_highest_ground_on_each_true_bearing),
        cmocka_unit_test(a_viewshed_agrees_with_single_sight_lines_in_any_box),
        cmocka_unit_test(all_of_a_plane_is_in_sight_wherever_the_eye_moves),
        cmocka_unit_test(a_plane_of_oblong_cells_rises_by_the_cosine_of_the_bearing),
        cmocka_unit_test(a_wall_that_is_built_hides_the_ground_behind_it),
        cmocka_unit_test(hours_of_sun_agree_with_the_skyline_at_random_points),
        cmocka_unit_test(a_day_over_a_level_skyline_is_as_long_as_the_sunrise_equation_says),
        cmocka_unit_test(remote_ground_is_asked_for_in_detail_only_near_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
