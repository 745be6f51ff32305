// The formats that need GDAL, and coordinate systems.
#include "support/posix.h"
#include "support/terrain_files.h"

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#define WGS84                                                                           \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]]," \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]"
#define UTM_12N(unit)                                                            \
    "PROJCS[\"12N\"," WGS84                                                      \
    ",PROJECTION[\"Transverse_Mercator\"],PARAMETER[\"central_meridian\",-111]," \
    "PARAMETER[\"scale_factor\",0.9996],PARAMETER[\"false_easting\",500000]," unit "]"
#define METRE "UNIT[\"metre\",1]"
#define MERCATOR "PROJCS[\"Mercator\"," WGS84 ",PROJECTION[\"Mercator_1SP\"]," METRE "]"

enum { COLS = 21, ROWS = 11 };

static const scarp_dataset_desc PLAIN = {0};

typedef struct gis_file {
    const char *path, *wkt;
    double transform[6];
    const char *driver; ///< Default GeoTIFF.
    const char *unit;
    int bands;
} gis_file;

/// Writes `rough_height_m` as floats, or for several bands as bytes.
static void write_gis(gis_file file) {
    const gdal_library *gdal = gdal_load();
    assert_non_null(gdal);
    GDALDatasetH handle = gdal->GDALCreate(
        gdal->GDALGetDriverByName(file.driver ? file.driver : "GTiff"), file.path, COLS, ROWS,
        file.bands ? file.bands : 1, file.bands ? GDT_Byte : GDT_Float32, NULL);
    assert_non_null(handle);
    gdal->GDALSetGeoTransform(handle, file.transform);
    if (file.wkt) {
        OGRSpatialReferenceH system = gdal_parse_crs(gdal, file.wkt);
        gdal->GDALSetSpatialRef(handle, system);
        gdal->OSRDestroySpatialReference(system);
    }
    GDALRasterBandH band = gdal->GDALGetRasterBand(handle, 1);
    if (file.unit) {
        gdal->GDALSetRasterUnitType(band, file.unit);
    }
    float *heights_m = rough_grid(COLS, ROWS);
    assert_int_equal(gdal->GDALRasterIOEx(band, GF_Write, 0, 0, COLS, ROWS, heights_m, COLS, ROWS,
                                          GDT_Float32, 0, 0, NULL),
                     CE_None);
    free(heights_m);
    gdal->GDALClose(handle);
}

