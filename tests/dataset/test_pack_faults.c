// Damaged packs, interrupted writers and troubled caches.
#define _XOPEN_SOURCE 700
#include "dataset/dataset_internal.h"
#include "dataset/import/formats.h"
#include "support/posix.h"
#include "support/terrain_files.h"

#include <SDL_timer.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utime.h>

enum { COLS = 3100, ROWS = 130 };

static const scarp_dataset_desc PLAIN = {0};
static const char *const SOURCE = "hills.r32";

static scarp_dataset_desc write_source(int64_t cols, int64_t rows) {
    float *heights_m = rough_grid(cols, rows);
    scarp_dataset_desc desc = write_floats(SOURCE, heights_m, cols, rows);
    free(heights_m);
    desc.paths = &SOURCE;
    desc.path_count = 1;
    return desc;
}

static int count_files(const char *folder) {
    DIR *entries = opendir(folder);
    int count = -2;
    while (entries && readdir(entries)) {
        count++;
    }
    if (entries) {
        closedir(entries);
    }
    return count;
}

/// Returns whether anything was said against the pack. If not, all that it gives must be right.
static bool complains_or_is_right(const char *path, const scarp_dataset *whole) {
    listener heard;
    scarp_error error;
    scarp_dataset *dataset = scarp_dataset_open(
        &(scarp_dataset_desc){&path, 1, .reporter = listen_with(&heard)}, &error);
    if (!dataset) {
        assert_contains(error.message, path);
        return true;
    }
    const scarp_source *right = scarp_dataset_heights(whole);
    const scarp_source *got = scarp_dataset_heights(dataset);
    double height_m = 0;
    if (scarp_dataset_sample(dataset, (scarp_vec2){1290, 10}, &height_m, NULL) == SCARP_OK) {
        assert_near(height_m, rough_height_m(129, 1), 0);
    }
    for (int level = 0; level < 9; level++) {
        scarp_box extent = scarp_source_extent(right, level);
        float *right_m = read_level(right, level);
        float *got_m = read_level(got, level);
        if (heard.note_count == 0) {
            assert_memory_equal(got_m, right_m, 4 * (size_t)(extent.max.x * extent.max.z));
        }
        free(right_m);
        free(got_m);
    }
    scarp_dataset_close(dataset);
    return heard.note_count > 0;
}

static void every_cut_and_every_flipped_byte_is_noticed(void **state) {
    (void)state;
    scarp_dataset_desc desc = write_source(130, 2);
    pack_terrain(SOURCE, desc, "small.scarp", 0);
    scarp_dataset *whole = open_terrain(SOURCE, desc, NULL);
    size_t size = 0;
    char *bytes = read_bytes("small.scarp", &size);
    assert_false(complains_or_is_right("small.scarp", whole));
    int file = open("small.scarp", O_WRONLY);
    for (size_t at = size; at-- > 0;) {
        assert_int_equal(
            descriptor_write_at(file, (int64_t)at, &(char){(char)(bytes[at] ^ 1 << at % 8)}, 1), 1);
        assert_true(complains_or_is_right("small.scarp", whole));
        assert_int_equal(descriptor_write_at(file, (int64_t)at, &bytes[at], 1), 1);
    }
    for (size_t at = size; at-- > 0;) {
        assert_int_equal(ftruncate(file, (off_t)at), 0);
        assert_refused("small.scarp", PLAIN, at ? "cut short" : "empty");
    }
    close(file);
    free(bytes);
    scarp_dataset_close(whole);
}

static void a_pack_cut_in_flight_loses_detail_with_one_warning(void **state) {
    (void)state;
    listener heard;
    pack_terrain(SOURCE, write_source(COLS, ROWS), "flight.scarp", 0);
    scarp_dataset *dataset = open_terrain("flight.scarp", PLAIN, &heard);
    const scarp_source *source = scarp_dataset_heights(dataset);
    assert_near(texel_at(source, 0, 5, 5), rough_height_m(5, 5), 0);
    assert_int_equal(truncate("flight.scarp", 0), 0);
    float *heights_m = read_level(source, 0);
    for (int i = 0; i < COLS * ROWS; i++) {
        // What is left has every 32nd sample.
        bool kept = i % COLS < 128 ? i / COLS < 128 : i % COLS % 32 + i / COLS % 32 == 0;
        assert_near(heights_m[i], rough_height_m(i % COLS, i / COLS), kept ? 0 : 250);
    }
    assert_int_equal(heard.note_count, 1);
    assert_contains(heard.notes, "flight.scarp: warning");
    assert_int_equal(scarp_dataset_export(dataset, &(scarp_save_desc){.path = "wrong.r32"}, NULL),
                     SCARP_BAD_INPUT);
    assert_false(path_exists("wrong.r32"));
    free(heights_m);
    scarp_dataset_close(dataset);
}

