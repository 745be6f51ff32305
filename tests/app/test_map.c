// Maps from straight above, and pictures that are drawn in tiles.
#include "app/products/map/contour_labels.h"
#include "base/angles.h"
#include "support/gis_files.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 101 };

#define SLOPE "render slope.r32 --spacing 10 --detail 0 --shading plain "

/// Ground that rises by 1 m a sample to the east, and by 2 m to the south.
static void write_slope(void) {
    static float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        heights_m[i] = (float)(i % SIDE + 2 * row);
    }
    write_bytes("slope.r32", heights_m, sizeof heights_m);
}

static void tiles_of_a_map_have_each_height_in_its_place(void **state) {
    (void)state;
    write_slope();
    run_result run = run_scarp(SLOPE "--top --no-legend --crop 400,0,20,1000 --size 21x1050 "
                                     "--supersample 2 -o a.jpg --depth a.pfm");
    assert_status(run, 0);
    static float depth_m[1050][21];
    size_t size = 0;
    char *bytes = read_bytes("a.pfm", &size);
    assert_int_equal(size, strlen("Pf\n21 1050\n-1.0\n") + sizeof depth_m);
    memcpy(depth_m, bytes + size - sizeof depth_m, sizeof depth_m);
    free(bytes);
    for (int y = 0; y < 1050; y++) {
        assert_near(depth_m[y][20] - depth_m[0][0], (2 * y - 20) * 100.0 / 1050, 0.1);
    }
    int sides[3];
    uint8_t *grey = stbi_load("a.jpg", &sides[0], &sides[1], &sides[2], 1);
    assert_true(grey && sides[0] == 21 && sides[1] == 1050);
    for (int i = 0; i < 21 * 1050; i++) {
        assert_near(grey[i], grey[0], 3);
    }
    stbi_image_free(grey);
}

static void a_picture_in_tiles_is_the_picture_in_one_piece(void **state) {
    (void)state;
    float *heights_m = rough_grid(33, 33);
    write_floats("rough.r32", heights_m, 33, 33);
    free(heights_m);
    uint8_t *pictures[2];
    const int widths_px[] = {2048, 2054}; // Of the same height and lens, so one holds the other.
    for (int i = 0; i < 2; i++) {
        run_result run =
            run_scarp("render rough.r32 --spacing 5 --detail 0 --shading plain --fov 1 "
                      "--camera 80,1200,80,0,-90 --size %dx40 -o a.png",
                      widths_px[i]);
        assert_status(run, 0);
        int sides[3];
        pictures[i] = stbi_load("a.png", &sides[0], &sides[1], &sides[2], 1);
        assert_true(pictures[i] && sides[0] == widths_px[i]);
    }
    int contrast = 0;
    for (int i = 0; i < 2048 * 40; i++) {
        int wider = i / 2048 * 2054 + i % 2048 + 3;
        assert_near(pictures[1][wider], pictures[0][i], 2);
        contrast = SDL_max(contrast, abs(pictures[0][i] - pictures[0][0]));
    }
    assert_true(contrast > 10);
    stbi_image_free(pictures[0]);
    stbi_image_free(pictures[1]);
}

static void labels_lie_along_their_contours_and_apart(void **state) {
    (void)state;
    static float cone_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        cone_m[i] = (float)(800 - 10 * hypot(i % SIDE - 50, row - 50));
    }
    top_view top = {.pixel_m = {2, 2},
                    .grid = {0, {{0, 0}, {SIDE, SIDE}}, {10, 10}, {{0, 0}, {1000, 1000}}, cone_m}};
    scarp_look look = {.map = SCARP_MAP_CONTOURS, .low_m = 90, .high_m = 800, .contour_m = 20};
    static contour_labels placed;
    assert_true(
        contour_labels_place(&placed, &top, &look, (point_px){0, 0}, (point_px){500, 500}, 8));
    assert_in_range(placed.count, 6, 40);
    for (const contour_label *each = placed.labels; each < placed.labels + placed.count; each++) {
        point_px out = {each->at.x - 250, each->at.y - 250};
        assert_near(fmod(each->height_m, 100), 0, 0);
        assert_near(800 - 2 * hypot(out.x, out.y), each->height_m, 0.5);
        assert_near(each->angle_deg, 0, 90);
        assert_near(cos(atan2(out.y, out.x) - each->angle_deg * RADIANS_PER_DEGREE), 0, 0.05);
        for (const contour_label *other = placed.labels; other < each; other++) {
            assert_true(hypot(other->at.x - each->at.x, other->at.y - each->at.y) > 40);
        }
    }
}

typedef struct sheet_lengths {
    int width_px, height_px, bar_px; ///< Inside the neatline, and of the scale bar below it.
} sheet_lengths;

