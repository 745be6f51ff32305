// A file that is read on demand gives what it gives when it is loaded.
#define _XOPEN_SOURCE 700
#include "base/box.h"
#include "support/posix.h"
#include "support/terrain_files.h"

#include <stdlib.h>
#include <unistd.h>

/// More rows than the cache of blocks holds.
enum { COLS = 600, ROWS = 1500, VOID_X = 255, VOID_Z = 511 };

static scarp_dataset_desc on_demand;

static int set_up(void **state) {
    scratch_enter(state);
    float *heights_m = rough_grid(COLS, ROWS);
    heights_m[0] = 100;
    heights_m[COLS * ROWS - 1] = 2000;
    heights_m[VOID_Z * COLS + VOID_X] = NAN;
    on_demand = write_floats("hills.r32", heights_m, COLS, ROWS);
    on_demand.on_demand = true;
    free(heights_m);
    return 0;
}

static scarp_dataset *open_hills(void) {
    static const char *const PATHS[] = {"hills.r32"};
    on_demand.paths = PATHS;
    on_demand.path_count = 1;
    scarp_dataset *dataset = scarp_dataset_open(&on_demand, NULL);
    assert_non_null(dataset);
    return dataset;
}

static void any_box_has_the_heights_of_the_file(void **state) {
    (void)state;
    scarp_dataset *dataset = open_hills();
    float *heights_m = malloc(sizeof(float) * COLS * ROWS);
    uint64_t seed = 7;
    for (int i = 0; i < 20; i++) {
        scarp_texel min = {random_int(&seed, 1, COLS - 2), random_int(&seed, 1, ROWS - 2)};
        scarp_box box = {
            min, {random_int(&seed, min.x + 1, COLS - 1), random_int(&seed, min.z + 1, ROWS)}};
        assert_int_equal(scarp_dataset_read(dataset, box, heights_m, COLS, NULL), SCARP_OK);
        for (int64_t z = box.min.z; z < box.max.z; z++) {
            for (int64_t x = box.min.x; x < box.max.x; x++) {
                float height_m = heights_m[(z - min.z) * COLS + x - min.x];
                assert_true(x == VOID_X && z == VOID_Z ? isnan(height_m)
                                                       : height_m == rough_height_m(x, z));
            }
        }
    }
    free(heights_m);
    scarp_dataset_close(dataset);
}

static void points_in_any_order_each_get_their_own_height(void **state) {
    (void)state;
    enum { COUNT = 500, WITHOUT_HEIGHT = 4 };
    scarp_vec2 points_m[COUNT] = {{10 * VOID_X, 10 * VOID_Z}, {-10, 0}, {NAN, 0}, {0, NAN}};
    uint64_t seed = 3;
    for (int i = WITHOUT_HEIGHT; i < COUNT; i++) {
        points_m[i] = (scarp_vec2){10.0 * (double)random_int(&seed, 1, COLS - 2),
                                   10.0 * (double)random_int(&seed, 1, ROWS - 2)};
    }
    pack_terrain("hills.r32", on_demand, "hills.scarp", 0);
    scarp_dataset_desc in_memory = on_demand;
    in_memory.on_demand = false;
    scarp_dataset *datasets[] = {open_hills(), open_terrain("hills.r32", in_memory, NULL),
                                 open_terrain("hills.scarp", (scarp_dataset_desc){0}, NULL)};
    for (size_t kind = 0; kind < sizeof datasets / sizeof(scarp_dataset *); kind++) {
        double heights_m[COUNT] = {0};
        assert_int_equal(
            scarp_dataset_sample_points(datasets[kind], points_m, COUNT, heights_m, NULL),
            SCARP_OK);
        for (int i = 0; i < COUNT; i++) {
            assert_true(i < WITHOUT_HEIGHT
                            ? isnan(heights_m[i])
                            : heights_m[i] == rough_height_m((int64_t)points_m[i].x / 10,
                                                             (int64_t)points_m[i].z / 10));
        }
        scarp_dataset_close(datasets[kind]);
    }
}

static void measuring_finds_the_range_and_the_voids(void **state) {
    (void)state;
    scarp_dataset *dataset = open_hills();
    assert_int_equal(scarp_dataset_measure(dataset, NULL), SCARP_OK);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    assert_true(info.min_m == 100 && info.max_m == 2000 && info.nodata_count == 1);
    scarp_dataset_close(dataset);
}

static scarp_status export_slopes(scarp_dataset *dataset, const char *path) {
    scarp_status status =
        scarp_dataset_export(dataset, &(scarp_save_desc){path, .derive = scarp_slope_source}, NULL);
    scarp_dataset_close(dataset);
    return status;
}

static void slopes_beside_a_void_are_the_same_from_a_file_and_from_its_pack(void **state) {
    (void)state;
#ifndef SCARP_GDAL_LIBRARY
    skip();
#endif
    pack_terrain("hills.r32", on_demand, "hills.scarp", 0);
    assert_int_equal(export_slopes(open_hills(), "a.tif"), SCARP_OK);
    assert_int_equal(
        export_slopes(open_terrain("hills.scarp", (scarp_dataset_desc){0}, NULL), "b.tif"),
        SCARP_OK);
    scarp_dataset *from_file = open_terrain("a.tif", (scarp_dataset_desc){0}, NULL);
    scarp_dataset *from_pack = open_terrain("b.tif", (scarp_dataset_desc){0}, NULL);
    assert_true(isnan(sample_at(from_file, VOID_X, VOID_Z)));
    assert_int_equal(scarp_dataset_describe(from_file).nodata_count, 1);
    assert_near(sample_at(from_file, VOID_X + 1, VOID_Z), sample_at(from_pack, VOID_X + 1, VOID_Z),
                0);
    scarp_dataset_close(from_file);
    scarp_dataset_close(from_pack);
}

static void a_file_without_any_height_is_not_exported(void **state) {
    (void)state;
    scarp_dataset_desc desc = write_floats("void.r32", (float[]){NAN, NAN, NAN, NAN}, 2, 2);
    desc.paths = (const char *[]){"void.r32"};
    desc.path_count = 1;
    desc.on_demand = true;
    scarp_error error = {0};
    scarp_dataset *dataset = scarp_dataset_open(&desc, &error);
    assert_int_equal(scarp_dataset_export(dataset, &(scarp_save_desc){.path = "void.tif"}, &error),
                     SCARP_BAD_INPUT);
    assert_contains(error.message, "holds no height");
    scarp_dataset_close(dataset);
}

static void a_read_that_fails_is_reported_and_leaves_no_layer(void **state) {
    (void)state;
    scarp_dataset *dataset = open_hills();
    assert_int_equal(truncate("hills.r32", 4 * COLS * ROWS / 2), 0);
    scarp_vec2 points_m[] = {{0, 10 * (ROWS - 1)}, {0, 0}};
    assert_int_not_equal(scarp_dataset_sample_points(dataset, points_m, 2, (double[2]){0}, NULL),
                         SCARP_OK);
    assert_int_not_equal(export_slopes(dataset, "cut.tif"), SCARP_OK);
    assert_int_not_equal(access("cut.tif", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_box_has_the_heights_of_the_file),
        cmocka_unit_test(points_in_any_order_each_get_their_own_height),
        cmocka_unit_test(measuring_finds_the_range_and_the_voids),
        cmocka_unit_test(slopes_beside_a_void_are_the_same_from_a_file_and_from_its_pack),
        cmocka_unit_test(a_file_without_any_height_is_not_exported),
        cmocka_unit_test(a_read_that_fails_is_reported_and_leaves_no_layer),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