/// The descriptor by which this process has a file open.
static int descriptor_of(const char *path) {
    struct stat wanted;
    assert_int_equal(stat(path, &wanted), 0);
    int descriptor = 0;
    for (struct stat each; fstat(descriptor, &each) != 0 || each.st_ino != wanted.st_ino ||
                           each.st_dev != wanted.st_dev;) {
        assert_true(++descriptor < 1024);
    }
    return descriptor;
}

static void a_read_that_failed_is_tried_again(void **state) {
    (void)state;
    skip_on_windows(); // A folder cannot be opened as a file.
    listener heard;
    pack_terrain(SOURCE, write_source(COLS, ROWS), "share.scarp", 0);
    scarp_dataset *dataset = open_terrain("share.scarp", PLAIN, &heard);
    const scarp_source *source = scarp_dataset_heights(dataset);
    int descriptor = descriptor_of("share.scarp");
    int working = dup(descriptor);
    int folder = open(".", O_RDONLY); // Reading it fails, as a share that is away does.
    dup2(folder, descriptor);
    assert_true(texel_at(source, 0, 2001, 77) != rough_height_m(2001, 77));
    assert_contains(heard.notes, "cannot be read at the moment");
    assert_int_equal(scarp_dataset_sample(dataset, (scarp_vec2){9000, 10}, &(double){0}, NULL),
                     SCARP_IO_FAILED);
    dup2(working, descriptor);
    uint64_t revision = 0;
    scarp_area area_m;
    for (int wait = 0; !source->changed_areas(source->user, &revision, &area_m, 1); wait++) {
        assert_true(wait < 2000);
        SDL_Delay(10);
    }
    assert_true(area_m.min.x < 20010 && area_m.max.x > 20010);
    assert_near(texel_at(source, 0, 2001, 77), rough_height_m(2001, 77), 0);
    assert_false(source->changed_areas(source->user, &revision, &area_m, 1));
    close(folder);
    close(working);
    scarp_dataset_close(dataset);
}

static void a_pack_overwritten_while_open_is_not_mixed_with_the_new_one(void **state) {
    (void)state;
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    pack_terrain(SOURCE, desc, "open.scarp", 0);
    desc.height_offset_m = 5000;
    pack_terrain(SOURCE, desc, "other.scarp", 0);
    listener heard;
    scarp_dataset *dataset = open_terrain("open.scarp", PLAIN, &heard);
    size_t size = 0;
    char *bytes = read_bytes("other.scarp", &size);
    write_bytes("open.scarp", bytes, size);
    free(bytes);
    scarp_error error;
    assert_near(texel_at(scarp_dataset_heights(dataset), 0, 2048, 64), rough_height_m(2048, 64), 0);
    assert_contains(heard.notes, "overwritten while it was open");
    assert_int_equal(scarp_dataset_sample(dataset, (scarp_vec2){9000, 10}, &(double){0}, &error),
                     SCARP_BAD_INPUT);
    assert_contains(error.message, "overwritten");
    scarp_dataset_close(dataset);
}

static void assert_only_the_earlier_pack(const char *folder, const char *path) {
    char *text = read_bytes(path, NULL);
    assert_string_equal(text, PACK_MAGIC "earlier");
    free(text);
#ifdef __linux__
    assert_int_equal(count_files(folder), 1);
#else
    (void)folder;
#endif
}

static bool die_at(void *user, const char *task, double share) {
    (void)task;
    return share < *(double *)user || raise(SIGKILL) == 0;
}

static bool stop_at_once(void *user, const char *task, double share) {
    (void)user, (void)task, (void)share;
    return false;
}

