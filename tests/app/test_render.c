#define _POSIX_C_SOURCE 200809L
#include "app/common/gl/picture.h"
#include "support/posix.h"
#include "support/run.h"

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 33, WIDTH = 64, HEIGHT = 48 };

#define RENDER "render ground.r32 --spacing 10 --detail 0 --shading plain --size 64x48 "

/// A plateau 100 m high, with a pyramid on it if `peak_m` is not 0.
static void write_ground(float peak_m) {
    float heights_m[SIDE][SIDE];
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            heights_m[z][x] = 100 + peak_m * fmaxf(0, 1 - (float)(abs(x - 16) + abs(z - 16)) / 8);
        }
    }
    write_bytes("ground.r32", heights_m, sizeof heights_m);
}

static void read_depth(const char *path, float depth_m[HEIGHT][WIDTH]) {
    const char header[] = "Pf\n64 48\n-1.0\n";
    size_t size = 0;
    char *bytes = read_bytes(path, &size);
    assert_int_equal(size, strlen(header) + sizeof(float[HEIGHT][WIDTH]));
    assert_memory_equal(bytes, header, strlen(header));
    memcpy(depth_m, bytes + strlen(header), sizeof(float[HEIGHT][WIDTH]));
    free(bytes);
}

static void without_a_camera_the_whole_terrain_fills_the_frame(void **state) {
    (void)state;
    write_ground(60);
    run_result run = run_scarp(RENDER "-o a.png --depth a.pfm --exaggeration 2");
    assert_status(run, 0);
    float depth_m[HEIGHT][WIDTH];
    read_depth("a.pfm", depth_m);
    int ground_px = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            ground_px += depth_m[y][x] > 0;
            assert_true(depth_m[y][x] == 0 || (x > 0 && y > 0 && x < WIDTH - 1 && y < HEIGHT - 1));
        }
    }
    assert_true(ground_px > WIDTH * HEIGHT / 6);
}

static void a_path_gives_numbered_frames_from_its_cameras(void **state) {
    (void)state;
    write_ground(0);
    write_text("path.csv", "t,x,y,z,yaw,pitch\n0,160,130,160,0,-90\n1,160,175,160,0,-90\n");
    run_result run = run_scarp(RENDER "--path path.csv -o f.png --depth f.pfm --supersample 2");
    assert_status(run, 0);
    float depth_m[HEIGHT][WIDTH];
    read_depth("f_00000.pfm", depth_m);
    assert_near(depth_m[5][7], 30, 0.01);
    read_depth("f_00001.pfm", depth_m);
    assert_near(depth_m[5][7], 75, 0.01);
    int size[3];
    assert_true(stbi_info("f_00001.png", &size[0], &size[1], &size[2]));
    assert_int_equal(size[0], WIDTH);
    assert_int_equal(size[1], HEIGHT);
}

static int count_shades(const char *flags) {
    run_result run = run_scarp(RENDER "--camera 160,500,600,20,-45 -o a.png %s", flags);
    assert_status(run, 0);
    int size[3];
    uint8_t *grey = stbi_load("a.png", &size[0], &size[1], &size[2], 1);
    bool seen[256] = {0};
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        count += !seen[grey[i]];
        seen[grey[i]] = true;
    }
    stbi_image_free(grey);
    return count;
}

static void supersampling_blends_the_edge_of_the_ground_into_the_sky(void **state) {
    (void)state;
    write_ground(0);
    assert_true(count_shades("--supersample 4") > count_shades("") + 5);
}

static void an_old_driver_is_named_in_one_line(void **state) {
    (void)state;
    skip_on_windows(); // The variables are Mesa's.
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    run_result run = run_scarp("render -o a.png");
    unsetenv("MESA_GL_VERSION_OVERRIDE");
    assert_status(run, 1);
    assert_contains(run.err, "OpenGL 4.1 is needed");
    assert_contains(run.err, "3.3");
    assert_string_equal(strchr(run.err, '\n'), "\n");
}

static void a_value_that_could_be_misread_is_explained(void **state) {
    (void)state;
    write_ground(0);
    run_result run = run_scarp(RENDER "-o a.png --time 17.30 --spacing 2,5");
    assert_status(run, 0);
    assert_contains(run.err, "--time 17.30 is read as decimal hours, 17:18");
    assert_contains(run.err, "--spacing 2,5 is read as 2 m eastward by 5 m southward");
    run = run_scarp(RENDER "-o a.png --time 17:30 --spacing 2.5,5");
    assert_null(strstr(run.err, "is read as"));
}

static void a_picture_too_large_for_memory_is_refused(void **state) {
    (void)state;
    struct rlimit before;
    getrlimit(RLIMIT_DATA, &before);
    setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, before.rlim_max});
    scarp_error error;
    bool small_fits = picture_fits_memory(1920, 1080, NULL);
    bool large_fits = picture_fits_memory(16384, 16384, &error);
    setrlimit(RLIMIT_DATA, &before);
    assert_true(small_fits && !large_fits);
    assert_contains(error.message, "MiB is available");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_camera_the_whole_terrain_fills_the_frame),
        cmocka_unit_test(a_path_gives_numbered_frames_from_its_cameras),
        cmocka_unit_test(supersampling_blends_the_edge_of_the_ground_into_the_sky),
        cmocka_unit_test(an_old_driver_is_named_in_one_line),
        cmocka_unit_test(a_value_that_could_be_misread_is_explained),
        cmocka_unit_test(a_picture_too_large_for_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
