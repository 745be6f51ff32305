#define _POSIX_C_SOURCE 200809L

#include "support/grounds.h"
#include "support/posix.h"
#include "support/run.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define SAMPLE SCARP_SOURCE_DIR "/tests/fuzz/seeds/edits/version1.edits"

static scarp_terrain *flat_terrain(void) {
    static plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    return terrain_on(&base, 0);
}

static double height_at(scarp_terrain *terrain, double x_m, double z_m) {
    return scarp_terrain_height_m(terrain, (scarp_vec2){x_m, z_m});
}

static void saved_edits_come_back_exactly_and_replace_those_there(void **state) {
    (void)state;
    scarp_terrain *saved = terrain_on(NULL, 1);
    scarp_terrain *loaded = terrain_on(NULL, 1);
    scarp_area field_m = {{-99, -99}, {99, 99}};
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        must_edit(saved, random_brush(&seed, field_m, 900));
        must_edit(loaded, random_brush(&seed, field_m, 900));
    }
    assert_true(height_at(loaded, 0, 0) != height_at(saved, 0, 0));
    assert_int_equal(scarp_terrain_save_edits(saved, "mes éditions.edits", NULL), SCARP_OK);
    assert_int_equal(scarp_terrain_load_edits(loaded, "mes éditions.edits", NULL), SCARP_OK);
    for (int i = -200; i < 200; i++) {
        assert_near(height_at(loaded, i, i * 0.7), height_at(saved, i, i * 0.7), 0);
    }
    assert_false(scarp_terrain_has_unsaved_edits(loaded) || scarp_terrain_undo(loaded));
    assert_false(scarp_terrain_has_unsaved_edits(saved));
    assert_true(scarp_terrain_undo(saved) && scarp_terrain_has_unsaved_edits(saved));
    assert_true(scarp_terrain_redo(saved) && !scarp_terrain_has_unsaved_edits(saved));
    scarp_terrain_destroy(saved);
    scarp_terrain_destroy(loaded);
}

/// The sample was written from the documentation, not by this code. Its tile (-1, 0) of layer 0
/// holds column / 4 + row, and its tile (1, -2) of layer 3 is -6.5 throughout.
static void a_file_of_version_1_is_read_and_its_tiles_are_written_as_documented(void **state) {
    (void)state;
    scarp_terrain *terrain = flat_terrain();
    assert_int_equal(scarp_terrain_load_edits(terrain, SAMPLE, NULL), SCARP_OK);
    assert_near(height_at(terrain, -30, 7), 7.5, 0);
    assert_near(height_at(terrain, 301, -403), -6.5, 1e-6);
    assert_near(height_at(terrain, 5, 5), 0, 0);
    must_edit(terrain, (scarp_brush){.centre_m = {900, 900}, .radius_m = 9});
    scarp_terrain_undo(terrain); // Leaves blank tiles, which are not stored.
    assert_int_equal(scarp_terrain_save_edits(terrain, "again.edits", NULL), SCARP_OK);
    size_t sizes[2];
    char *expected = read_bytes(SAMPLE, &sizes[0]);
    char *got = read_bytes("again.edits", &sizes[1]);
    assert_int_equal(sizes[1], sizes[0] + 920);
    assert_memory_equal(got + 64 + 920, expected + 64, sizes[0] - 64);
    free(expected);
    free(got);
    scarp_terrain_destroy(terrain);
}

/// Also written from the documentation: tile (-1, 0) is 2.5 m throughout, and there is one hole.
static void a_file_of_version_3_is_read_as_documented(void **state) {
    (void)state;
    scarp_terrain *terrain = flat_terrain();
    const char *path = SCARP_SOURCE_DIR "/tests/fuzz/seeds/edits/version3.edits";
    assert_int_equal(scarp_terrain_load_edits(terrain, path, NULL), SCARP_OK);
    assert_near(height_at(terrain, -30, 7), 2.5, 0);
    assert_true(isnan(height_at(terrain, 50, 60)));
    scarp_terrain_destroy(terrain);
}