static void a_kill_a_stop_or_a_full_disk_leaves_only_the_earlier_file(void **state) {
    (void)state;
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    scarp_save_desc save = {.path = "out/hills.scarp"};
    assert_int_equal(mkdir("out", 0700), 0);
    write_text(save.path, PACK_MAGIC "earlier");
    for (int quarter = 1; quarter <= 4; quarter++) {
        pid_t child = fork();
        if (child == 0) {
            save.reporter = (scarp_reporter){.progress = die_at, .user = &(double){quarter / 4.0}};
            _exit((int)scarp_pack_files(&desc, &save, NULL));
        }
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status));
        assert_only_the_earlier_pack("out", save.path);
    }
    save.reporter.progress = stop_at_once;
    assert_int_equal(scarp_pack_files(&desc, &save, NULL), SCARP_CANCELLED);
    assert_only_the_earlier_pack("out", save.path);

    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, limit.rlim_max});
    run_result pack = run_scarp("pack hills.r32 --raw-size 3100x130 -o out/hills.scarp");
    run_result png = run_scarp("export hills.r32 --raw-size 3100x130 -o out/hills.png");
    run_result tiff = run_scarp("export hills.r32 --raw-size 3100x130 -o out/hills.tif");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_status(pack, 1);
    assert_status(png, 1);
    assert_status(tiff, 1);
    assert_contains(pack.err, "out/hills.scarp: cannot write: File too large");
    assert_only_the_earlier_pack("out", save.path);
}

/// Opens the source as if it were too large for memory. False unless it has the right heights.
static bool open_through_cache(scarp_dataset_desc desc, listener *heard) {
    desc.reporter = listen_with(heard);
    scarp_dataset *dataset = dataset_open(&desc, 1000, NULL);
    int64_t x = desc.raw_cols - 1;
    bool right = dataset && dataset->pack &&
                 texel_at(scarp_dataset_heights(dataset), 0, x, 77) == rough_height_m(x, 77);
    scarp_dataset_close(dataset);
    return right;
}

static void use_cache(const char *name) {
    char here[PATH_LIMIT];
    char path[2 * PATH_LIMIT];
    assert_true(path_resolve(".", here));
    snprintf(path, sizeof path, "%s/%s", here, name);
    setenv("XDG_CACHE_HOME", path, 1);
}

static void a_large_source_is_packed_once_and_again_when_it_changes(void **state) {
    (void)state;
    listener heard;
    use_cache("once");
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    const char *said[] = {"packing it once", "", "packing it once", "packing it once"};
    for (int round = 0; round < 4; round++) {
        path_list packs = {0};
        if (round == 2) {
            assert_int_equal(rename(SOURCE, "older.r32"), 0);
            write_source(COLS, ROWS);
        } else if (round == 3) {
            path_list_add_folder(&packs, "once", "scarp", NULL);
            assert_int_equal(truncate(packs.paths[0], 9000), 0);
            path_list_free(&packs);
        }
        assert_true(open_through_cache(desc, &heard));
        assert_contains(heard.notes, said[round]);
        assert_int_equal(heard.note_count, round != 1);
        assert_int_equal(count_files("once/scarp"), 1);
    }
}

/// Flips the bits of the tiles of the only pack in a cache. With `unseen`, its times stay.
static void damage_cache(const char *folder, bool unseen) {
    path_list packs = {0};
    struct stat before;
    size_t size = 0;
    path_list_add_folder(&packs, folder, "scarp", NULL);
    assert_int_equal(packs.count, 1);
    assert_int_equal(stat(packs.paths[0], &before), 0);
    char *bytes = read_bytes(packs.paths[0], &size);
    for (size_t at = size / 4; at < size; at += 50) {
        bytes[at] ^= 1;
    }
    write_bytes(packs.paths[0], bytes, size);
    if (unseen) {
        utime(packs.paths[0], &(struct utimbuf){.modtime = before.st_mtime});
    }
    free(bytes);
    path_list_free(&packs);
}

static void a_damaged_pack_in_the_cache_is_made_again(void **state) {
    (void)state;
    listener heard;
    use_cache("damaged");
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    assert_true(open_through_cache(desc, &heard));
    damage_cache("damaged", false);
    assert_true(open_through_cache(desc, &heard));
    damage_cache("damaged", true);
    assert_false(open_through_cache(desc, &heard));
    assert_contains(heard.notes, "the next run makes anew");
    assert_true(open_through_cache(desc, &heard));
}

