// Keyframes, and films through ffmpeg.
#define _POSIX_C_SOURCE 200809L
#include "app/common/scene/path.h"
#include "support/terrain_files.h"
#include "system/folders.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define HEADER "t,x,y,z,yaw,pitch\n"
#define FILM "--spacing 10 --detail 0 --shading plain --size 32x24 --path keys.csv --fps 4 "

static table interpolated(const char *keys, double fps) {
    table path;
    assert_true(table_parse(&path, "keys", keys, strlen(keys), PATH_COLUMNS, NULL));
    assert_true(path_interpolate(&path, "keys", fps, NULL));
    return path;
}

static void frames_pass_smoothly_through_keyframes_and_never_overshoot(void **state) {
    (void)state;
    table path = interpolated(HEADER "2,0,50,0,350,0\n3,10,20,0,10,-90\n6,100,20,0,-40,-90\n", 100);
    assert_int_equal(path.row_count, 401);
    assert_near(table_row(&path, 100)[PATH_X], 10, 1e-9);
    assert_near(table_row(&path, 400)[PATH_X], 100, 1e-9);
    for (size_t row = 1; row < 400; row++) {
        const double *cells = table_row(&path, row);
        assert_true(cells[PATH_Y] >= 20 && cells[PATH_PITCH] >= -90);
        assert_near(remainder(cells[PATH_YAW], 360), -15, 25.001);
        // A corner at the keyframe would make this 0.2.
        assert_near(table_row(&path, row - 1)[PATH_X] + table_row(&path, row + 1)[PATH_X],
                    2 * cells[PATH_X], 0.01);
    }
    table_free(&path);
}

static void two_keyframes_at_one_time_make_a_cut(void **state) {
    (void)state;
    table path = interpolated(HEADER "0,0,0,0,0,0\n1,4,0,0,0,0\n1,90,0,0,0,0\n2,80,0,0,0,0\n", 2);
    const double expected_m[] = {0, 2, 90, 85, 80};
    assert_int_equal(path.row_count, 5);
    for (size_t row = 0; row < 5; row++) {
        assert_near(table_row(&path, row)[PATH_X], expected_m[row], 1e-9);
    }
    table_free(&path);
}

static void a_keyframe_is_appended_only_where_it_reads_back(void **state) {
    (void)state;
    scarp_camera camera = {{1, 2, 3}, .yaw_deg = 40, .pitch_deg = -5};
    assert_int_equal(path_append_keyframe("new.csv", &camera, NULL), 1);
    assert_int_equal(path_append_keyframe("new.csv", &camera, NULL), 2);
    write_text("own.csv", "# Mine\n" HEADER "7,0,0,0,0,0");
    assert_int_equal(path_append_keyframe("own.csv", &camera, NULL), 2);
    char *text = read_bytes("own.csv", NULL);
    assert_string_equal(text,
                        "# Mine\n" HEADER "7,0,0,0,0,0\n11,1.000,2.000,3.000,40.0000,-5.0000\n");
    free(text);

    const char other[] = "t,z,y,x,yaw,pitch\n0,0,0,0,0,0\n";
    write_text("own.csv", other);
    scarp_error error;
    assert_int_equal(path_append_keyframe("own.csv", &camera, &error), 0);
    assert_contains(error.message, "t,x,y,z,yaw,pitch");
    text = read_bytes("own.csv", NULL);
    assert_string_equal(text, other);
    free(text);
}

static void write_inputs(void) {
    float *heights_m = rough_grid(17, 17);
    write_floats("ground.r32", heights_m, 17, 17);
    free(heights_m);
    write_text("keys.csv", HEADER "0,80,1700,80,0,-90\n1,80,1600,80,20,-90\n");
}

static void a_film_has_every_frame_under_any_name(void **state) {
    (void)state;
    write_inputs();
    run_result run = run_scarp("render ground.r32 " FILM "--output='-pipe:1 $x.mp4'");
    assert_status(run, 0);
    assert_int_equal(system("ffmpeg -v error -i './-pipe:1 $x.mp4' -pix_fmt rgb24 frames.rgb"), 0);
    assert_int_equal(path_stamp("frames.rgb").size_bytes, 5 * 32 * 24 * 3);
}

static void frames_of_a_landscape_are_antialiased_over_time_unless_that_is_off(void **state) {
    (void)state;
    write_text("pan.csv", HEADER "0,0,3000,0,0,-30\n1,0,3000,0,0.5,-30\n");
    const char *const names[] = {"auto", "on", "off"};
    for (int i = 0; i < 3; i++) {
        run_result run =
            run_scarp("render --quality low --size 48x32 --path pan.csv --taa %s -o %s.png",
                      names[i], names[i]);
        assert_status(run, 0);
    }
    assert_int_equal(system("cmp -s on_00001.png auto_00001.png"
                            " && test -s off_00001.png && ! cmp -s on_00001.png off_00001.png"),
                     0);
}

static run_result run_with_only_this_folder_on_the_path(const char *terrain) {
    const char *path = getenv("PATH");
    char *before = strdup(path ? path : "");
    setenv("PATH", ".", 1);
    run_result run = run_scarp("render %s " FILM "-o kept.mp4", terrain);
    setenv("PATH", before, 1);
    free(before);
    return run;
}

static void a_missing_or_failing_ffmpeg_leaves_the_earlier_film(void **state) {
    (void)state;
    write_inputs();
    write_text("kept.mp4", "precious");
    run_result run = run_with_only_this_folder_on_the_path("never_opened.r32");
    assert_status(run, 1);
    assert_contains(run.err, "needs ffmpeg");

    write_text("ffmpeg", "#!/bin/sh\necho half a film\nexit 1\n");
    chmod("ffmpeg", 0700);
    run = run_with_only_this_folder_on_the_path("ground.r32");
    assert_status(run, 1);
    assert_contains(run.err, "ffmpeg stopped");
    assert_int_equal(path_stamp("kept.mp4").size_bytes, strlen("precious"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_pass_smoothly_through_keyframes_and_never_overshoot),
        cmocka_unit_test(two_keyframes_at_one_time_make_a_cut),
        cmocka_unit_test(a_keyframe_is_appended_only_where_it_reads_back),
        cmocka_unit_test(a_film_has_every_frame_under_any_name),
        cmocka_unit_test(frames_of_a_landscape_are_antialiased_over_time_unless_that_is_off),
        cmocka_unit_test(a_missing_or_failing_ffmpeg_leaves_the_earlier_film),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