static void assert_refused(scarp_terrain *terrain, const char *path, const char *cause) {
    scarp_error error;
    assert_int_not_equal(scarp_terrain_load_edits(terrain, path, &error), SCARP_OK);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

static void every_truncation_and_every_flipped_byte_is_refused_and_changes_nothing(void **state) {
    (void)state;
    scarp_terrain *terrain = flat_terrain();
    must_edit(terrain, (scarp_brush){.centre_m = {-30, 7}, .radius_m = 9, .strength = 3});
    size_t size;
    char *bytes = read_bytes(SAMPLE, &size);
    write_bytes("bad.edits", bytes, size + 1);
    assert_refused(terrain, "bad.edits", "too long");
    for (size_t i = size; i-- > 0;) {
        assert_int_equal(truncate("bad.edits", (off_t)i), 0);
        assert_refused(terrain, "bad.edits",
                       i < 8    ? "not a Scarp"
                       : i < 64 ? "header"
                                : "cut short");
    }
    for (size_t i = 0; i < size; i++) {
        char kept = bytes[i];
        bytes[i] = (char)(kept ^ 1 << i % 8);
        unlink("bad.edits"); // Rewriting a file in place makes some file systems flush it.
        write_bytes("bad.edits", bytes, size);
        assert_refused(terrain, "bad.edits",
                       i < 8             ? "not a Scarp"
                       : i > 8 && i < 12 ? "newer"
                                         : "damaged");
        bytes[i] = kept;
    }
    assert_near(height_at(terrain, -30, 7), 3, 0);
    assert_true(scarp_terrain_has_unsaved_edits(terrain));
    free(bytes);
    scarp_terrain_destroy(terrain);
}

static void edits_of_another_terrain_are_refused(void **state) {
    (void)state;
    hills grounds[] = {{.spacing_m = 1, .cols = 9, .rows = 7}, {.spacing_m = 2}};
    const char *causes[] = {"not 9 x 7", "another spacing"};
    for (int i = 0; i < 2; i++) {
        scarp_source base = hills_source(&grounds[i]);
        scarp_terrain *terrain = terrain_on(&base, 1);
        assert_refused(terrain, SAMPLE, causes[i]);
        scarp_terrain_destroy(terrain);
    }
    scarp_terrain *world = terrain_on(NULL, 1);
    scarp_terrain *other = scarp_terrain_create(&(scarp_terrain_desc){.seed = 42}, NULL);
    assert_int_equal(scarp_terrain_save_edits(other, "42.edits", NULL), SCARP_OK);
    assert_refused(world, "42.edits", "seed 42");
    assert_refused(world, SAMPLE, "other than the procedural world");
    assert_refused(world, "missing.edits", "");
    scarp_terrain_destroy(world);
    scarp_terrain_destroy(other);
}

static void pack_and_export_bake_edits_and_leave_the_source_alone(void **state) {
    (void)state;
    scarp_dataset *dataset = hills_dataset(&(hills){10, 65, 65, .height_m = 900});
    char *before = read_bytes("hills.r32", NULL);
    scarp_terrain *terrain = terrain_on(scarp_dataset_heights(dataset), 1);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, {300, 200}, 12, .strength = 5});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LOWER, {400, 200}, 3000, .strength = 2});
    assert_int_equal(scarp_terrain_save_edits(terrain, "hills.edits", NULL), SCARP_OK);
    scarp_terrain_destroy(terrain);
    scarp_dataset_close(dataset);

    const char *commands[] = {"export hills.r32 --spacing 10 --edits hills.edits -o direct.r32",
                              "pack hills.r32 --spacing 10 --edits hills.edits -o baked.scarp",
                              "export baked.scarp -o packed.r32"};
    const char *outputs[] = {"hills.r32", "direct.r32", "packed.r32"};
    for (int i = 0; i < 3; i++) {
        run_result result = run_scarp("%s", commands[i]);
        assert_status(result, 0);
        char *after = read_bytes(outputs[i], NULL);
        for (int at = 0; at < 65 * 65; at++) {
            double change_m = i == 0 ? 0 : at == 20 * 65 + 30 ? 3 : -2;
            int apart = abs(at % 65 - 30) + abs(at / 65 - 20);
            if (apart != 1) { // Those four are on the small dab's rim.
                assert_near(((float *)after)[at] - ((float *)before)[at], change_m, 1e-3);
            }
        }
        free(after);
    }
    free(before);
}

