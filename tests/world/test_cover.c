#include "base/cover_source.h"
#include "support/grounds.h"
#include "support/run.h"

#include <math.h>
#include <scarp/motion.h>
#include <stdlib.h>
#include <unistd.h>

/// It rises by 30% toward the east.
static scarp_terrain *hillside(double detail) {
    static plane ground = {.spacing_m = {1, 1}, .slope_x = 0.3};
    scarp_source base = plane_source(&ground);
    return terrain_on(&base, detail);
}

static double height_at(scarp_terrain *terrain, double x_m, double z_m) {
    return scarp_terrain_height_m(terrain, (scarp_vec2){x_m, z_m});
}

static scarp_cover cover_at(scarp_terrain *terrain, double x_m, double z_m) {
    return scarp_terrain_cover(terrain, (scarp_vec2){x_m, z_m});
}

static double growth_of(scarp_terrain *terrain, uint64_t id, double x_m, double z_m) {
    const scarp_cover_source *cover = scarp_terrain_source(terrain)->cover;
    scarp_vec3 foot_m = {x_m, height_at(terrain, x_m, z_m), z_m};
    return cover->growth(cover->control.user, foot_m, id);
}

/// Half a circle of 30 m that climbs by 10%.
static scarp_vec3 on_bend_m(double angle, double outward_m) {
    return (scarp_vec3){(30 + outward_m) * cos(angle), 3 * angle, (30 + outward_m) * sin(angle)};
}

static void a_road_is_within_5_cm_of_its_path_across_its_width_on_a_30_percent_slope(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(1);
    scarp_vec3 path_m[25];
    for (int i = 0; i < 25; i++) {
        path_m[i] = on_bend_m(i / 8.0, 0);
    }
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_ROAD, .radius_m = 7, .path_m = path_m,
                                     .path_count = 25, .paint = 2});
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        scarp_vec3 at_m = on_bend_m(random_real(&seed, 0, 3), random_real(&seed, -3, 3));
        assert_near(height_at(terrain, at_m.x, at_m.z), at_m.y, 0.05);
        scarp_cover cover = cover_at(terrain, at_m.x, at_m.z);
        assert_true(cover.paint == 2 && cover.paint_share == 1 && cover.growth == 0);
    }
    scarp_terrain *untouched = hillside(1);
    assert_near(height_at(terrain, 0, 38), height_at(untouched, 0, 38), 0);
    assert_true(cover_at(terrain, 0, 34.5).paint_share == 0 &&
                cover_at(terrain, 0, 38).growth == 1);
    assert_true(scarp_terrain_undo(terrain));
    assert_near(height_at(terrain, 0, 30), height_at(untouched, 0, 30), 0);
    assert_true(cover_at(terrain, 0, 30).paint_share == 0);
    scarp_terrain_destroy(terrain);
    scarp_terrain_destroy(untouched);
}

static void a_sharp_bend_leaves_no_step(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(1);
    scarp_vec3 path_m[] = {{-30, -3, 0}, {0, 0, 0}, {0, 3, 30}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, .radius_m = 8, .path_m = path_m, 3});
    for (int i = 0; i < 40; i++) {
        double x_m = -8 + 0.25 * i;
        assert_near(height_at(terrain, x_m + 0.25, 3), height_at(terrain, x_m, 3), 0.15);
    }
    assert_true(cover_at(terrain, 0, 0).paint_share == 0);
    scarp_terrain_destroy(terrain);
}