static void the_cache_evicts_the_least_recently_used_beyond_its_limit(void **state) {
    (void)state;
    skip_on_windows(); // The files would not be sparse.
    listener heard;
    use_cache("small");
    const char *const packs[] = {"small/scarp/a.scarp", "small/scarp/b.scarp",
                                 "small/scarp/c.scarp"};
    const time_t used_s[] = {2000, 1000, 3000};
    make_folders(packs[0]);
    for (int i = 0; i < 3; i++) {
        write_text(packs[i], "");
        assert_int_equal(truncate(packs[i], (off_t)(INT64_C(6) << 30)), 0);
        utime(packs[i], &(struct utimbuf){.actime = used_s[i]});
    }
    assert_true(open_through_cache(write_source(COLS, ROWS), &heard));
    assert_true(path_exists(packs[0]) && !path_exists(packs[1]) && path_exists(packs[2]));
    assert_int_equal(count_files("small/scarp"), 3);
}

/// A limit on the size of files stands for the full disk, until the cache is given up.
static void lift_limit(void *limit, const char *line) {
    if (strstr(line, "for this run only")) {
        setrlimit(RLIMIT_FSIZE, limit);
    }
}

static void a_full_cache_disk_falls_back_on_the_temporary_folder(void **state) {
    (void)state;
    use_cache("full");
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    desc.reporter = (scarp_reporter){.note = lift_limit, .user = &limit};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, limit.rlim_max});
    scarp_dataset *dataset = dataset_open(&desc, 1000, NULL);
    setrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_DFL);
    assert_non_null(dataset);
    assert_near(sample_at(dataset, 3000, 77), rough_height_m(3000, 77), 0);
    assert_int_equal(count_files("full/scarp"), 0);
    scarp_dataset_close(dataset);
}

static void two_programs_can_fill_one_cache_at_once(void **state) {
    (void)state;
    listener heard;
    use_cache("shared");
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    pid_t child = fork();
    bool right = open_through_cache(desc, &heard);
    if (child == 0) {
        _exit(!right);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_true(right && status == 0);
    assert_int_equal(count_files("shared/scarp"), 1);
    assert_true(open_through_cache(desc, &heard) && heard.note_count == 0);
}

static void a_read_only_cache_costs_only_a_warning(void **state) {
    (void)state;
    listener heard;
    // Permissions do not bind root, but a file in the folder's place does.
    if (geteuid() == 0) {
        write_text("locked", "");
    } else {
        assert_int_equal(mkdir("locked", 0500), 0);
    }
    use_cache("locked");
    assert_true(open_through_cache(write_source(COLS, ROWS), &heard));
    assert_contains(heard.notes, "the cache cannot be written");
}

static void a_raster_that_only_reads_by_rows_packs_through_a_scratch_file(void **state) {
    (void)state;
    scarp_dataset_desc desc = write_source(COLS, ROWS);
    desc.flip_rows = true;
    raster grid;
    float height_m = 0;
    assert_int_equal(raster_open(&grid, SOURCE, &desc, RASTER_HEIGHTS, NULL), SCARP_OK);
    grid.by_rows = true;
    assert_int_equal(spool_raster(&grid, NULL), SCARP_OK);
    assert_int_equal(truncate(SOURCE, 0), 0);
    raster_read_heights(&grid, (scarp_box){{3000, 1}, {3001, 2}}, &height_m, 1, NULL);
    assert_near(height_m, rough_height_m(3000, ROWS - 2), 0);
    raster_close(&grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_and_every_flipped_byte_is_noticed),
        cmocka_unit_test(a_pack_cut_in_flight_loses_detail_with_one_warning),
        cmocka_unit_test(a_read_that_failed_is_tried_again),
        cmocka_unit_test(a_kill_a_stop_or_a_full_disk_leaves_only_the_earlier_file),
        cmocka_unit_test(a_large_source_is_packed_once_and_again_when_it_changes),
        cmocka_unit_test(a_pack_overwritten_while_open_is_not_mixed_with_the_new_one),
        cmocka_unit_test(a_damaged_pack_in_the_cache_is_made_again),
        cmocka_unit_test(the_cache_evicts_the_least_recently_used_beyond_its_limit),
        cmocka_unit_test(a_full_cache_disk_falls_back_on_the_temporary_folder),
        cmocka_unit_test(two_programs_can_fill_one_cache_at_once),
        cmocka_unit_test(a_read_only_cache_costs_only_a_warning),
        cmocka_unit_test(a_raster_that_only_reads_by_rows_packs_through_a_scratch_file),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