/// By the longest runs of ink in a map of 500 x 400.
static sheet_lengths measure_sheet(const char *path) {
    int sides[3];
    uint8_t *grey = stbi_load(path, &sides[0], &sides[1], &sides[2], 1);
    assert_non_null(grey);
    sheet_lengths found = {0};
    int down_px[500] = {0};
    for (int i = 0, run_px = 0; i < 500 * 400; i++) {
        run_px = grey[i] < 50 ? run_px + 1 : 0;
        down_px[i % 500] = grey[i] < 50 ? down_px[i % 500] + 1 : 0;
        int *longest = i / 500 > 350 ? &found.bar_px : &found.width_px;
        *longest = SDL_max(*longest, run_px - 2);
        found.height_px = SDL_max(found.height_px, down_px[i % 500] - 2);
    }
    stbi_image_free(grey);
    return found;
}

static void a_scale_bar_is_as_long_as_its_ground(void **state) {
    (void)state;
    write_slope();
    run_result run = run_scarp(SLOPE "--top --size 500x400 -o a.png");
    assert_status(run, 0);
    sheet_lengths found = measure_sheet("a.png");
    assert_near(found.bar_px, 0.5 * found.width_px, 1);
    assert_true(found.width_px > 300);
}

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

static void assert_placed(const char *path, double east_m, double north_m, double cell_m) {
    const gdal_library *gdal = gdal_load();
    GDALDatasetH file = gdal->GDALOpenEx(path, GDAL_OF_RASTER, NULL, NULL, NULL);
    assert_non_null(file);
    assert_contains(gdal->GDALGetProjectionRef(file), "12N");
    double transform[6];
    gdal->GDALGetGeoTransform(file, transform);
    gdal->GDALClose(file);
    const double expected[] = {east_m, cell_m, 0, north_m, 0, -cell_m};
    for (int i = 0; i < 6; i++) {
        assert_near(transform[i], expected[i], 1e-6);
    }
}

static void a_map_and_a_crop_keep_their_place_on_earth(void **state) {
    (void)state;
    translate("ground.tif", "-of GTiff");
    run_result run = run_scarp("export ground.tif --crop 300,150,600,300 -o crop.tif");
    assert_status(run, 0);
    assert_placed("crop.tif", 400300, 3999850, 30);
    // The ground runs from the first sample's centre, and has 10 pixels to spare above and below.
    run = run_scarp("render crop.tif --top --no-legend --shading plain --size 100x70 -o map.tif");
    assert_status(run, 0);
    assert_placed("map.tif", 400315, 3999835 + 60, 6);
}

/// The grid runs from 70 to 30 north, and the crop is its north-west 4 by 2 degrees. At 69 north
/// those are 160.04 by 223.09 km, by the radii of WGS 84.
static void a_crop_far_from_the_middle_of_a_grid_of_degrees_has_true_scale(void **state) {
    (void)state;
    FILE *out = fopen("degrees.asc", "w");
    assert_non_null(out);
    fputs("ncols 41\nnrows 41\nxllcenter 0\nyllcenter 30\ncellsize 1\n", out);
    for (int i = 0; i < 41 * 41; i++) {
        fputs("100\n", out);
    }
    fclose(out);
    write_text("degrees.prj", "EPSG:4326");
    write_text("corner.json", "{\"type\": \"LineString\", \"coordinates\": [[3, 68], [3, 70]]}");
    run_result run = run_scarp("render degrees.asc --top --shading plain --size 500x400 "
                               "--crop 0,0,287000,222000 --track corner.json -o a.png");
    assert_status(run, 0);
    sheet_lengths found = measure_sheet("a.png");
    assert_near(found.bar_px * 160.04 / found.width_px, 50, 1);
    assert_near(found.bar_px * 223.09 / found.height_px, 50, 1);

    int sides[3];
    uint8_t *rgb = stbi_load("a.png", &sides[0], &sides[1], &sides[2], 3);
    double middle_px = 34 + (500 - 34 - 58) / 2.0; // Between the margins.
    const uint8_t *line =
        rgb + 3 * ((size_t)100 * 500 + (size_t)(middle_px + found.width_px / 4.0));
    assert_true(line[0] > line[1] + 100);
    stbi_image_free(rgb);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_of_a_map_have_each_height_in_its_place),
        cmocka_unit_test(a_picture_in_tiles_is_the_picture_in_one_piece),
        cmocka_unit_test(labels_lie_along_their_contours_and_apart),
        cmocka_unit_test(a_scale_bar_is_as_long_as_its_ground),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(a_map_and_a_crop_keep_their_place_on_earth),
        cmocka_unit_test(a_crop_far_from_the_middle_of_a_grid_of_degrees_has_true_scale),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