static void later_paint_covers_earlier_and_erasing_takes_all_away(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_PAINT, .radius_m = 20, .paint = 1});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_PAINT, {5, 0}, 4, .strength = 0.75, .paint = 7});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_CLEAR, {50, 0}, 10, .strength = 0.25});
    assert_true(cover_at(terrain, -5, 0).paint == 1 && cover_at(terrain, 5, 0).paint == 7);
    assert_near(cover_at(terrain, 5, 0).paint_share, 0.75, 1e-6);
    assert_near(cover_at(terrain, -15, 0).paint_share, 0.5, 1e-6);
    assert_near(cover_at(terrain, 50, 0).growth, 0.75, 1e-6);
    assert_near(growth_of(terrain, 1, 50, 0), 0.75, 1e-6);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, .radius_m = 2});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LAKE, .radius_m = 30, .target_m = 50});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_ERASE, .radius_m = 120});
    for (int x = -50; x <= 55; x += 5) {
        scarp_cover cover = cover_at(terrain, x, 0);
        assert_true(cover.paint_share == 0 && cover.growth == 1 && !cover.hole &&
                    isnan(cover.lake_m));
    }
    scarp_terrain_destroy(terrain);
}

static void a_hole_has_no_ground_for_any_query(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {10, 0}, .radius_m = 2.5});
    assert_true(isnan(height_at(terrain, 12.49, 0)) && cover_at(terrain, 12.49, 0).hole);
    assert_near(height_at(terrain, 12.51, 0), 0.3 * 12.51, 1e-5);
    assert_true(cover_at(terrain, 13, 0).growth == 0 && cover_at(terrain, 14, 0).growth == 1);
    float row_m[4];
    scarp_terrain_read(terrain, 0, (scarp_box){{11, 0}, {15, 1}}, row_m, NULL);
    assert_true(isnan(row_m[0]) && isnan(row_m[1]) && row_m[2] > 0 && row_m[3] > 0);
    scarp_hit hit;
    scarp_vec3 above_m = {10, 20, 0};
    assert_false(scarp_terrain_cast_ray(terrain, above_m, (scarp_vec3){0, -1, 0}, INFINITY, &hit));
    assert_true(
        scarp_terrain_cast_ray(terrain, (scarp_vec3){0, 3, 0}, (scarp_vec3){2, 0, 0}, 99, &hit));
    assert_near(hit.distance_m, 12.5, 0.02);
    scarp_terrain_destroy(terrain);
}

static const scarp_vec3 OUTLINE_M[] = {{-40, 0, 0},  {40, 0, 0},   {40, 0, 20},
                                       {-20, 0, 20}, {-20, 0, 60}, {-40, 0, 60}};

static void a_lake_covers_the_lower_ground_within_its_outline(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LAKE, .target_m = 3, .path_m = OUTLINE_M, 6});
    assert_true(cover_at(terrain, 9, 10).lake_m == 3 && cover_at(terrain, -30, 50).lake_m == 3);
    assert_true(isnan(cover_at(terrain, 11, 10).lake_m) &&
                isnan(cover_at(terrain, -19, 21).lake_m));
    assert_true(cover_at(terrain, 9, 10).growth == 0 && growth_of(terrain, 1, 9, 10) == 0);
    assert_true(cover_at(terrain, 20, 10).growth == 1 && growth_of(terrain, 1, -19, 21) == 1);
    scarp_terrain_destroy(terrain);
}

static void make_each_kind(scarp_terrain *terrain) {
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_PAINT, {0, -20}, 4, .strength = 0.5, .paint = 3});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_CLEAR, {0, -30}, 4, .strength = 0.5});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {0, -40}, .radius_m = 4});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_ERASE, {3, -40}, .radius_m = 2});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LAKE, .target_m = 3, .path_m = OUTLINE_M, 6});
    assert_int_equal(scarp_terrain_remove_scatter(terrain, UINT64_MAX, (scarp_vec2){0, -50}, NULL),
                     SCARP_OK);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_ROAD, {16, -80}, 4, .target_m = 1});
}

static void assert_each_kind(scarp_terrain *terrain, bool there) {
    assert_near(cover_at(terrain, 0, -20).paint_share, there ? 0.5 : 0, 1e-6);
    assert_int_equal(cover_at(terrain, 0, -20).paint, there ? 3 : 0);
    assert_near(cover_at(terrain, 0, -30).growth, there ? 0.5 : 1, 1e-6);
    assert_true((isnan(height_at(terrain, 0, -40)) != 0) == there &&
                !cover_at(terrain, 3, -40).hole);
    assert_true((cover_at(terrain, -30, 50).lake_m == 3) == there);
    assert_true(growth_of(terrain, UINT64_MAX, 0, -50) == !there &&
                growth_of(terrain, 7, 0, -50) == 1);
    assert_near(cover_at(terrain, 16, -80).paint_share, there, 0);
}

