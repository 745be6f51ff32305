#include "support/grounds.h"
#include "support/test.h"

#include <math.h>
#include <scarp/scatter.h>
#include <string.h>

enum { CAPACITY = 8000 };

static const scarp_look LOOK = {.ground = SCARP_GROUND_TEMPERATE, .high_m = 2000};
static const scarp_area WOODS_M = {{0, 0}, {300, 300}};

static plane slope = {{2, 2}, 100, 0.1, 0};
static scarp_scatter_item before[CAPACITY], after[CAPACITY];

static int list_once(scarp_scatter_desc desc, scarp_area area_m, scarp_scatter_item *items) {
    scarp_scatter *scatter = scarp_scatter_create(&desc, NULL);
    int count = scarp_scatter_list(scatter, &LOOK, area_m, items, CAPACITY, NULL);
    assert_in_range(count, 0, CAPACITY);
    scarp_scatter_destroy(scatter);
    return count;
}

static bool holds(const scarp_scatter_item *items, int count, const scarp_scatter_item *own) {
    for (const scarp_scatter_item *each = items; each < items + count; each++) {
        if (each->id == own->id) {
            assert_memory_equal(&each->foot_m, &own->foot_m, sizeof own->foot_m);
            return true;
        }
    }
    return false;
}

static void the_parts_of_an_area_list_what_the_whole_does_on_the_finest_surface(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    scarp_scatter_desc desc = {.heights = scarp_terrain_source(terrain)};
    int count = list_once(desc, (scarp_area){{-100, -100}, {100, 100}}, before);
    assert_true(count > 50);
    scarp_scatter *scatter = scarp_scatter_create(&desc, NULL);
    int in_parts = 0;
    for (int z = -100; z < 100; z += 50) {
        scarp_area strip_m = {{-100, z}, {100, z + 50}};
        in_parts += scarp_scatter_list(scatter, &LOOK, strip_m, after + in_parts,
                                       CAPACITY - in_parts, NULL);
        assert_true(scarp_scatter_list(scatter, NULL, (scarp_area){{1e7, 0}, {1e7 + 9, 9}}, NULL, 0,
                                       NULL) >= 0);
    }
    assert_int_equal(in_parts, count);
    for (const scarp_scatter_item *own = after; own < after + count; own++) {
        assert_true(holds(before, count, own));
        scarp_vec2 at_m = {own->foot_m.x, own->foot_m.z};
        assert_near(own->foot_m.y, scarp_terrain_height_m(terrain, at_m), 1e-3);
    }
    scarp_error error;
    assert_int_equal(
        scarp_scatter_list(scatter, &LOOK, (scarp_area){.max = {9, 2001}}, NULL, 0, &error), -1);
    assert_non_null(strstr(error.message, "at most 2000 m"));
    assert_int_equal(
        scarp_scatter_list(scatter, &LOOK, (scarp_area){.min = {NAN, 0}}, NULL, 0, NULL), -1);
    scarp_scatter_destroy(scatter);
    scarp_terrain_destroy(terrain);
}

static void a_felled_tree_a_road_and_a_lake_leave_the_list_until_they_are_undone(void **state) {
    (void)state;
    scarp_source base = plane_source(&slope);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_scatter *scatter =
        scarp_scatter_create(&(scarp_scatter_desc){.heights = scarp_terrain_source(terrain)}, NULL);
    int count = scarp_scatter_list(scatter, &LOOK, WOODS_M, before, CAPACITY, NULL);
    assert_true(count > 500);
    scarp_vec2 foot_m = {before[0].foot_m.x, before[0].foot_m.z};
    assert_int_equal(scarp_terrain_remove_scatter(terrain, before[0].id, foot_m, NULL), SCARP_OK);
    assert_int_equal(scarp_scatter_list(scatter, &LOOK, WOODS_M, after, CAPACITY, NULL), count - 1);
    assert_false(holds(after, count - 1, &before[0]));

    const scarp_vec3 road_m[] = {{0, 100, 150}, {300, 130, 150}};
    must_edit(terrain,
              (scarp_brush){SCARP_BRUSH_ROAD, .radius_m = 12, .path_m = road_m, .path_count = 2});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LAKE, {0, 150}, 400, .target_m = 110});
    int left = scarp_scatter_list(scatter, &LOOK, WOODS_M, after, CAPACITY, NULL);
    assert_in_range(left, count / 3, count - 50);
    for (const scarp_scatter_item *own = after; own < after + left; own++) {
        assert_true(own->foot_m.y > 110 && fabs(own->foot_m.z - 150) > 6);
    }
    assert_true(scarp_terrain_undo(terrain));
    assert_int_equal(scarp_scatter_list(scatter, &LOOK, WOODS_M, after, CAPACITY, NULL), count);
    scarp_scatter_destroy(scatter);
    scarp_terrain_destroy(terrain);
}

/// Forest with 6 m of asphalt in every 32, on texels of half a metre. Coarser levels are filtered.
static void fill_roads(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    uint8_t *next = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        double width_m = ldexp(0.5, level);
        double road =
            fmin(fmax((3 - fabs(remainder((double)z * width_m, 32))) / width_m + 0.5, 0), 1);
        uint8_t colour[] = {(uint8_t)(40 + 52 * road), (uint8_t)(70 + 22 * road),
                            (uint8_t)(35 + 51 * road), 255};
        for (int64_t x = box.min.x; x < box.max.x; x++, next += sizeof colour) {
            memcpy(next, colour, sizeof colour);
        }
    }
}

static void nothing_stands_on_a_grey_road_in_the_imagery(void **state) {
    (void)state;
    scarp_source heights = plane_source(&slope);
    scarp_source imagery = {fill_roads, .spacing_m = {0.5, 0.5}};
    int all = list_once((scarp_scatter_desc){.heights = &heights}, WOODS_M, before);
    int left = list_once((scarp_scatter_desc){&heights, .imagery = &imagery}, WOODS_M, after);
    assert_in_range(left, all * 6 / 10, all * 9 / 10);
    for (const scarp_scatter_item *own = after; own < after + left; own++) {
        assert_true(fabs(remainder(own->foot_m.z, 32)) > 3);
    }
}

static scarp_readiness never_ready(void *user, int level, scarp_box box, scarp_error *error) {
    (void)user, (void)level, (void)box, (void)error;
    return SCARP_LATER;
}

static void with_no_wait_late_ground_has_nothing_on_it(void **state) {
    (void)state;
    scarp_source heights = plane_source(&slope);
    heights.request = never_ready;
    assert_int_equal(list_once((scarp_scatter_desc){&heights, .no_wait = true}, WOODS_M, after), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parts_of_an_area_list_what_the_whole_does_on_the_finest_surface),
        cmocka_unit_test(a_felled_tree_a_road_and_a_lake_leave_the_list_until_they_are_undone),
        cmocka_unit_test(nothing_stands_on_a_grey_road_in_the_imagery),
        cmocka_unit_test(with_no_wait_late_ground_has_nothing_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
