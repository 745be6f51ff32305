// Sets of tiles: in folders and archives, placed by name or by georeferencing.
#include "support/gis_files.h"
#include "support/posix.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

static const scarp_dataset_desc PLAIN = {0};
static const scarp_dataset_desc METRES = {.spacing_m = {30, 30}, .height_scale = 1};

static void write_raw_tile(const char *path, scarp_texel first, int side) {
    float heights_m[32 * 32];
    for (int i = 0; i < side * side; i++) {
        heights_m[i] = rough_height_m(first.x + i % side, first.z + i / side);
    }
    make_folders(path);
    write_bytes(path, heights_m, sizeof(float) * (size_t)(side * side));
}

static void tiles_are_placed_by_any_usual_name(void **state) {
    (void)state;
    const struct {
        const char *folder, *pattern;
        int first_col, first_row, row_step;
        bool row_first, noted;
    } schemes[] = {
        {"yx", "%s/t_y%d_x%d.r32", 0, 0, 1, true, false},
        {"negative", "%s/1024x1024_X%d_Y%d.r32", -2, -1, 1, false, false},
        {"rc", "%s/R%02dC%02d.r32", 1, 1, 1, true, false},
        {"bare", "%s/v2_%d_%d.r32", 0, 0, 1, false, false},
        {"zxy", "%s/12/%d/%d.r32", 770, 1606, 1, false, false},
        {"transposed", "%s/t_%d_%d.r32", 0, 0, 1, true, true},
        {"northward", "%s/t_x%d_y%d.r32", 0, 1, -1, false, true},
    };
    write_raw_tile("zxy/11/385/803.r32", (scarp_texel){500, 500}, 16);
    for (size_t s = 0; s < sizeof schemes / sizeof *schemes; s++) {
        for (int i = 0; i < 6; i++) {
            char path[64];
            int at[2] = {schemes[s].first_col + i % 3,
                         schemes[s].first_row + i / 3 * schemes[s].row_step};
            snprintf(path, sizeof path, schemes[s].pattern, schemes[s].folder,
                     at[schemes[s].row_first], at[!schemes[s].row_first]);
            write_raw_tile(path, (scarp_texel){INT64_C(16) * (i % 3), INT64_C(16) * (i / 3)}, 16);
        }
        assert_contains(assert_whole_grid(schemes[s].folder, METRES),
                        schemes[s].noted ? "edges only meet" : "");
    }
}

static void the_heights_tell_whether_tiles_share_an_edge(void **state) {
    (void)state;
    for (int side = 16; side <= 17; side++) {
        for (int step = side - 1; step <= side; step++) {
            write_raw_tile("edges/t_x0_y0.r32", (scarp_texel){0, 0}, side);
            write_raw_tile("edges/t_x1_y0.r32", (scarp_texel){step, 0}, side);
            scarp_dataset *dataset = open_terrain("edges", METRES, NULL);
            assert_int_equal(scarp_dataset_describe(dataset).cols, step + side);
            assert_near(sample_at(dataset, 25, 3), rough_height_m(25, 3), 0);
            scarp_dataset_close(dataset);
        }
    }
}

