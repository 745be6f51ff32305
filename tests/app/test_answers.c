// `horizon`, layers, panoramas, regions and prints, on a plain that a wall crosses from west to
// east.
#include "base/angles.h"
#include "support/terrain_files.h"
#include "system/folders.h"

#include <cJSON.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 101 };

/// A degree at 60.1 north on WGS 84.
static const double NORTHWARD_M = 111414, EASTWARD_M = 55631;

#define SOUTH_OF_THE_WALL "--lat-lon 60.08,10.1 "

static int set_up(void **state) {
    scratch_enter(state);
    write_wall();
    write_text("walk.gpx",
               "<gpx version='1.1'><wpt lat='60.15' lon='10.1'><name>Behind</name></wpt>"
               "<wpt lat='60.1' lon='10.1'><name>On \"top\"</name></wpt><trk><trkseg>"
               "<trkpt lat='60.04' lon='10.02'/><trkpt lat='60.04' lon='10.18'/>"
               "</trkseg></trk></gpx>");
    return 0;
}

static double number_in(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static const char *text_in(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
}

static cJSON *horizon_of(const char *flags) {
    run_result run = run_scarp("horizon wall.asc %s --json >out.json", flags);
    assert_status(run, 0);
    assert_contains(run.err, "the data ends before the horizon does");
    return read_json("out.json");
}

static void a_horizon_has_the_wall_the_names_in_sight_and_the_end_of_the_data(void **state) {
    (void)state;
    cJSON *all = horizon_of(SOUTH_OF_THE_WALL "--eye 10 --track walk.gpx");
    const cJSON *north = cJSON_GetArrayItem(cJSON_GetObjectItem(all, "horizon"), 0);
    const cJSON *south = cJSON_GetArrayItem(cJSON_GetObjectItem(all, "horizon"), 720);
    double wall_deg = atan((290 - 0.33) / (0.02 * NORTHWARD_M)) / RADIANS_PER_DEGREE;
    assert_near(number_in(north, "elevation_deg"), wall_deg, 0.005);
    assert_near(number_in(north, "distance_m"), 0.02 * NORTHWARD_M, 2);
    assert_null(cJSON_GetObjectItem(north, "data_ends_m"));
    assert_near(number_in(south, "azimuth_deg"), 180, 0);
    assert_near(number_in(south, "data_ends_m"), 0.08 * NORTHWARD_M, 230);
    const cJSON *peaks = cJSON_GetObjectItem(all, "peaks");
    assert_int_equal(cJSON_GetArraySize(peaks), 1);
    assert_string_equal(text_in(peaks->child, "name"), "On \"top\"");
    assert_near(number_in(peaks->child, "elevation_deg"), wall_deg, 0.005);
    cJSON_Delete(all);
}

/// At midwinter the sun stands 6.4 degrees high at noon, which is at 11:18 UTC.
static void the_sun_is_timed_by_the_clock_that_was_given(void **state) {
    (void)state;
    cJSON *all = horizon_of(SOUTH_OF_THE_WALL "--when 2026-12-21T23:00-03:30");
    const cJSON *lit = cJSON_GetObjectItem(all, "sunlit");
    assert_int_equal(cJSON_GetArraySize(lit), 1);
    assert_contains(text_in(lit->child, "from"), "2026-12-21T05:0");
    assert_contains(text_in(lit->child, "to"), "2026-12-21T10:3");
    assert_string_equal(text_in(lit->child, "to") + 19, "-03:30");
    assert_true(cJSON_GetArraySize(cJSON_GetObjectItem(all, "moonlit")) > 0);
    cJSON_Delete(all);
    run_result run = run_scarp("horizon wall.asc --lat-lon 60.11,10.1 --when 2026-12-21T12:00Z");
    assert_contains(run.out, "sun   never over the skyline");
}

static double layer_at(const char *flags, int col, int row) {
    run_result run = run_scarp("export wall.asc --layer %s -o layer.tif", flags);
    assert_status(run, 0);
    scarp_dataset *layer = open_terrain("layer.tif", (scarp_dataset_desc){.height_scale = 1}, NULL);
    double value = sample_at(layer, col, row);
    scarp_dataset_close(layer);
    return value;
}

static void layers_are_written_on_the_grid_of_the_data(void **state) {
    (void)state;
#ifndef SCARP_GDAL_LIBRARY
    skip();
#endif
    double flank_deg = atan(300 / (0.004 * NORTHWARD_M)) / RADIANS_PER_DEGREE;
    assert_near(layer_at("slope", 30, 51), flank_deg, 0.01);
    assert_near(layer_at("slope --crop 500,10918,5000,5000", 0, 0), flank_deg, 0.01);
    assert_near(layer_at("aspect", 30, 51), 180, 0.01);
    assert_true(isnan(layer_at("aspect", 30, 60)));
    assert_near(layer_at("hillshade", 30, 60), 1 + 254 * sqrt(0.5), 0.5);
    double flank = flank_deg * RADIANS_PER_DEGREE;
    assert_near(layer_at("hillshade", 30, 51),
                1 + 254 * (sqrt(0.5) * cos(flank) - 0.5 * sin(flank)), 1);
    assert_near(layer_at("viewshed " SOUTH_OF_THE_WALL, 20, 50), 1, 0);
    assert_near(layer_at("viewshed " SOUTH_OF_THE_WALL, 20, 49), 0, 0);
    assert_near(layer_at("sun-hours --when 2026-12-21T12:00Z", 50, 45), 0, 0);
    assert_near(layer_at("sun-hours --when 2026-12-21T12:00Z", 50, 80), 5.5, 0.2);
}

static void a_region_of_a_file_or_a_pack_keeps_its_place_and_its_imagery(void **state) {
    (void)state;
    static uint8_t photo[SIDE][SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++) {
        photo[i / SIDE][i % SIDE][0] = (uint8_t)(i % SIDE);
        photo[i / SIDE][i % SIDE][1] = (uint8_t)(i / SIDE);
    }
    stbi_write_png("photo.png", SIDE, SIDE, 3, photo, 0);
    pack_terrain("wall.asc", (scarp_dataset_desc){.imagery_path = "photo.png"}, "wall.scarp", 0);
    for (int packed = 0; packed < 2; packed++) {
        scarp_dataset *part =
            open_terrain(packed ? "wall.scarp" : "wall.asc",
                         (scarp_dataset_desc){.has_bbox = true,
                                              .south_west = {60.08, 10.05},
                                              .north_east = {60.14, 11},
                                              .height_offset_m = packed ? 0 : 7,
                                              .imagery_path = packed ? NULL : "photo.png"},
                         NULL);
        assert_int_equal(scarp_dataset_describe(part).cols, 76);
        assert_int_equal(scarp_dataset_describe(part).rows, 31);
        assert_near(sample_at(part, 3, 20), packed ? 400 : 407, 0);
        scarp_degrees corner;
        assert_true(scarp_dataset_to_degrees(part, (scarp_vec2){0}, &corner));
        assert_near(corner.latitude_deg, 60.14, 1e-7);
        assert_near(corner.longitude_deg, 10.05, 1e-7);
        const scarp_source *imagery = scarp_dataset_imagery(part);
        uint8_t rgba[4];
        imagery->fill(imagery->user, 0, (scarp_box){.max = {1, 1}}, rgba);
        assert_near(rgba[0], 25 + imagery->origin_m.x / imagery->spacing_m.x, 0.6);
        assert_near(rgba[1], 30 + imagery->origin_m.z / imagery->spacing_m.z, 0.6);
        scarp_dataset_close(part);
    }
}

/// The far corner of a solid, and its top along a line of y.
static scarp_vec3 measure_solid(const char *path, double y_mm, double *top_mm) {
    size_t size = 0;
    char *bytes = read_bytes(path, &size);
    scarp_vec3 most_mm = {0};
    *top_mm = 0;
    for (size_t at = 84; at < size; at += 50) {
        float corners[3][3];
        memcpy(corners, bytes + at + 12, sizeof corners);
        for (int i = 0; i < 3; i++) {
            most_mm = (scarp_vec3){fmax(most_mm.x, corners[i][0]), fmax(most_mm.y, corners[i][1]),
                                   fmax(most_mm.z, corners[i][2])};
            *top_mm = fabs(corners[i][1] - y_mm) < 1 ? fmax(*top_mm, corners[i][2]) : *top_mm;
        }
    }
    free(bytes);
    return most_mm;
}

static void the_pieces_of_a_print_share_its_scale_and_base_and_carry_the_track(void **state) {
    (void)state;
    run_result run = run_scarp("export wall.asc --print-width 200 --print-base 5 --pieces 2x2 "
                               "--exaggeration 2 --track walk.gpx -o a.stl");
    assert_status(run, 0);
    assert_false(path_exists("a.stl"));
    double mm_per_m = 200 / (0.2 * EASTWARD_M);
    const char *names[] = {"a_r1_c1.stl", "a_r1_c2.stl", "a_r2_c1.stl", "a_r2_c2.stl"};
    for (int i = 0; i < 4; i++) {
        double top_mm = 0;
        scarp_vec3 size_mm = measure_solid(names[i], 0.04 * NORTHWARD_M * mm_per_m, &top_mm);
        assert_near(size_mm.x, 100, 1e-3);
        assert_near(size_mm.y, 0.1 * NORTHWARD_M * mm_per_m, 0.05);
        assert_near(size_mm.z, 5 + 2 * 300 * mm_per_m, 0.01);
        assert_near(top_mm, i < 2 ? 5 : 7, 0.01);
    }
}

static bool file_holds(const char *path, const char *text) {
    size_t size = 0;
    char *bytes = read_bytes(path, &size);
    bool found = false;
    for (size_t at = 0; at < size && !found; at++) {
        found = strncmp(bytes + at, text, strlen(text)) == 0;
    }
    free(bytes);
    return found;
}

static void a_panorama_has_each_bearing_in_its_column_and_says_what_it_is(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "round.jpg" : "round.png";
        run_result run = run_scarp("render wall.asc --lat-lon 60.09,10.1 --eye 50 --look 90 --map "
                                   "height --detail 0 --panorama --size 360x180 %s -o %s",
                                   i ? "--sun-path" : "", path);
        assert_status(run, 0);
        assert_true(file_holds(path, "GPano:PoseHeadingDegrees=\"90.00\""));
        assert_true(file_holds(path, i ? "http://ns.adobe.com/xap/1.0/" : "XML:com.adobe.xmp"));
        int size[3];
        uint8_t *rgb = stbi_load(path, &size[0], &size[1], &size[2], 3);
        assert_true(rgb && size[0] == 360 && size[1] == 180);
        for (int bearing_deg = -60; bearing_deg <= 60 && i == 0; bearing_deg += 15) {
            size_t at = 3 * (size_t)(90 + bearing_deg);
            int row = 0;
            while (row < 179 && memcmp(rgb + at + (size_t)row * 1080, rgb, 3) == 0) {
                row++;
            }
            double away_m = 0.01 * NORTHWARD_M / cos(bearing_deg * RADIANS_PER_DEGREE);
            assert_near(90 - row, atan(250 / away_m) / RADIANS_PER_DEGREE + 0.7, 1.1);
        }
        stbi_image_free(rgb);
    }
}

