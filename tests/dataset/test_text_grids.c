// ESRI ASCII grids and XYZ points.
#define _POSIX_C_SOURCE 200809L
#include "support/posix.h"
#include "support/terrain_files.h"

#include <stdio.h>
#include <string.h>

#define HEADER "ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 9000\ncellsize 2.5\n"

static const scarp_dataset_desc PLAIN = {0};

/// Every spelling below is of this grid.
static void assert_the_grid(const char *path) {
    const double heights_m[] = {1.5, -2, 1030.25, 4, NAN, 6};
    scarp_dataset *dataset = open_terrain(path, PLAIN, NULL);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    assert_true(info.cols == 3 && info.rows == 2 && info.nodata_count == 1);
    assert_near(info.spacing_m.x + info.spacing_m.z, 5, 1e-9);
    for (int i = 0; i < 6; i++) {
        double height_m = sample_at(dataset, i % 3, i / 3);
        assert_true(i == 4 ? isnan(height_m) : height_m == heights_m[i]);
    }
    scarp_dataset_close(dataset);
}

static void an_esri_grid_reads_the_same_however_it_is_written(void **state) {
    (void)state;
    const char *const spellings[] = {
        HEADER "NODATA_value 0\n1.5 -2 1030.25\n4 0 6\n",
        HEADER "1.5 -2\n1.03025e3 +4 -9999\n6",
        HEADER "nodata_value nan\n1.5,-2,1030.25\n4,nan,6,\n\x1a",
        "\xef\xbb\xbfSurvey of 2024\r\n\r\nNCOLS 3\r\nNROWS\t2\r\nXLLCENTER 5000,0\r\nYLLCENTER "
        "9000,0\r\n"
        "CELLSIZE 2,5\r\nNODATA_VALUE -1\r\n 1,5 -2,0 1030,25 \r\n\r\n4,0 -1 6,0\r\n",
        "ncols;3;\rnrows;2;\rdx;2,5;\rdy;2,5;\r1,5;-2;1 030,25\r;;\r4;NA;\"6\"\r",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        write_text("grid.txt", spellings[i]);
        assert_the_grid("grid.txt");
    }
    char wide[256] = "\xff\xfe";
    for (size_t i = 0; spellings[0][i]; i++) {
        wide[2 + 2 * i] = spellings[0][i];
    }
    write_bytes("wide.asc", wide, 2 + 2 * strlen(spellings[0]));
    assert_the_grid("wide.asc");
}

static void points_read_the_same_however_they_are_written(void **state) {
    (void)state;
    const char *const spellings[] = {
        "1000 502.5 1.5\n1002.5 502.5 -2\n1005 502.5 1030.25\n1000 500 4\n1005 500 6\n",
        "# by columns\n1000,500,4\n1000,502.5,1.5\n1002.5,500,\n1002.5,502.5,-2\n1005,500,6\n"
        "1005,502.5,1030.25\n1005,500,6",
        "Field 7, May 2024\r\nid;Northing (m);Easting (m);Z\r\n1;502,5;1 000;1,5\r\n2;502,5;1 "
        "002,5;-2\r\n"
        "3;502,5;1 005;1 030,25\r\n4;500;1 000;4\r\n5;500;1 005;6\r\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        write_text("points.txt", spellings[i]);
        assert_the_grid("points.txt");
    }
}

