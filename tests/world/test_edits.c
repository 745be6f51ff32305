#include "base/box.h"
#include "support/grounds.h"
#include "support/run.h"

#include <stdlib.h>

static const scarp_area FIELD_M = {{-200, -200}, {200, 200}};

static double height_at(scarp_terrain *terrain, double x_m, double z_m) {
    return scarp_terrain_height_m(terrain, (scarp_vec2){x_m, z_m});
}

static void a_dab_of_any_size_is_full_to_half_its_radius_and_ends_at_its_rim(void **state) {
    (void)state;
    plane ground = {{30, 20}, .height_m = 100};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 1);
    for (int power = 1; power <= 5; power++) {
        double radius_m = pow(10, power);
        scarp_vec2 at_m = {-1e7, 1e6 * power};
        double rise_m = power % 2 ? 8 : -8;
        must_edit(terrain, (scarp_brush){power % 2 ? SCARP_BRUSH_RAISE : SCARP_BRUSH_LOWER, at_m,
                                         radius_m, .strength = 8});
        assert_near(height_at(terrain, at_m.x - 0.4 * radius_m, at_m.z), 100 + rise_m, 1e-4);
        assert_near(height_at(terrain, at_m.x, at_m.z + 0.75 * radius_m), 100 + rise_m / 2, 0.02);
        assert_near(height_at(terrain, at_m.x + 1.1 * radius_m, at_m.z), 100, 0);
    }
    scarp_terrain_destroy(terrain);
}

static void an_edit_shows_on_every_level(void **state) {
    (void)state;
    plane ground = {.spacing_m = {16, 16}};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 1);
    must_edit(terrain, (scarp_brush){.radius_m = 3, .strength = 2});
    must_edit(terrain, (scarp_brush){.radius_m = 900, .strength = 5});
    for (int level = -6; level <= 30; level++) {
        assert_near(level_surface_m(scarp_terrain_source(terrain), level, (scarp_vec2){0}), 7,
                    1e-5);
    }
    scarp_terrain_destroy(terrain);
}

static void flattening_makes_a_level_pad_on_a_mountain_and_over_earlier_edits(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    scarp_vec2 at_m = {-2000, -7000};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, at_m, 300, .strength = 20});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, at_m, 16, .target_m = 1500});
    for (int i = -5; i <= 5; i++) {
        assert_near(height_at(terrain, at_m.x + i * 1.01, at_m.z - i * 0.9), 1500, 1e-3);
    }
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, at_m, 16, 0.25, .target_m = 1400});
    assert_near(height_at(terrain, at_m.x, at_m.z), 1475, 1e-3);

    // A wider brush works on a coarser grid, and leaves the rocks that are smaller than that.
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, at_m, 60, .target_m = 900});
    for (int i = -20; i <= 20; i++) {
        assert_near(height_at(terrain, at_m.x + i * 1.01, at_m.z - i * 0.9), 900, 0.5);
    }
    scarp_terrain_destroy(terrain);
}

static void smoothing_wears_a_spike_down_and_leaves_a_slope_alone(void **state) {
    (void)state;
    plane ground = {{1, 1}, 50, 0.5, -0.25};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    must_edit(terrain, (scarp_brush){.radius_m = 1, .strength = 121});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_SMOOTH, .radius_m = 20});
    assert_near(height_at(terrain, 0, 0), 51, 1e-4); // One texel, spread over 11 by 11.
    assert_near(height_at(terrain, 12, 8), 54, 1e-4);
    scarp_terrain_destroy(terrain);
}

static void edits_neither_fill_nor_spread_no_data(void **state) {
    (void)state;
    hills ground = {10, 40, 40, 900, .missing = {{0, 10}, {20, 20}}};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    uint64_t seed = 1;
    for (int i = 0; i < 40; i++) {
        must_edit(terrain, random_brush(&seed, (scarp_area){{-50, -50}, {450, 450}}, 2000));
    }
    float *heights_m = fill_box(scarp_terrain_source(terrain), 0, (scarp_box){{0, 0}, {40, 40}});
    for (int i = 0; i < 1600; i++) {
        assert_int_equal(!isfinite(heights_m[i]), box_holds(ground.missing, i % 40, i / 40));
    }
    free(heights_m);
    scarp_terrain_destroy(terrain);
}

enum { SIDE = 100 };

typedef struct snapshot {
    float heights_m[SIDE * SIDE];
} snapshot;

static snapshot take(scarp_terrain *terrain, int level) {
    snapshot shot;
    scarp_box box = box_grow((scarp_box){0}, SIDE / 2);
    assert_int_equal(scarp_terrain_read(terrain, level, box, shot.heights_m, NULL), SCARP_OK);
    return shot;
}

static void assert_back_at(scarp_terrain *terrain, const snapshot *shot) {
    snapshot now = take(terrain, -2);
    assert_memory_equal(&now, shot, sizeof now);
}