static void a_question_that_cannot_be_answered_says_why(void **state) {
    (void)state;
    static const struct {
        const char *command, *flags;
        int status;
        const char *message;
    } CASES[] = {
        {"horizon", "", 2, "needs one of --lat-lon"},
        {"horizon", "--at -500,0", 1, "no data"},
        {"horizon", SOUTH_OF_THE_WALL "--altitude 50", 1, "under the ground"},
        {"export", "--layer viewshed -o no.tif", 2, "needs one of --lat-lon"},
        {"export", "--layer slope -o no.png", 2, "--layer is for .tif"},
        {"export", "--track walk.gpx -o no.stl", 2, "need --print-width"},
        {"export", "--crop 0,0,300,300 --pieces 9x9 -o no.stl", 1, "so many pieces"},
        {"info", "--bbox 20,60,21,61", 1, "no data in that region"},
        {"render", "--panorama --size 100x100 -o no.png", 2, "twice as wide"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        run_result run = run_scarp("%s wall.asc %s", CASES[i].command, CASES[i].flags);
        assert_status(run, CASES[i].status);
        assert_contains(run.err, CASES[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_horizon_has_the_wall_the_names_in_sight_and_the_end_of_the_data),
        cmocka_unit_test(the_sun_is_timed_by_the_clock_that_was_given),
        cmocka_unit_test(layers_are_written_on_the_grid_of_the_data),
        cmocka_unit_test(a_region_of_a_file_or_a_pack_keeps_its_place_and_its_imagery),
        cmocka_unit_test(the_pieces_of_a_print_share_its_scale_and_base_and_carry_the_track),
        cmocka_unit_test(a_panorama_has_each_bearing_in_its_column_and_says_what_it_is),
        cmocka_unit_test(a_question_that_cannot_be_answered_says_why),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