static void write_points(const char *path, int first_col) {
    make_folders(path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (int i = 0; i < GIS_ROWS * GIS_COLS / 2; i++) {
        int col = first_col + i / GIS_ROWS;
        fprintf(file, "%d;%d;%.0f,0\n", 4000 + 30 * col, 9000 - 30 * (i % GIS_ROWS),
                rough_height_m(col, i % GIS_ROWS));
    }
    fclose(file);
}

static void text_tiles_are_told_from_notes_by_their_content(void **state) {
    (void)state;
    write_points("points/a.txt", 0);
    write_points("points/b.txt", GIS_COLS / 2);
    write_text("points/licence.txt", "Free to use.\nSurveyed on 2024-05-01.\n");
    assert_whole_grid("points", PLAIN);
}

#ifdef SCARP_GDAL_LIBRARY
#include <zlib.h>

#define WEST "-srcwin 0 0 24 32 "
#define EAST "-srcwin 24 0 24 32 "
#define ARCHIVE(arguments) assert_int_equal(system(SCARP_CMAKE " -E tar " arguments), 0)

static void an_archive_is_read_as_a_folder_is(void **state) {
    (void)state;
    translate("mixed/west.tif", WEST);
    translate("mixed/east.asc", EAST);
    write_points("text/a.txt", 0);
    write_points("text/b.txt", GIS_COLS / 2);
    ARCHIVE("cf mixed.zip --format=zip mixed");
    ARCHIVE("cf text.zip --format=zip text");
    ARCHIVE("cf nested.zip --format=zip text.zip");
    ARCHIVE("czf mixed.tar.gz mixed");
    assert_string_equal(assert_whole_grid("mixed.zip", PLAIN), "");
    assert_whole_grid("mixed.tar.gz", PLAIN);
    assert_whole_grid("nested.zip", PLAIN);
}

static void gzipped_points_are_read_whole_or_refused(void **state) {
    (void)state;
    size_t size = 0;
    write_points("gz/b.xyz", GIS_COLS / 2);
    write_points("a.xyz", 0);
    char *bytes = read_bytes("a.xyz", &size);
    gzFile file = gzopen("gz/a.xyz.gz", "wb");
    gzwrite(file, bytes, (unsigned)size);
    gzclose(file);
    free(bytes);
    assert_whole_grid("gz", PLAIN);
    bytes = read_bytes("gz/a.xyz.gz", &size);
    write_bytes("cut.xyz.gz", bytes, size / 2);
    free(bytes);
    assert_refused("cut.xyz.gz", PLAIN, "cut short");
}

static void masks_and_previews_beside_the_heights_are_left_out(void **state) {
    (void)state;
    translate("product/AUXFILES/a_HEM.tif", "-b 3");
    translate("product/AUXFILES/water.tif", "-b 2 -ot Byte");
    translate("product/DEM/a_DEM.tif", " ");
    stbi_write_png("product/cover.png", 2, 2, 1, "abcd", 0);
    assert_contains(assert_whole_grid("product", PLAIN), "as a mask or a preview");
}

static void tiles_meet_across_180_degrees_and_across_0(void **state) {
    (void)state;
    translate("dateline/a.tif", EAST "-a_srs EPSG:4326 -a_ullr -180 10 -179.76 9.68");
    translate("dateline/b.tif", WEST "-a_srs EPSG:4326 -a_ullr 179.76 10 180 9.68");
    translate("greenwich/a.tif", EAST "-a_srs EPSG:4326 -a_ullr 0 10 0.24 9.68");
    translate("greenwich/b.tif", WEST "-a_srs EPSG:4326 -a_ullr 359.76 10 360 9.68");
    translate("globe/a.tif", EAST "-a_srs EPSG:4326 -a_ullr 0 80 180 -80");
    translate("globe/b.tif", WEST "-a_srs EPSG:4326 -a_ullr -180 80 0 -80");
    assert_whole_grid("dateline", PLAIN);
    assert_whole_grid("greenwich", PLAIN);
    assert_whole_grid("globe", PLAIN);
}

static void a_vertical_datum_on_some_tiles_moves_nothing(void **state) {
    (void)state;
    translate("datum/a.tif", WEST "-a_srs EPSG:32612+5773");
    translate("datum/b.tif", EAST);
    assert_string_equal(assert_whole_grid("datum", PLAIN), "");
}

static void coarser_tiles_are_resampled_onto_the_finest_grid(void **state) {
    (void)state;
    translate("cells/a.tif", "-b 3 " WEST "-outsize 12 16 -r average");
    translate("cells/b.tif", "-b 3 " EAST);
    listener heard;
    scarp_dataset *dataset = open_terrain("cells", PLAIN, &heard);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    assert_true(info.cols == GIS_COLS && info.rows == GIS_ROWS && info.nodata_count == 0);
    assert_near(sample_at(dataset, 11, 7), 11, 1e-4);
    assert_near(sample_at(dataset, 24, 7), 24, 0);
    assert_contains(heard.notes, "a.tif: resampling");
    scarp_dataset_close(dataset);
}

static void a_tile_in_another_zone_lies_where_it_does_alone(void **state) {
    (void)state;
    translate("zones/11.tif", "-a_srs EPSG:32611 -a_ullr 768000 4010000 769440 4009040");
    translate("zones/12.tif", "-b 3 -a_srs EPSG:32612 -a_ullr 230000 4010000 231440 4009040");
    scarp_dataset *both = open_terrain("zones", PLAIN, NULL);
    scarp_dataset *alone = open_terrain("zones/12.tif", PLAIN, NULL);
    scarp_degrees place;
    scarp_vec2 at_m;
    double height_m = 0;
    assert_true(scarp_dataset_to_degrees(alone, (scarp_vec2){30 * 40, 300}, &place));
    assert_true(scarp_dataset_from_degrees(both, place, &at_m));
    assert_int_equal(scarp_dataset_sample(both, at_m, &height_m, NULL), SCARP_OK);
    assert_near(height_m, 40, 0.03);
    scarp_dataset_close(both);
    scarp_dataset_close(alone);
}

static void encoded_web_tiles_lie_where_their_numbers_say(void **state) {
    (void)state;
    const uint8_t sea_level[2][2][3] = {{{128}, {128}}, {{128}, {128}}};
    make_folders("web/12/2048/");
    stbi_write_png("web/12/2048/2047.png", 2, 2, 3, sea_level, 0);
    stbi_write_png("web/12/2048/2048.png", 2, 2, 3, sea_level, 0);
    scarp_dataset *dataset =
        open_terrain("web", (scarp_dataset_desc){.encoding = SCARP_ENCODING_TERRARIUM}, NULL);
    scarp_degrees corner;
    assert_true(scarp_dataset_to_degrees(dataset, (scarp_vec2){0, 0}, &corner));
    assert_near(corner.longitude_deg, 0.25 * 360 / 4096, 1e-6);
    assert_near(corner.latitude_deg, 0.75 * 360 / 4096, 1e-6);
    scarp_dataset_close(dataset);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_are_placed_by_any_usual_name),
        cmocka_unit_test(the_heights_tell_whether_tiles_share_an_edge),
        cmocka_unit_test(text_tiles_are_told_from_notes_by_their_content),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(an_archive_is_read_as_a_folder_is),
        cmocka_unit_test(gzipped_points_are_read_whole_or_refused),
        cmocka_unit_test(masks_and_previews_beside_the_heights_are_left_out),
        cmocka_unit_test(tiles_meet_across_180_degrees_and_across_0),
        cmocka_unit_test(a_vertical_datum_on_some_tiles_moves_nothing),
        cmocka_unit_test(coarser_tiles_are_resampled_onto_the_finest_grid),
        cmocka_unit_test(a_tile_in_another_zone_lies_where_it_does_alone),
        cmocka_unit_test(encoded_web_tiles_lie_where_their_numbers_say),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