static void cells_and_heights_come_out_in_metres(void **state) {
    (void)state;
    // 60 degrees north is 8,362,698.5 m up the Mercator map, where it stretches 1.995 times.
    const struct {
        gis_file file;
        scarp_vec2 spacing_m;
        double scale;
        const char *note;
    } cases[] = {
        {{"a.tif", UTM_12N(METRE), .transform = {4e5, 30, 0, 4e6, 0, -20}}, {30, 20}, 1, NULL},
        {{"a.tif", WGS84, .transform = {10, 0.001, 0, 60.0055, 0, -0.001}},
         {55.80, 111.41},
         1,
         NULL},
        {{"a.tif", NULL, .transform = {10, 0.001, 0, 60.0055, 0, -0.001}},
         {55.80, 111.41},
         1,
         "to be degrees"},
        {{"a.tif", UTM_12N(METRE), .transform = {10, 0.001, 0, 60.0055, 0, -0.001}},
         {55.80, 111.41},
         1,
         "do not fit"},
        {{"a.tif", WGS84, .transform = {4e5, 30, 0, 4e6, 0, -30}}, {30, 30}, 1, "to be metres"},
        {{"a.tif", MERCATOR, .transform = {0, 19.95, 0, 8362808, 0, -19.95}},
         {10, 10},
         1,
         "stretches"},
        {{"a.tif", UTM_12N(METRE), {4e5, 30, 0, 4e6, 0, -30}, .unit = "ft"},
         {30, 30},
         0.3048,
         NULL},
        {{"a.tif", UTM_12N("UNIT[\"foot\",0.3048]"), .transform = {4e5, 100, 0, 4e6, 0, -100}},
         {30.48, 30.48},
         0.3048,
         "`height_scale`"},
        {{"a.bt", UTM_12N(METRE), {4e5, 30, 0, 4e6, 0, -30}, .driver = "BT"}, {30, 30}, 1, NULL},
        {{"a.flt", UTM_12N(METRE), {4e5, 30, 0, 4e6, 0, -30}, .driver = "EHdr"}, {30, 30}, 1, NULL},
        {{"b.raw", UTM_12N(METRE), {4e5, 30, 0, 4e6, 0, -30}, .driver = "ENVI"}, {30, 30}, 1, NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        listener heard;
        write_gis(cases[i].file);
        scarp_dataset *dataset = open_terrain(cases[i].file.path, PLAIN, &heard);
        assert_near(scarp_dataset_describe(dataset).spacing_m.x, cases[i].spacing_m.x, 0.01);
        assert_near(scarp_dataset_describe(dataset).spacing_m.z, cases[i].spacing_m.z, 0.01);
        assert_near(sample_at(dataset, 15, 3), rough_height_m(15, 3) * cases[i].scale, 1e-4);
        assert_int_equal(heard.note_count, cases[i].note != NULL);
        assert_contains(heard.notes, cases[i].note ? cases[i].note : "");
        scarp_dataset_close(dataset);
    }
}

static void rows_from_the_south_and_columns_from_the_east_are_turned(void **state) {
    (void)state;
    write_gis((gis_file){"turned.tif", UTM_12N(METRE), .transform = {4e5, -30, 0, 4e6, 0, 30}});
    scarp_dataset *dataset = open_terrain("turned.tif", PLAIN, NULL);
    assert_near(sample_at(dataset, 2, 1), rough_height_m(COLS - 3, ROWS - 2), 0);
    scarp_dataset_close(dataset);
}

static void a_scale_an_offset_and_a_tag_are_applied(void **state) {
    (void)state;
    write_gis((gis_file){"scaled.tif", UTM_12N(METRE), .transform = {4e5, 30, 0, 4e6, 0, -30}});
    char sidecar[256];
    snprintf(
        sidecar, sizeof sidecar,
        "<PAMDataset><PAMRasterBand band=\"1\"><NoDataValue>%.0f</NoDataValue><Offset>500</Offset>"
        "<Scale>0.25</Scale></PAMRasterBand></PAMDataset>",
        rough_height_m(0, 0));
    write_text("scaled.tif.aux.xml", sidecar);
    scarp_dataset *dataset = open_terrain("scaled.tif", PLAIN, NULL);
    assert_near(sample_at(dataset, 15, 3), 500 + rough_height_m(15, 3) / 4, 0);
    assert_true(isnan(sample_at(dataset, 0, 0)));
    scarp_dataset_close(dataset);
}

static void an_srtm_tile_is_placed_by_its_name(void **state) {
    (void)state;
    enum { SIDE = 1201 };
    uint8_t *bytes = calloc((size_t)SIDE * SIDE, 2);
    assert_non_null(bytes);
    memcpy(bytes + 2, (uint8_t[]){0x01, 0x02, 0x80, 0x00}, 4);
    write_bytes("S34W071.hgt", bytes, (size_t)SIDE * SIDE * 2);
    free(bytes);
    scarp_dataset *dataset = open_terrain("S34W071.hgt", PLAIN, NULL);
    scarp_degrees corner;
    assert_true(scarp_dataset_to_degrees(dataset, (scarp_vec2){0, 0}, &corner));
    assert_near(corner.latitude_deg, -33, 1e-9);
    assert_near(corner.longitude_deg, -71, 1e-9);
    assert_near(sample_at(dataset, 1, 0), 258, 0);
    assert_int_equal(scarp_dataset_describe(dataset).nodata_count, 1);
    scarp_dataset_close(dataset);
}

static void a_grid_is_read_from_inside_a_zip_file(void **state) {
    (void)state;
    write_gis((gis_file){"inner.tif", UTM_12N(METRE), .transform = {4e5, 30, 0, 4e6, 0, -30}});
    assert_int_equal(system(SCARP_CMAKE " -E tar cf download.zip --format=zip inner.tif"), 0);
    scarp_dataset *dataset = open_terrain("download.zip", PLAIN, NULL);
    assert_near(sample_at(dataset, 15, 3), rough_height_m(15, 3), 0);
    scarp_dataset_close(dataset);
}

static void the_place_survives_a_pack_and_an_export(void **state) {
    (void)state;
    // On its central meridian, UTM's northing of 45 degrees is 4,982,950.4 m.
    write_gis(
        (gis_file){"utm.tif", UTM_12N(METRE), .transform = {497500, 1000, 0, 4986450.4, 0, -1000}});
    run_result run = run_scarp("pack utm.tif -o utm.scarp");
    assert_status(run, 0);
    run = run_scarp("export utm.scarp -o back.tif");
    assert_status(run, 0);
    const char *paths[] = {"utm.tif", "utm.scarp", "back.tif"};
    for (int i = 0; i < 3; i++) {
        scarp_dataset *dataset = open_terrain(paths[i], PLAIN, NULL);
        scarp_degrees place;
        scarp_vec2 at_m;
        assert_int_equal(scarp_dataset_describe(dataset).body, SCARP_BODY_EARTH);
        assert_true(scarp_dataset_to_degrees(dataset, (scarp_vec2){2000, 3000}, &place));
        assert_near(place.latitude_deg, 45, 1e-6);
        assert_near(place.longitude_deg, -111, 1e-6);
        assert_true(scarp_dataset_from_degrees(dataset, (scarp_degrees){45, 249}, &at_m));
        assert_near(hypot(at_m.x - 2000, at_m.z - 3000), 0, 0.1);
        assert_near(sample_at(dataset, 15, 3), rough_height_m(15, 3), 0);
        scarp_dataset_close(dataset);
    }
}

static void imagery_in_another_system_lands_on_the_right_ground(void **state) {
    (void)state;
    enum { SIDE = 101 };
    static uint8_t pixels[SIDE][SIDE];
    pixels[50][50] = 255;
    stbi_write_png("spot.png", SIDE, SIDE, 1, pixels, 0);
    write_text("spot.pgw", "0.001\n0\n0\n-0.001\n-111.05\n45.05\n");
    write_text("spot.prj", WGS84);
    write_gis(
        (gis_file){"utm.tif", UTM_12N(METRE), .transform = {497500, 1000, 0, 4986450.4, 0, -1000}});
    scarp_dataset *dataset =
        open_terrain("utm.tif", (scarp_dataset_desc){.imagery_path = "spot.png"}, NULL);
    const scarp_source *imagery = scarp_dataset_imagery(dataset);
    uint8_t *rgba = read_level(imagery, 0);
    int64_t count = imagery->cols * imagery->rows;
    int64_t brightest = 0;
    for (int64_t i = 0; i < count; i++) {
        brightest = rgba[4 * i] > rgba[4 * brightest] ? i : brightest;
    }
    int64_t row = brightest / imagery->cols;
    assert_near(imagery->origin_m.x + (double)(brightest % imagery->cols) * imagery->spacing_m.x,
                2000, 45);
    assert_near(imagery->origin_m.z + (double)row * imagery->spacing_m.z, 3000, 60);
    assert_int_equal(rgba[4 * count - 1], 0);
    free(rgba);
    scarp_dataset_close(dataset);
}

static void cut_files_photos_and_gdal_names_are_refused(void **state) {
    (void)state;
    write_gis((gis_file){"photo.tif", WGS84, {10, 0.001, 0, 60, 0, -0.001}, .bands = 3});
    assert_refused("photo.tif", PLAIN, "a colour picture");
    const gis_file files[] = {
        {"cut.tif", .transform = {4e5, 30, 0, 4e6, 0, -30}},
        {"cut.bil", .transform = {4e5, 30, 0, 4e6, 0, -30}, .driver = "ENVI"}};
    for (int i = 0; i < 2; i++) {
        size_t size = 0;
        write_gis(files[i]);
        char *bytes = read_bytes(files[i].path, &size);
        write_bytes(files[i].path, bytes, size - 100);
        free(bytes);
        assert_refused(files[i].path, PLAIN, "cut short");
    }
    write_gis((gis_file){"other.tif", .transform = {4e5, 30, 0, 4e6, 0, -30}});
    assert_refused("GTIFF_DIR:1:other.tif", PLAIN, "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_and_heights_come_out_in_metres),
        cmocka_unit_test(rows_from_the_south_and_columns_from_the_east_are_turned),
        cmocka_unit_test(a_scale_an_offset_and_a_tag_are_applied),
        cmocka_unit_test(an_srtm_tile_is_placed_by_its_name),
        cmocka_unit_test(a_grid_is_read_from_inside_a_zip_file),
        cmocka_unit_test(the_place_survives_a_pack_and_an_export),
        cmocka_unit_test(imagery_in_another_system_lands_on_the_right_ground),
        cmocka_unit_test(cut_files_photos_and_gdal_names_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
#else
static void a_geotiff_says_that_it_needs_gdal(void **state) {
    (void)state;
    write_bytes("hills.tif", "II*\0\x08\0\0\0", 8);
    assert_refused("hills.tif", (scarp_dataset_desc){0}, "need GDAL");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_geotiff_says_that_it_needs_gdal)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
#endif