static void a_full_disk_leaves_the_earlier_file_and_the_edits_unsaved(void **state) {
    (void)state;
    scarp_terrain *terrain = flat_terrain();
    must_edit(terrain, (scarp_brush){.radius_m = 2});
    assert_int_equal(scarp_terrain_save_edits(terrain, "full.edits", NULL), SCARP_OK);
    must_edit(terrain, (scarp_brush){.radius_m = 60});

    struct rlimit roomy;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){30000, roomy.rlim_max});
    scarp_error error;
    scarp_status status = scarp_terrain_save_edits(terrain, "full.edits", &error);
    setrlimit(RLIMIT_FSIZE, &roomy);

    assert_int_equal(status, SCARP_IO_FAILED);
    assert_contains(error.message, "full.edits");
    assert_true(scarp_terrain_has_unsaved_edits(terrain));
    assert_int_equal(scarp_terrain_load_edits(terrain, "full.edits", NULL), SCARP_OK);
    assert_near(height_at(terrain, 0, 0), 1, 0);
    scarp_terrain_destroy(terrain);
}

/// Raises two far places by a metre and saves, for ever, with a byte to `channel` after each save.
static void keep_saving(scarp_terrain *terrain, int channel) {
    do {
        scarp_terrain_edit(terrain, &(scarp_brush){.centre_m = {0, -999}, .radius_m = 60}, NULL);
        scarp_terrain_edit(terrain, &(scarp_brush){.centre_m = {0, 999}, .radius_m = 60}, NULL);
    } while (scarp_terrain_save_edits(terrain, "killed.edits", NULL) == SCARP_OK &&
             write(channel, "", 1) == 1);
    _exit(1);
}

static void a_kill_while_saving_leaves_a_whole_file_with_all_that_was_saved(void **state) {
    (void)state;
    scarp_terrain *terrain = flat_terrain();
    assert_int_equal(scarp_terrain_save_edits(terrain, "killed.edits", NULL), SCARP_OK);
    uint64_t seed = 2;
    for (int round = 0; round < 30; round++) {
        double saved_m = height_at(terrain, 0, 999);
        int channel[2];
        assert_int_equal(pipe(channel), 0);
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            keep_saving(terrain, channel[1]);
        }
        close(channel[1]);
        char byte;
        saved_m += round % 2 && read(channel[0], &byte, 1) == 1;
        nanosleep(&(struct timespec){.tv_nsec = (long)random_int(&seed, 0, 6000000)}, NULL);
        kill(child, SIGKILL);
        int status;
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        while (read(channel[0], &byte, 1) == 1) {
            saved_m++;
        }
        close(channel[0]);
        assert_int_equal(scarp_terrain_load_edits(terrain, "killed.edits", NULL), SCARP_OK);
        assert_near(height_at(terrain, 0, 999), saved_m + 0.5, 0.5);
        assert_near(height_at(terrain, 0, -999), height_at(terrain, 0, 999), 0);
    }
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_edits_come_back_exactly_and_replace_those_there),
        cmocka_unit_test(a_file_of_version_1_is_read_and_its_tiles_are_written_as_documented),
        cmocka_unit_test(a_file_of_version_3_is_read_as_documented),
        cmocka_unit_test(every_truncation_and_every_flipped_byte_is_refused_and_changes_nothing),
        cmocka_unit_test(edits_of_another_terrain_are_refused),
        cmocka_unit_test(pack_and_export_bake_edits_and_leave_the_source_alone),
        cmocka_unit_test(a_full_disk_leaves_the_earlier_file_and_the_edits_unsaved),
        cmocka_unit_test(a_kill_while_saving_leaves_a_whole_file_with_all_that_was_saved),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