static void a_mistake_is_refused_with_its_line(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"a.asc", HEADER "1 2 3\n4 five 6\n", "line 7: 'five' is not a height"},
        {"a.asc", HEADER "1 2 3\n4 5\n", "ends after 5 of its 6 heights"},
        {"a.asc", HEADER "1 2 3\n4 5 6\n7\n", "line 8: there are more heights"},
        {"a.asc", HEADER "998 999 1,001\n4 5 6\n",
         "line 6: '1,001' could have decimals or thousands"},
        {"a.asc", HEADER "998,5 999 1.001\n4 5 6\n", "line 6: '1.001' could have"},
        {"a.asc", HEADER, "ends before the heights"},
        {"a.asc", "ncols x\nnrows 1\n", "line 1: ncols needs a number"},
        {"a.asc", "ncols 2\nnrows 1\n1 2\n", "cellsize"},
        {"a.asc", "ncols 900000\nnrows 900000\ncellsize 1\n1\n", "more than the file can hold"},
        {"a.asc", "ncols 3e9\nnrows 1\ncellsize 1\n1\n", "past the limit"},
        {"a.xyz", "x y z\n?? 0 1\n1 0 2\n", "line 2: '?\?' is not a number"},
        {"a.xyz", "0,0,1\n#REF!,0,2\n", "line 2: '#REF!' is not a number"},
        {"a.xyz", "x,y,z\nabout 0,0,1\n1,0,2\n", "line 2: 'about' is not a number"},
        {"a.xyz", "0 0 1\n1 0\n", "line 2: a point needs x, y and z"},
        {"a.xyz", "0 0 1\n1 0 2\n0 0 3\n", "line 3: an earlier line gives this point another"},
        {"a.xyz", "0.13 7.71 1\n5.92 0.18 2\n5.93 0.19 3\n", "not lie on a regular grid"},
        {"a.xyz", "x y z\n", "no line has the three numbers"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text(cases[i][0], cases[i][1]);
        assert_refused(cases[i][0], PLAIN, cases[i][2]);
    }
}

static void rounded_degrees_with_no_system_become_metres(void **state) {
    (void)state;
    FILE *file = fopen("arc.xyz", "w");
    for (int i = 0; i < 2 * 3601; i++) {
        int second = i / 2;
        fprintf(file, "%.5f %.5f %d\n", 10 + second / 3600.0, 60 + (i % 2) / 3600.0, i);
    }
    fclose(file);
    listener heard;
    scarp_dataset *dataset = open_terrain("arc.xyz", PLAIN, &heard);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    // At 60 degrees, a degree of longitude is 55.80 km and one of latitude 111.41 km.
    assert_int_equal(info.cols, 3601);
    assert_near(info.spacing_m.x, 55800 / 3600.0, 0.001);
    assert_near(info.spacing_m.z, 111412 * 0.00028, 0.01);
    assert_contains(heard.notes, "to be degrees; `spacing_m` overrides");
    scarp_vec2 at_m;
    assert_true(scarp_dataset_from_degrees(dataset, (scarp_degrees){60, 10.5}, &at_m));
    assert_near(at_m.x, 27900, 1);
    assert_false(scarp_dataset_from_degrees(dataset, (scarp_degrees){10.5, 60}, &at_m));
    assert_false(scarp_dataset_from_degrees(dataset, (scarp_degrees){NAN, INFINITY}, &at_m));
    assert_false(scarp_dataset_to_degrees(dataset, (scarp_vec2){NAN, 0}, &(scarp_degrees){0}));
    scarp_dataset_close(dataset);
}

static void write_tile(const char *path, double west, double south, double cell, int height_m) {
    FILE *file = fopen(path, "w");
    fprintf(file, "ncols 2\nnrows 2\nxllcorner %f\nyllcorner %f\ncellsize %f\n%d 1 2 3\n", west,
            south, cell, height_m);
    fclose(file);
}

static void a_folder_of_tiles_is_one_terrain_with_gaps(void **state) {
    (void)state;
    assert_int_equal(mkdir("tiles", 0700), 0);
    for (int i = 0; i < 60; i++) {
        char path[32];
        snprintf(path, sizeof path, "tiles/%d.asc", i);
        write_tile(path, 1000 - 20 * i, 500 + 20 * (i % 2), 10, 100 + i);
    }
    write_text("tiles/readme.txt", "Not a tile.");
    scarp_dataset *dataset = open_terrain("tiles", PLAIN, NULL);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    assert_true(info.cols == 120 && info.rows == 4 && info.nodata_count == 240);
    for (int64_t i = 0; i < 60; i++) {
        assert_near(sample_at(dataset, 118 - 2 * i, i % 2 ? 0 : 2), (double)(100 + i), 0);
    }
    scarp_dataset_close(dataset);
    write_tile("tiles/odd.asc", 5e6, 5e6, 10, 0);
    assert_refused("tiles", PLAIN, "too far apart");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_esri_grid_reads_the_same_however_it_is_written),
        cmocka_unit_test(points_read_the_same_however_they_are_written),
        cmocka_unit_test(a_mistake_is_refused_with_its_line),
        cmocka_unit_test(rounded_degrees_with_no_system_become_metres),
        cmocka_unit_test(a_folder_of_tiles_is_one_terrain_with_gaps),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
