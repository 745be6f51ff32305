// Keyframes, and films through ffmpeg.
#define _POSIX_C_SOURCE 200809L
#include "app/common/scene/path.h"
#include "support/posix.h"
#include "support/terrain_files.h"
#include "system/folders.h"

#include <stdlib.h>
#include <string.h>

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

/// Level at 0 m, with a ridge of 300 m at x = 500 whose sides rise by 3 in 1.
static double ridge_m(double x_m) {
    return fmax(300 - 3 * fabs(x_m - 500), 0);
}

static void fill_ridge(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *height_m++ = (float)ridge_m(ldexp((double)x, level));
        }
    }
}

static table cleared(const char *keys, double fps) {
    scarp_source source = {.fill = fill_ridge, .cols = 2001, .rows = 9};
    scarp_terrain *terrain = scarp_terrain_create(&(scarp_terrain_desc){.base = &source}, NULL);
    table path = interpolated(keys, fps);
    assert_true(path_clear_ground(&path, "keys", fps, terrain, &(scarp_reporter){0}, NULL));
    scarp_terrain_destroy(terrain);
    return path;
}

static void a_path_is_eased_over_a_ridge_and_keeps_its_keyframes(void **state) {
    (void)state;
    table path = cleared(HEADER "0,0,20,4,0,0\n8,1000,20,4,0,0\n12,1500,20,4,0,0\n", 30);
    for (size_t row = 0; row < path.row_count; row++) {
        const double *cells = table_row(&path, row);
        assert_true(cells[PATH_Y] >= ridge_m(cells[PATH_X]) + 19.999 && cells[PATH_Y] < 321);
        if (row == 0 || row >= 240) {
            assert_near(cells[PATH_Y], 20, 1e-9);
        } else { // Following the ground would make this 12 at its foot, and 25 at its crest.
            assert_near(table_row(&path, row - 1)[PATH_Y] + table_row(&path, row + 1)[PATH_Y],
                        2 * cells[PATH_Y], 1);
        }
    }
    table_free(&path);
}

static void a_buried_keyframe_is_raised_but_not_the_shot_before_it(void **state) {
    (void)state;
    table path = cleared(HEADER "0,0,0.5,4,0,0\n2,90,0.5,4,0,0\n2,500,9,4,0,0\n3,500,9,4,0,0\n", 2);
    for (size_t row = 0; row < 7; row++) {
        assert_near(table_row(&path, row)[PATH_Y], row < 4 ? 0.5 : 301, row < 4 ? 0 : 0.8);
    }
    table_free(&path);
}

static void a_keyframe_is_appended_only_where_it_reads_back(void **state) {
    (void)state;
    // A 36 by 24 mm frame behind a lens of 12 mm spans 90 degrees.
    scarp_view view = {.camera = {{1, 2, 3}, .yaw_deg = 40, .pitch_deg = -5, .fov_deg = 90},
                       .width_px = 36,
                       .height_px = 24};
    assert_int_equal(path_append_keyframe("new.csv", &view, 7.5, NULL), 1);
    assert_int_equal(path_append_keyframe("new.csv", &view, 7.5, NULL), 2);
    char *text = read_bytes("new.csv", NULL);
    assert_contains(text, "\n4,1.000,2.000,3.000,40.0000,-5.0000,12.000,7.5000\n");
    free(text);
    write_text("own.csv", "# Mine\n" HEADER "7,0,0,0,0,0");
    assert_int_equal(path_append_keyframe("own.csv", &view, 7.5, NULL), 2);
    text = read_bytes("own.csv", NULL);
    assert_string_equal(text,
                        "# Mine\n" HEADER "7,0,0,0,0,0\n11,1.000,2.000,3.000,40.0000,-5.0000\n");
    free(text);

    const char other[] = "t,z,y,x,yaw,pitch\n0,0,0,0,0,0\n";
    write_text("own.csv", other);
    scarp_error error;
    assert_int_equal(path_append_keyframe("own.csv", &view, 7.5, &error), 0);
    assert_contains(error.message, "t,x,y,z,yaw,pitch");
    text = read_bytes("own.csv", NULL);
    assert_string_equal(text, other);
    free(text);
}

static void keyframes_change_the_lens_and_the_hour_and_an_empty_cell_holds(void **state) {
    (void)state;
    table path = interpolated("t,x,y,z,yaw,pitch,lens,hour\n0,0,0,0,0,0,,23\n"
                              "2,0,0,0,0,0,12,25\n4,0,0,0,0,0,,27\n",
                              1);
    scarp_view view = {.width_px = 36, .height_px = 24};
    scarp_look look = {0};
    path_set_lens_and_hour(&path, 3, NAN, &view, &look);
    assert_near(view.camera.fov_deg, 90, 0.01);
    assert_near(look.time_h, 2, 1e-9);
    look = (scarp_look){.utc_s = 1782048600};           // 2026-06-21T06:30-07:00
    path_set_lens_and_hour(&path, 1, -7, &view, &look); // Midnight at the end of that day.
    assert_near(look.utc_s, 1782111600, 1e-3);
    table_free(&path);
}