static void every_kind_of_edit_is_undone_redone_saved_and_loaded(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    make_each_kind(terrain);
    assert_each_kind(terrain, true);
    assert_true(scarp_terrain_undo(terrain) && !scarp_terrain_has_unsaved_edits(terrain));
    assert_each_kind(terrain, false);
    assert_int_equal(scarp_terrain_save_edits(terrain, "none.edits", NULL), SCARP_OK);
    assert_true(scarp_terrain_redo(terrain));
    assert_int_equal(scarp_terrain_save_edits(terrain, "all.edits", NULL), SCARP_OK);
    assert_int_equal(scarp_terrain_load_edits(terrain, "none.edits", NULL), SCARP_OK);
    assert_each_kind(terrain, false);
    scarp_terrain_destroy(terrain);

    terrain = hillside(0);
    assert_int_equal(scarp_terrain_load_edits(terrain, "all.edits", NULL), SCARP_OK);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_ERASE, .radius_m = 500});
    assert_true(scarp_terrain_undo(terrain) && !scarp_terrain_undo(terrain));
    assert_each_kind(terrain, true);
    assert_near(height_at(terrain, 16, -80), 1, 1e-5);
    scarp_terrain_destroy(terrain);
}

/// The sample was written from the documentation, not by this code.
static void a_file_of_version_2_is_read_as_documented(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    const char *path = SCARP_SOURCE_DIR "/tests/fuzz/seeds/edits/version2.edits";
    assert_int_equal(scarp_terrain_load_edits(terrain, path, NULL), SCARP_OK);
    assert_each_kind(terrain, true);
    assert_int_equal(cover_at(terrain, 21, -80).paint, 5);
    scarp_terrain_destroy(terrain);
}

static void damage_to_the_cover_in_a_file_is_refused_and_changes_nothing(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    make_each_kind(terrain);
    assert_int_equal(scarp_terrain_save_edits(terrain, "good.edits", NULL), SCARP_OK);
    size_t size;
    char *bytes = read_bytes("good.edits", &size);
    for (size_t i = 64 + 920 + 4120 + 1; i < size; i++) {
        for (int cut = 0; cut < 2; cut++) {
            bytes[i] ^= 1;
            unlink("bad.edits");
            write_bytes("bad.edits", bytes, cut ? i : size);
            scarp_error error;
            assert_int_equal(scarp_terrain_load_edits(terrain, "bad.edits", &error),
                             SCARP_BAD_INPUT);
            assert_contains(error.message, "bad.edits: its paint");
        }
    }
    assert_each_kind(terrain, true);
    free(bytes);
    scarp_terrain_destroy(terrain);
}

