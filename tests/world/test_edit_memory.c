#include "support/allocations.h"
#include "support/grounds.h"
#include "support/run.h"

static scarp_status flatten(scarp_terrain *terrain) {
    return scarp_terrain_edit(
        terrain, &(scarp_brush){SCARP_BRUSH_FLATTEN, .radius_m = 200, .target_m = 7}, NULL);
}

static scarp_status lay_road(scarp_terrain *terrain) {
    const scarp_vec3 path_m[] = {{-60, 7, 0}, {60, 7, 0}};
    return scarp_terrain_edit(
        terrain, &(scarp_brush){SCARP_BRUSH_ROAD, .radius_m = 6, .path_m = path_m, 2}, NULL);
}

static scarp_status load(scarp_terrain *terrain) {
    return scarp_terrain_load_edits(terrain, "seven.edits", NULL);
}

static double height_m(scarp_terrain *terrain) {
    float texel_m = 0;
    scarp_terrain_read(terrain, 0, (scarp_box){{0, 0}, {1, 1}}, &texel_m, NULL);
    return texel_m;
}

/// Fails each allocation of `change` in turn, on ground that is 3 m high with 1 m more to redo.
static void fail_each_allocation(scarp_status (*change)(scarp_terrain *)) {
    plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    int failures = 0;
    for (bool failed = true; failed; failures += failed) {
        scarp_terrain *terrain = terrain_on(&base, 0);
        must_edit(terrain, (scarp_brush){.radius_m = 4, .strength = 3});
        scarp_terrain_end_stroke(terrain);
        must_edit(terrain, (scarp_brush){.radius_m = 4, .strength = 1});
        scarp_terrain_undo(terrain);

        allocations_restart(failures + 1);
        scarp_status status = change(terrain);
        failed = allocations_finish() > failures;

        assert_int_equal(status, failed ? SCARP_NO_MEMORY : SCARP_OK);
        assert_near(height_m(terrain), failed ? 3 : 7, 0);
        assert_true(!failed || scarp_terrain_cover(terrain, (scarp_vec2){0, 0}).paint_share == 0);
        assert_int_equal(scarp_terrain_redo(terrain), failed);
        assert_near(height_m(terrain), failed ? 4 : 7, 0);
        assert_true(failed || scarp_terrain_save_edits(terrain, "seven.edits", NULL) == SCARP_OK);
        scarp_terrain_destroy(terrain);
    }
    assert_true(failures > 10);
}

static void a_dab_or_a_load_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    fail_each_allocation(flatten);
    fail_each_allocation(lay_road);
    fail_each_allocation(load);
}

static void a_terrain_that_cannot_be_allocated_is_an_error(void **state) {
    (void)state;
    scarp_error error;
    allocations_restart(1);
    assert_null(scarp_terrain_create(NULL, &error));
    assert_int_equal(error.status, SCARP_NO_MEMORY);
}

static void fills_queries_and_undo_allocate_nothing(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    must_edit(terrain, (scarp_brush){.radius_m = 40});
    allocations_restart(0);
    assert_true(scarp_terrain_cast_ray(terrain, (scarp_vec3){0, 500, 0}, (scarp_vec3){1, -1, 0},
                                       1e4, NULL));
    assert_true(scarp_terrain_undo(terrain) && scarp_terrain_redo(terrain));
    assert_true(scarp_terrain_height_m(terrain, (scarp_vec2){1, 2}) > 0);
    assert_int_equal(allocations_finish(), 0);
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dab_or_a_load_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_terrain_that_cannot_be_allocated_is_an_error),
        cmocka_unit_test(fills_queries_and_undo_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