static void write_inputs(void) {
    float *heights_m = rough_grid(17, 17);
    write_floats("ground.r32", heights_m, 17, 17);
    free(heights_m);
    write_text("keys.csv", HEADER "0,80,1700,80,0,-90\n1,80,1600,80,20,-90\n");
}

static void half_an_orbit_shows_the_block_as_the_opposite_look_does(void **state) {
    (void)state;
    write_inputs();
    const char *block = "render ground.r32 --spacing 100 --size 32x24 --shading plain --block 50";
    run_result run = run_scarp("%s --look 90 --fly orbit --duration 2 --fps 1 -o turn.png", block);
    assert_status(run, 0);
    run = run_scarp("%s --look 270 --fly orbit --duration 0.1 --fps 1 -o west.png", block);
    assert_status(run, 0);
    const char *names[] = {"west_00000.png", "turn_00000.png", "turn_00001.png", "turn_00002.png"};
    size_t sizes[2];
    char *west = read_bytes(names[0], &sizes[0]);
    for (int i = 1; i < 4; i++) {
        char *frame = read_bytes(names[i], &sizes[1]);
        assert_int_equal(sizes[0] == sizes[1] && memcmp(west, frame, sizes[0]) == 0, i == 2);
        free(frame);
    }
    free(west);
}

static void a_film_has_every_frame_under_any_name(void **state) {
    (void)state;
    skip_on_windows(); // Wine has no ffmpeg.
    write_inputs();
    run_result run = run_scarp("render ground.r32 " FILM "--output='-pipe:1 $x.mp4'");
    assert_status(run, 0);
    assert_int_equal(system("ffmpeg -v error -i './-pipe:1 $x.mp4' -pix_fmt rgb24 frames.rgb"), 0);
    assert_int_equal(path_stamp("frames.rgb").size_bytes, 5 * 32 * 24 * 3);
}

static void a_film_is_h264_with_colour_tags(void **state) {
    (void)state;
    skip_on_windows(); // Wine has no ffmpeg.
    write_inputs();
    run_result run = run_scarp("render ground.r32 " FILM "-o a.mp4");
    assert_status(run, 0);
    assert_int_equal(system("ffprobe -v error -show_streams a.mp4 >streams.txt"), 0);
    char *text = read_bytes("streams.txt", NULL);
    const char *const facts[] = {"codec_name=h264",       "pix_fmt=yuv420p",
                                 "color_range=tv",        "color_space=bt709",
                                 "color_primaries=bt709", "color_transfer=iec61966-2-1"};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        assert_contains(text, facts[i]);
    }
    free(text);
}

static void a_buried_camera_is_raised_with_a_note_unless_that_is_off(void **state) {
    (void)state;
    write_inputs();
    write_text("keys.csv", HEADER "0,80,-500,80,0,-90\n");
    const char *const flags[] = {"", "--through-ground"};
    for (int way = 0; way < 2; way++) {
        run_result run =
            run_scarp("render ground.r32 " FILM "%s -o a.png --depth a.pfm", flags[way]);
        assert_status(run, 0);
        assert_int_equal(strstr(run.err, "under the ground, so it is raised") != NULL, way == 0);
        size_t size = 0;
        char *bytes = read_bytes("a_00000.pfm", &size);
        float depth_m = 0;
        memcpy(&depth_m, bytes + size - sizeof(float[12 * 32 - 16]), sizeof depth_m);
        assert_near(depth_m, way == 0 ? 1.7 : 0, 0.5);
        free(bytes);
    }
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

    skip_on_windows();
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
        cmocka_unit_test(a_path_is_eased_over_a_ridge_and_keeps_its_keyframes),
        cmocka_unit_test(a_buried_keyframe_is_raised_but_not_the_shot_before_it),
        cmocka_unit_test(a_keyframe_is_appended_only_where_it_reads_back),
        cmocka_unit_test(keyframes_change_the_lens_and_the_hour_and_an_empty_cell_holds),
        cmocka_unit_test(half_an_orbit_shows_the_block_as_the_opposite_look_does),
        cmocka_unit_test(a_film_has_every_frame_under_any_name),
        cmocka_unit_test(a_film_is_h264_with_colour_tags),
        cmocka_unit_test(a_buried_camera_is_raised_with_a_note_unless_that_is_off),
        cmocka_unit_test(frames_of_a_landscape_are_antialiased_over_time_unless_that_is_off),
        cmocka_unit_test(a_missing_or_failing_ffmpeg_leaves_the_earlier_film),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