static void a_bad_brush_is_refused_by_the_name_of_its_field(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    const scarp_vec3 broken_m[] = {{0, 0, 0}, {1, NAN, 0}};
    const scarp_vec3 long_m[] = {{0, 0, 0}, {1e9, 0, 0}};
    const struct {
        scarp_brush brush;
        const char *field;
    } cases[] = {{{SCARP_BRUSH_PAINT, .radius_m = 1, .paint = 8}, "paint"},
                 {{SCARP_BRUSH_HOLE, {1e300, 0}, .radius_m = 1}, "centre_m"},
                 {{SCARP_BRUSH_LAKE, .path_m = long_m, 2}, "radius_m"},
                 {{SCARP_BRUSH_ROAD, .radius_m = 1, .path_count = 2}, "path_m"},
                 {{SCARP_BRUSH_ROAD, .radius_m = 1, .path_m = broken_m, 2}, "path_m"},
                 {{SCARP_BRUSH_ROAD, .radius_m = 1, .path_m = long_m, 2}, "split"},
                 {{SCARP_BRUSH_ROAD, .radius_m = 1, .path_m = long_m, -1}, "path_count"},
                 {{SCARP_BRUSH_SMOOTH, .radius_m = 1, .path_m = long_m, 1}, "smoothing"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scarp_error error;
        assert_int_equal(scarp_terrain_edit(terrain, &cases[i].brush, &error), SCARP_BAD_ARGUMENT);
        assert_contains(error.message, cases[i].field);
    }
    assert_int_equal(scarp_terrain_remove_scatter(terrain, 1, (scarp_vec2){NAN, 0}, NULL),
                     SCARP_BAD_ARGUMENT);
    assert_false(scarp_terrain_undo(terrain));
    scarp_terrain_destroy(terrain);
}

/// A level floor at height 0, 2 m wide, from 10 m west of the origin to 20 m east of it.
static double gallery_floor_m(void *user, scarp_vec3 at_m) {
    (void)user;
    return at_m.x > -10 && at_m.x < 20 && fabs(at_m.z) < 1 && at_m.y >= 0 ? 0 : NAN;
}

static void walk(scarp_player *player, scarp_terrain *terrain, double yaw_deg, int seconds) {
    for (int i = 0; i < 120 * seconds; i++) {
        scarp_player_step(player, &(scarp_controls){1, .yaw_deg = yaw_deg}, terrain, 1.0 / 120);
    }
}

static void a_player_walks_through_a_hole_into_a_cave_and_out_over_a_bridge(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(0);
    scarp_player player = scarp_player_make(terrain, (scarp_vec2){0, 0});
    player.other_ground = gallery_floor_m;
    walk(&player, terrain, 90, 4);
    assert_true(player.feet_m.y > 2 && !player.underground); // Over the cave.

    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {3, 0}, .radius_m = 2.5});
    player.feet_m = (scarp_vec3){0};
    walk(&player, terrain, 90, 12);
    assert_near(player.feet_m.x, 20, 0.1);
    assert_true(player.feet_m.y == 0 && player.underground);
    walk(&player, terrain, 270, 11);
    assert_true(player.feet_m.x < -5 && player.feet_m.y == 0 && !player.underground);
    walk(&player, terrain, 270, 4);
    assert_near(player.feet_m.y, 0.3 * player.feet_m.x, 1e-5);
    walk(&player, terrain, 90, 4);
    assert_true(player.feet_m.x > -9 && player.feet_m.y < -1); // Under the bridge.

    player = scarp_player_make(terrain, (scarp_vec2){0, 0});
    walk(&player, terrain, 90, 2);
    assert_near(player.feet_m.x, 0.5, 0.05);
    scarp_terrain_destroy(terrain);
}

/// A pan at 500 m in a cone, 300 m in radius, beside terraces of whole metres.
static void fill_pan(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            scarp_vec2 at_m = {ldexp(30.0 * (double)x, level), ldexp(30.0 * (double)z, level)};
            double pan_m = 500 + 0.3 * fmax(hypot(at_m.x - 900, at_m.z - 900) - 300, 0);
            double terraces_m = 400 + floor(hypot(at_m.x - 3000, at_m.z - 900) / 300);
            *height_m++ = (float)(at_m.x < 1800 ? pan_m : terraces_m);
        }
    }
}

static void a_flat_in_a_hollow_is_found_as_a_lake_and_a_terrace_is_not(void **state) {
    (void)state;
    scarp_source base = {.fill = fill_pan, .spacing_m = {30, 30}, .cols = 130, .rows = 60};
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){&base, .find_lakes = true}, NULL);
    assert_near(cover_at(terrain, 1000, 900).lake_m, 500.5, 0.5);
    assert_near(growth_of(terrain, 1, 1000, 900), 0, 0);
    assert_true(isnan(cover_at(terrain, 1260, 900).lake_m));
    assert_true(isnan(cover_at(terrain, 3000, 900).lake_m));
    assert_true(isnan(cover_at(terrain, 3450, 900).lake_m));
    scarp_terrain_destroy(terrain);
    terrain = terrain_on(&base, 0);
    assert_true(isnan(cover_at(terrain, 1000, 900).lake_m));
    scarp_terrain_destroy(terrain);
}