static void undo_and_redo_restore_whole_strokes_exactly(void **state) {
    (void)state;
    enum { STROKES = 6 };
    scarp_terrain *terrain = terrain_on(NULL, 1);
    uint64_t seed = 2;
    snapshot shots[STROKES + 1] = {take(terrain, -2)};
    assert_false(scarp_terrain_undo(terrain));
    for (int stroke = 1; stroke <= STROKES; stroke++) {
        for (int i = 0; i < 8; i++) {
            must_edit(terrain, random_brush(&seed, FIELD_M, 400));
        }
        scarp_terrain_end_stroke(terrain);
        shots[stroke] = take(terrain, -2);
    }
    assert_false(scarp_terrain_redo(terrain));
    for (int stroke = STROKES - 1; stroke >= 0; stroke--) {
        assert_true(scarp_terrain_has_unsaved_edits(terrain));
        assert_true(scarp_terrain_undo(terrain));
        assert_back_at(terrain, &shots[stroke]);
    }
    assert_false(scarp_terrain_has_unsaved_edits(terrain));
    for (int stroke = 1; stroke <= 3; stroke++) {
        assert_true(scarp_terrain_redo(terrain));
        assert_back_at(terrain, &shots[stroke]);
    }
    must_edit(terrain, (scarp_brush){.radius_m = 50});
    assert_false(scarp_terrain_redo(terrain));
    assert_true(scarp_terrain_undo(terrain));
    assert_back_at(terrain, &shots[3]);
    scarp_terrain_destroy(terrain);
}

static void a_long_history_forgets_its_oldest_strokes_but_keeps_their_effect(void **state) {
    (void)state;
    plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    for (int i = 0; i < 4200; i++) { // Four tiles of 4 KiB each, so 64 MiB hold 4,096.
        must_edit(terrain, (scarp_brush){.radius_m = 2});
        scarp_terrain_end_stroke(terrain);
    }
    while (scarp_terrain_undo(terrain)) {
    }
    assert_near(height_at(terrain, 0, 0), 4200 - 4096, 0);
    scarp_terrain_destroy(terrain);
}

static void every_texel_that_changes_is_reported(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    const scarp_source *source = scarp_terrain_source(terrain);
    uint64_t seed = 3;
    uint64_t revision = 0;
    scarp_area area_m;
    for (int round = 0; round < 60; round++) {
        int level = round % 6 - 6;
        double texel_m = ldexp(16, level);
        snapshot before = take(terrain, level);
        assert_false(source->changed(source->user, &revision, &area_m));
        scarp_area seen_m = {{-40 * texel_m, -40 * texel_m}, {40 * texel_m, 40 * texel_m}};
        for (int i = round == 30 ? 300 : round % 3; i >= 0; i--) { // Once, more than the log keeps.
            must_edit(terrain, random_brush(&seed, seen_m, round == 30 ? 2 : 120 * texel_m));
        }
        if (round % 5 == 4) {
            scarp_terrain_undo(terrain);
        }
        assert_true(source->changed(source->user, &revision, &area_m));
        snapshot after = take(terrain, level);
        for (int i = 0; i < SIDE * SIDE; i++) {
            scarp_texel at = {i % SIDE - SIDE / 2, i / SIDE - SIDE / 2};
            scarp_vec2 at_m = {(double)at.x * texel_m, (double)at.z * texel_m};
            assert_true(before.heights_m[i] == after.heights_m[i] ||
                        (at_m.x >= area_m.min.x && at_m.x <= area_m.max.x &&
                         at_m.z >= area_m.min.z && at_m.z <= area_m.max.z));
        }
    }
    scarp_terrain_destroy(terrain);
}

static void edited_ground_keeps_the_promises_of_a_source(void **state) {
    (void)state;
    scarp_dataset *dataset = hills_dataset(&(hills){2, 257, 257, .height_m = 5});
    scarp_terrain *terrain = terrain_on(scarp_dataset_heights(dataset), 1);
    scarp_area all_m = {{0, 0}, {512, 512}};
    uint64_t seed = 4;
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i <= round; i++) {
            must_edit(terrain, random_brush(&seed, all_m, 500));
        }
        assert_ranges_hold(scarp_terrain_source(terrain), all_m, 400, &seed);
        assert_boxes_agree(scarp_terrain_source(terrain), round - 3, (scarp_texel){60, 60}, &seed);
    }
    scarp_terrain_destroy(terrain);
    scarp_dataset_close(dataset);
}

static void a_bad_brush_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    const struct {
        scarp_brush brush;
        const char *field;
    } cases[] = {
        {{.radius_m = 0}, "radius_m"},
        {{.radius_m = NAN}, "radius_m"},
        {{.radius_m = 1e6}, "radius_m"},
        {{.radius_m = 1, .kind = (scarp_brush_kind)99}, "kind"},
        {{.radius_m = 1, .centre_m = {0, INFINITY}}, "centre_m"},
        {{.radius_m = 1, .centre_m = {1e300, 0}}, "centre_m"},
        {{.radius_m = 1, .strength = -1}, "strength"},
        {{.radius_m = 1, .target_m = NAN}, "target_m"},
    };
    scarp_terrain *terrain = terrain_on(NULL, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scarp_error error;
        assert_int_equal(scarp_terrain_edit(terrain, &cases[i].brush, &error), SCARP_BAD_ARGUMENT);
        assert_contains(error.message, cases[i].field);
    }
    assert_false(scarp_terrain_has_unsaved_edits(terrain));
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dab_of_any_size_is_full_to_half_its_radius_and_ends_at_its_rim),
        cmocka_unit_test(an_edit_shows_on_every_level),
        cmocka_unit_test(flattening_makes_a_level_pad_on_a_mountain_and_over_earlier_edits),
        cmocka_unit_test(smoothing_wears_a_spike_down_and_leaves_a_slope_alone),
        cmocka_unit_test(edits_neither_fill_nor_spread_no_data),
        cmocka_unit_test(undo_and_redo_restore_whole_strokes_exactly),
        cmocka_unit_test(a_long_history_forgets_its_oldest_strokes_but_keeps_their_effect),
        cmocka_unit_test(every_texel_that_changes_is_reported),
        cmocka_unit_test(edited_ground_keeps_the_promises_of_a_source),
        cmocka_unit_test(a_bad_brush_is_refused_by_name_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
