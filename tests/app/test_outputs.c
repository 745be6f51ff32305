// No command may lose a file: not an input, not another output, and not an earlier result.
#define _XOPEN_SOURCE 700
#include "support/posix.h"
#include "support/run.h"

#include "app/common/io/output.h"
#include "system/folders.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 33 };

#define SMALL " --spacing 10 --detail 0 --shading plain --size 64x48 "

static void write_ground(const char *path) {
    float heights_m[SIDE * SIDE];
    uint64_t seed = 1;
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = (float)random_real(&seed, 100, 130);
    }
    write_bytes(path, heights_m, sizeof heights_m);
}

static void assert_file_holds(const char *path, const char *text) {
    char *content = read_bytes(path, NULL);
    assert_string_equal(content, text);
    free(content);
}

static int set_up(void **state) {
    if (scratch_enter(state) != 0 || mkdir("tiles", 0700) != 0) {
        return -1;
    }
    write_ground("ground.r32");
    write_ground("other.bil");
    write_text("path.csv", "t,x,y,z,yaw,pitch\n0,160,230,160,0,-90\n1,160,275,160,0,-90\n");
    write_text("walk.csv", "t,forward,strafe,yaw,pitch,run,jump\n0,1,0,0,0,0,0\n2,0,0,0,0,0,0\n");
    return 0;
}

static void an_output_that_is_an_input_or_another_output_is_refused(void **state) {
    (void)state;
    write_text("kept", "");
    assert_int_equal(symlink("kept", "link"), 0);
    const struct {
        const char *kept, *line, *message;
    } cases[] = {
        {"tiles/N10E010.hgt", "render tiles -o a.png --depth tiles/N10E010.hgt", "an input"},
        {"other.hdr", "render other.bil -o a.png --depth other.hdr", "an input"},
        {"tiles/N10E010.hgt", "pack -o tiles/*.hgt ground.r32", "not a pack"},
        {"t_0_0.r32", "export -o t_0_0.r32 t_0_1.r32 t_1_0.r32", "named like one of the tiles"},
        {"f_00001.png", "render f_00001.png --path path.csv -o f.png", "an input"},
        {"kept", "export ground.r32 --edits kept -o link", "an input"},
        {"kept", "bench fly ground.r32 --imagery kept --perfetto tiles/../kept", "an input"},
        {"a.png", "render ground.r32 -o a.png --depth ./a.png", "two outputs"},
        {"kept", "bench kernels --csv kept --html link", "two outputs"},
        {"kept", "--record new.csv --trace tiles/../new.csv", "two outputs"},
        {"kept", "--edits new.edits --trace new.edits", "an input"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text(cases[i].kept, "precious");
        run_result run = run_scarp("%s", cases[i].line);
        assert_status(run, 2);
        assert_contains(run.err, cases[i].message);
        assert_file_holds(cases[i].kept, "precious");
    }
}

static void a_full_disk_leaves_the_earlier_file_whole(void **state) {
    (void)state;
    const char *lines[] = {
        "render ground.r32" SMALL "-o kept",
        "render ground.r32" SMALL "-o /dev/null --depth kept",
        "bench fly ground.r32" SMALL "--path path.csv --html kept >/dev/null",
        "view ground.r32" SMALL "--headless --replay walk.csv --trace kept",
    };
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        write_text("kept", "precious");
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, before.rlim_max});
        run_result run = run_scarp("%s", lines[i]);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_status(run, 1);
        assert_contains(run.err, "kept: cannot write: File too large");
        assert_file_holds("kept", "precious");
        assert_false(path_exists("kept.0.part"));
    }
}

static void with_standard_error_closed_no_message_lands_in_a_file(void **state) {
    (void)state;
    run_result run = run_scarp("export ground.r32 -o a.r32");
    assert_contains(run.err, "--spacing");
    run = run_scarp("export ground.r32 -o b.r32 2>&-");
    assert_status(run, 0);
    size_t size = 0;
    char *exported = read_bytes("b.r32", &size);
    char *ground = read_bytes("ground.r32", NULL);
    assert_int_equal(size, sizeof(float[SIDE * SIDE]));
    assert_memory_equal(exported, ground, size);
    free(exported);
    free(ground);
}

static void standard_output_may_be_named_as_the_file(void **state) {
    (void)state;
    skip_on_windows(); // It has no name there.
    run_result run = run_scarp("render ground.r32" SMALL "-o /dev/stdout");
    assert_status(run, 0);
    assert_memory_equal(run.out, "\x89PNG", 4);
}

static void a_log_is_on_disk_line_by_line_and_replaces_a_file_only_at_the_end(void **state) {
    (void)state;
    output log;
    assert_true(output_open_log(&log, "log.csv", NULL));
    fputs("first\n", log.file);
    assert_true(output_check(&log));
    assert_file_holds("log.csv", "first\n");
    assert_true(output_close(&log, NULL));

    assert_true(output_open_log(&log, "log.csv", NULL));
    fputs("second\n", log.file);
    assert_true(output_check(&log));
    assert_file_holds("log.csv", "first\n");
    assert_file_holds("log.csv.0.part", "second\n");
    assert_true(output_close(&log, NULL));
    assert_file_holds("log.csv", "second\n");
    assert_false(path_exists("log.csv.0.part"));
}

static void a_broken_pipe_is_an_error_that_lets_the_viewer_finish_its_files(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_text("long.csv", "t,forward,strafe,yaw,pitch,run,jump\n0,0,0,0,0,0,0\n99,0,0,0,0,0,0\n");
    write_text("again.csv", "precious");
    run_result run = run_scarp("view ground.r32" SMALL "--headless --replay long.csv --trace pipe "
                               "--record again.csv & head -n 1 pipe >/dev/null; wait $!");
    assert_status(run, 1);
    assert_contains(run.err, "pipe: cannot write: Broken pipe");
    char *recording = read_bytes("again.csv", NULL);
    assert_contains(recording, "t,forward");
    free(recording);
}

static void a_latin_1_name_is_valid_utf8_in_json_and_html(void **state) {
    (void)state;
    skip_on_windows(); // Names are Unicode there.
    write_ground("Z\xfcrich.r32");
    run_result run =
        run_scarp("bench fly Z\xfcrich.r32" SMALL "--path path.csv --json --html a.html");
    assert_status(run, 0);
    char *page = read_bytes("a.html", NULL);
    assert_contains(run.out, "Zürich.r32");
    assert_contains(page, "Zürich.r32");
    assert_true(!strchr(run.out, '\xfc') && !strchr(page, '\xfc'));
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_that_is_an_input_or_another_output_is_refused),
        cmocka_unit_test(a_full_disk_leaves_the_earlier_file_whole),
        cmocka_unit_test(with_standard_error_closed_no_message_lands_in_a_file),
        cmocka_unit_test(standard_output_may_be_named_as_the_file),
        cmocka_unit_test(a_log_is_on_disk_line_by_line_and_replaces_a_file_only_at_the_end),
        cmocka_unit_test(a_broken_pipe_is_an_error_that_lets_the_viewer_finish_its_files),
        cmocka_unit_test(a_latin_1_name_is_valid_utf8_in_json_and_html),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