/// A trench along x, 5 m deep and 4 m wide, with a dam 3 m high at x = 20.
static void a_fill_rises_to_its_level_or_to_its_outlet(void **state) {
    (void)state;
    static plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_vec3 trench_m[] = {{-10, -5, 0}, {200, -5, 0}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, .radius_m = 4, .path_m = trench_m, 2});
    scarp_brush fill = {SCARP_BRUSH_FILL, .radius_m = 60, .target_m = -4};
    scarp_error error;
    assert_int_equal(scarp_terrain_edit(terrain, &fill, &error), SCARP_BAD_ARGUMENT);
    assert_contains(error.message, "no hollow");

    scarp_vec3 dam_m[] = {{20, -2, -3}, {20, -2, 3}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, .radius_m = 4, .path_m = dam_m, 2});
    must_edit(terrain, fill);
    assert_near(cover_at(terrain, 12, 1).water_m, -4, 0);
    fill.target_m = 100;
    must_edit(terrain, fill);
    assert_near(cover_at(terrain, -9, -2).water_m, -2, 0.01);
    assert_true(isnan(cover_at(terrain, 26, 0).water_m) && isnan(cover_at(terrain, 0, 5).water_m));
    assert_near(height_at(terrain, 0, 0), -5, 1e-4);
    scarp_terrain_destroy(terrain);
}

static void a_river_runs_from_its_higher_end_and_cuts_through_a_rise(void **state) {
    (void)state;
    scarp_terrain *terrain = hillside(1);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, .radius_m = 12, .strength = 8});
    scarp_terrain_end_stroke(terrain);
    scarp_vec3 path_m[] = {{-40, 0, 0}, {40, 0, 0}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RIVER, .radius_m = 4, .path_m = path_m, 2});
    double level_m = INFINITY;
    for (int x_m = 38; x_m > -39; x_m--) {
        scarp_cover water = cover_at(terrain, x_m, 0);
        assert_true(water.water_m <= level_m + 0.03);
        assert_near(water.water_m - height_at(terrain, x_m, 0), 0.6, 0.4);
        assert_true(water.flow_m_s.x < -0.4 && fabs(water.flow_m_s.z) < 0.1 && water.growth == 0);
        level_m = water.water_m;
    }
    assert_true(isnan(cover_at(terrain, 0, 4).water_m));
    assert_true(scarp_terrain_undo(terrain));
    assert_true(isnan(cover_at(terrain, 0, 0).water_m));
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_is_within_5_cm_of_its_path_across_its_width_on_a_30_percent_slope),
        cmocka_unit_test(a_sharp_bend_leaves_no_step),
        cmocka_unit_test(later_paint_covers_earlier_and_erasing_takes_all_away),
        cmocka_unit_test(a_hole_has_no_ground_for_any_query),
        cmocka_unit_test(a_lake_covers_the_lower_ground_within_its_outline),
        cmocka_unit_test(a_fill_rises_to_its_level_or_to_its_outlet),
        cmocka_unit_test(a_river_runs_from_its_higher_end_and_cuts_through_a_rise),
        cmocka_unit_test(a_flat_in_a_hollow_is_found_as_a_lake_and_a_terrace_is_not),
        cmocka_unit_test(every_kind_of_edit_is_undone_redone_saved_and_loaded),
        cmocka_unit_test(a_file_of_version_2_is_read_as_documented),
        cmocka_unit_test(damage_to_the_cover_in_a_file_is_refused_and_changes_nothing),
        cmocka_unit_test(a_bad_brush_is_refused_by_the_name_of_its_field),
        cmocka_unit_test(a_player_walks_through_a_hole_into_a_cave_and_out_over_a_bridge),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
