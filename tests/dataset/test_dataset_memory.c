// Makes each of the library's allocations fail in turn.
#define _POSIX_C_SOURCE 200809L
#include "dataset/dataset_internal.h"
#include "support/allocations.h"
#include "support/posix.h"
#include "support/terrain_files.h"

#include <stb_image_write.h>

/// Opens, packs, reopens and exports. Whatever succeeds must have the right heights.
static scarp_status convert(const char *path, scarp_dataset_desc desc, int64_t memory_limit,
                            scarp_error *error) {
    desc.paths = &path;
    desc.path_count = 1;
    scarp_dataset *dataset = dataset_open(&desc, memory_limit, error);
    if (!dataset) {
        return error->status;
    }
    assert_near(sample_at(dataset, 1, 0), 2, 0);
    scarp_status status =
        scarp_dataset_pack(dataset, &(scarp_save_desc){.path = "out.scarp"}, error);
    scarp_dataset_close(dataset);
    if (status != SCARP_OK) {
        return status;
    }
    dataset = scarp_dataset_open(
        &(scarp_dataset_desc){.paths = (const char *[]){"out.scarp"}, .path_count = 1}, error);
    if (!dataset) {
        return error->status;
    }
    assert_near(sample_at(dataset, 1, 0), 2, 0);
    status = scarp_dataset_export(dataset, &(scarp_save_desc){.path = "out.png"}, error);
    scarp_dataset_close(dataset);
    return status;
}

static void fail_each_in_turn(const char *path, scarp_dataset_desc desc, int64_t memory_limit) {
    for (long n = 1;; n++) {
        scarp_error error = {0};
        allocations_restart(n);
        scarp_status status = convert(path, desc, memory_limit, &error);
        if (allocations_finish() < n) {
            assert_int_equal(status, SCARP_OK);
            return;
        }
        if (status != SCARP_OK) {
            assert_contains(error.message, "memory");
        }
    }
}

static void tiles_with_imagery_survive_any_failed_allocation(void **state) {
    (void)state;
    assert_int_equal(mkdir("tiles", 0700), 0);
    write_text("tiles/a.asc", "ncols 3\nnrows 3\ncellsize 1\n1 2 3 4 nan 6 7 8 9");
    write_text("tiles/b.xyz", "3.5 0.5 1\n4.5 0.5 2\n3.5 1.5 3\n");
    stbi_write_png("photo.png", 2, 2, 1, "abcd", 0);
    write_text("photo.pgw", "2\n0.5\n0.5\n-2\n0\n2\n");
    fail_each_in_turn("tiles", (scarp_dataset_desc){.imagery_path = "photo.png"}, 1000);
}

static void a_void_across_blocks_survives_any_failed_allocation(void **state) {
    (void)state;
    static float heights_m[3][1030] = {{1, 2}};
    heights_m[1][1024] = NAN;
    fail_each_in_turn("wide.r32", write_floats("wide.r32", (const float *)heights_m, 1030, 3),
                      1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_with_imagery_survive_any_failed_allocation),
        cmocka_unit_test(a_void_across_blocks_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
