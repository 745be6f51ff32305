// GDAL's drivers, bands, sidecars and imagery.
#define _XOPEN_SOURCE 700
#include "dataset/input_files.h"
#include "support/gis_files.h"
#include "support/posix.h"

#ifdef SCARP_GDAL_LIBRARY
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PHOTO "-b 3 -b 4 -b 2 "

static const scarp_dataset_desc PLAIN = {0};
static const scarp_dataset_desc METRES = {.height_scale = 1};

static scarp_dataset_info describe(const char *path, scarp_dataset_desc desc) {
    scarp_dataset *dataset = open_terrain(path, desc, NULL);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    scarp_dataset_close(dataset);
    return info;
}

static void assert_opens(const char *path, const char *options) {
    translate(path, "%s", options);
    assert_whole_grid(path, METRES);
}

static void any_local_raster_that_gdal_reads_opens(void **state) {
    (void)state;
    assert_opens("a.img", "-of HFA");
    assert_opens("a.gpkg", "-of GPKG");
    assert_opens("a.cub", "-of ISIS3");
    assert_opens("a.pgm", "-of PNM -ot UInt16");
    assert_opens("half.tif", "-co NBITS=16");
    translate("by_content/a.img", "-of HFA");
    write_text("by_content/readme.txt", "Made on\n2024-05-01\n");
    assert_whole_grid("by_content", PLAIN);
    write_text(
        "grass.asc",
        "north: 1060\nsouth: 1000\neast: 1090\nwest: 1000\nrows: 2\ncols: 3\n1 2 3\n4 5 6\n");
    assert_near(describe("grass.asc", PLAIN).max_m, 6, 0);
    assert_near(describe("grass.asc", PLAIN).spacing_m.x, 30, 0);
    assert_opens("a.dat", "-of ZMap");
    assert_opens("a.zarr", "-of Zarr");
    assert_opens("a.nc", "-of netCDF");
    assert_opens("a4.nc", "-of netCDF -co FORMAT=NC4");
}

static void a_file_that_cannot_be_read_is_named_by_its_format(void **state) {
    (void)state;
    translate("cut.img", "-of HFA");
    translate("cut.nc", "-of netCDF");
    assert_int_equal(truncate("cut.img", 3000) | truncate("cut.nc", 5000), 0);
    write_text("roads.json", "{\"type\": \"FeatureCollection\", \"features\": []}");
    write_text("cloud.laz", "LASF");
    assert_refused("cut.img", PLAIN, "this HFA file is cut short");
    assert_refused("cut.nc", PLAIN, "cut short");
    assert_refused("roads.json", PLAIN, "GeoJSON");
    assert_refused("cloud.laz", PLAIN, "point cloud");
}

static bool is_input(const char *terrain, const char *path) {
    path_list inputs = {0};
    bool found = false;
    dataset_check_inputs(&(scarp_dataset_desc){&terrain, .path_count = 1}, &inputs, NULL);
    for (int i = 0; i < inputs.count; i++) {
        found |= path_is_same(inputs.paths[i], path);
    }
    path_list_free(&inputs);
    return found;
}

static void write_vrt(const char *path, const char *source) {
    char text[512];
    snprintf(
        text, sizeof text,
        "<VRTDataset rasterXSize='48' rasterYSize='32'><VRTRasterBand dataType='Float32' band='1'>"
        "<SimpleSource><SourceFilename relativeToVRT='1'>%s</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>",
        source);
    write_text(path, text);
}

static void a_vrt_reads_its_local_sources_and_counts_them_as_inputs(void **state) {
    (void)state;
    translate("vrt/source.bil", "-of EHdr");
    write_vrt("vrt/inner.vrt", "source.bil");
    write_vrt("outer.vrt", "vrt/inner.vrt");
    write_text("vrt/other.txt", "Not read.");
    assert_whole_grid("outer.vrt", PLAIN);
    assert_true(is_input("outer.vrt", "vrt/source.bil") && is_input("outer.vrt", "vrt/source.hdr"));
    assert_true(is_input("vrt", "vrt/source.prj") && !is_input("vrt", "vrt/other.txt"));
    assert_int_equal(remove("vrt/source.bil"), 0);
    assert_refused("outer.vrt", PLAIN, "missing");
}

static void an_alpha_band_marks_voids_in_heights_of_any_type(void **state) {
    (void)state;
    const char *const types[] = {"Float32", "Int16", "UInt16", "Float64"};
    for (int i = 0; i < 4; i++) {
        translate("alpha.tif", "-b 1 -b 2 -colorinterp gray,alpha -ot %s", types[i]);
        assert_int_equal(describe("alpha.tif", PLAIN).nodata_count, GIS_COLS);
    }
}

static void signed_bytes_shallow_grey_and_grey_as_rgb_keep_their_values(void **state) {
    (void)state;
    // Columns 0 to 47 become the bytes 209 to 255, and 255 again.
    translate("signed.bil", "-of EHdr -b 3 -ot Byte -scale 0 47 209 256");
    write_text("signed.hdr", "NROWS 32\nNCOLS 48\nNBITS 8\nPIXELTYPE SIGNEDINT\nULXMAP 900\nULYMAP "
                             "900\nXDIM 1\nYDIM 1\n");
    assert_near(describe("signed.bil", METRES).min_m, -47, 0);
    translate("four.png", "-b 4 -srcwin 0 0 8 12 -ot Byte -co NBITS=4");
    assert_near(describe("four.png", METRES).max_m, 11, 0);
    translate("grey16.tif", "-b 1 -b 1 -b 1 -ot UInt16 -co PHOTOMETRIC=RGB");
    translate("grey32.tif", "-b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB");
    translate("colour16.tif", PHOTO "-ot UInt16 -co PHOTOMETRIC=RGB");
    assert_whole_grid("grey16.tif", PLAIN);
    assert_whole_grid("grey32.tif", PLAIN);
    assert_refused("colour16.tif", PLAIN, "a colour picture");
}

static void a_prj_is_read_in_any_of_its_dialects(void **state) {
    (void)state;
    const struct {
        const char *text;
        double spacing_m, height_m;
    } cases[] = {
        {"Projection    UTM\r\nZone 12\r\nDatum NAD83\r\nZunits METERS\r\nUnits FEET\r\nSpheroid "
         "GRS80\r\nParameters\r\n",
         91.44, 100},
        {"PROJCRS[\"12N\",BASEGEOGCRS[\"WGS 84\",DATUM[\"WGS 84\",ELLIPSOID[\"WGS "
         "84\",6378137,298.257223563]]],\n"
         "CONVERSION[\"12N\",METHOD[\"Transverse Mercator\"],PARAMETER[\"Longitude of natural "
         "origin\",-111],\n"
         "PARAMETER[\"Scale factor at natural "
         "origin\",1]],CS[Cartesian,2],AXIS[\"x\",east],AXIS[\"y\",north],LENGTHUNIT[\"foot\",0."
         "3048]]",
         91.44, 30.48},
        {"\xef\xbb\xbf"
         "EPSG:26912+6360\n",
         300, 30.48},
    };
    write_text("feet.asc",
               "ncols 2\nnrows 1\nxllcorner 500000\nyllcorner 4000000\ncellsize 300\n100 50\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("feet.prj", cases[i].text);
        scarp_dataset_info info = describe("feet.asc", PLAIN);
        assert_near(info.spacing_m.x, cases[i].spacing_m, 0.001);
        assert_near(info.max_m, cases[i].height_m, 0.001);
    }
}

static void a_png_is_placed_by_its_aux_xml_or_any_world_file(void **state) {
    (void)state;
    translate("placed.png", "-ot UInt16 -a_scale 0.5 -a_offset 7");
    assert_near(describe("placed.png", PLAIN).spacing_m.x, 30, 0);
    assert_int_equal(describe("placed.png", PLAIN).body, SCARP_BODY_EARTH);
    assert_near(describe("placed.png", PLAIN).max_m,
                (describe("placed.png", METRES).max_m - 7) / 2 + 7, 0);
    assert_int_equal(remove("placed.png.aux.xml"), 0);
    const char *const names[] = {"placed.pngw", "placed.PGW", "placed.wld"};
    for (int i = 0; i < 3; i++) {
        write_text(names[i], "\xef\xbb\xbf"
                             "2,5\r\n0\r\n0\r\n-2,5\r\n1000\r\n1000\r\n");
        assert_near(describe("placed.png", PLAIN).spacing_m.x, 2.5, 0);
        write_text(names[i], "2.5\n0\n");
        const char *path = "placed.png";
        scarp_error error;
        assert_null(scarp_dataset_open(&(scarp_dataset_desc){&path, .path_count = 1}, &error));
        assert_contains(error.message, ON_WINDOWS ? "a world file" : names[i]); // In any case.
        assert_int_equal(remove(names[i]), 0);
    }
}

static void the_body_and_a_three_dimensional_system_survive_a_pack_and_an_export(void **state) {
    (void)state;
    const struct {
        const char *options;
        scarp_body body;
        double radius_m;
    } cases[] = {
        {"-a_srs EPSG:4979 -a_ullr 10 50 10.048 49.968", SCARP_BODY_EARTH, 6378137},
        {"-a_srs \"+proj=longlat +R=3396190\" -a_ullr 10 50 10.048 49.968", SCARP_BODY_OTHER,
         3396190},
        {"-a_srs \"+proj=stere +lat_0=90 +R=1737400\" -a_ullr -720 480 720 -480", SCARP_BODY_OTHER,
         1737400},
        {"-a_srs LOCAL_CS[site]", SCARP_BODY_UNKNOWN, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        translate("body.tif", "%s", cases[i].options);
        pack_terrain("body.tif", PLAIN, "body.scarp", 0);
        scarp_dataset *packed = open_terrain("body.scarp", PLAIN, NULL);
        assert_int_equal(scarp_dataset_describe(packed).body, cases[i].body);
        assert_int_equal(scarp_dataset_export(packed, &(scarp_save_desc){.path = "back.tif"}, NULL),
                         SCARP_OK);
        scarp_dataset_close(packed);
        assert_string_equal(assert_whole_grid("back.tif", PLAIN), "");
        assert_near(describe("back.tif", PLAIN).body_radius_m, cases[i].radius_m, 0);
    }
}

static void netcdf_axes_in_degrees_need_no_coordinate_system(void **state) {
    (void)state;
    translate("coarse.nc", "-of netCDF -a_srs EPSG:4326 -a_ullr 10 4 22 -4");
    size_t size = 0;
    char *bytes = read_bytes("coarse.nc", &size);
    for (size_t at = 0; at + 12 < size; at++) {
        bytes[at] = (char)(memcmp(bytes + at, "grid_mapping", 12) == 0 ? 'x' : bytes[at]);
    }
    write_bytes("coarse.nc", bytes, size);
    free(bytes);
    assert_near(describe("coarse.nc", PLAIN).spacing_m.x, 111319.5 / 4, 1);
}

static void cells_on_a_pole_have_their_true_size(void **state) {
    (void)state;
    // True at 71 degrees south, this map is 0.97277 of true scale at the pole.
    translate("pole.tif", "-a_srs EPSG:3031 -a_ullr -720 480 720 -480");
    assert_near(describe("pole.tif", PLAIN).spacing_m.x, 30 / 0.97277, 0.001);
    assert_near(describe("pole.tif", PLAIN).spacing_m.z, 30 / 0.97277, 0.001);
}

/// The imagery's pixel that lies nearest to a sample of the heights.
static void assert_draped(const char *terrain, const char *photo, scarp_texel sample,
                          const int rgb[3], double tolerance) {
    scarp_dataset *dataset =
        open_terrain(terrain, (scarp_dataset_desc){.imagery_path = photo}, NULL);
    const scarp_source *imagery = scarp_dataset_imagery(dataset);
    scarp_vec2 spacing_m = scarp_dataset_describe(dataset).spacing_m;
    scarp_texel at = {
        llround(((double)sample.x * spacing_m.x - imagery->origin_m.x) / imagery->spacing_m.x),
        llround(((double)sample.z * spacing_m.z - imagery->origin_m.z) / imagery->spacing_m.z)};
    uint8_t rgba[4];
    imagery->fill(imagery->user, 0, (scarp_box){at, {at.x + 1, at.z + 1}}, rgba);
    for (int c = 0; c < 4; c++) {
        if (abs(rgba[c] - (c < 3 ? rgb[c] : 255)) > tolerance) {
            fail_msg("%s has %d in channel %d", photo, rgba[c], c);
        }
    }
    scarp_dataset_close(dataset);
}

static void imagery_of_any_depth_band_order_or_packaging_has_its_colours(void **state) {
    (void)state;
    translate("ground.tif", "-srcwin 8 4 40 28");
    translate("16.tif", PHOTO "-ot UInt16 -scale 0 255 0 65535");
    translate("12.tif", PHOTO "-ot UInt16 -scale 0 255 0 3000");
    translate("unit.tif", PHOTO "-scale 0 255 0 1");
    translate("bgr.tif", "-b 2 -b 4 -b 3 -ot Byte -colorinterp blue,green,red");
    translate("sidecar.png", PHOTO "-ot Byte");
    translate("photos/west.tif", PHOTO "-ot UInt16 -scale 0 255 0 3000 -srcwin 0 0 20 32");
    translate("photos/east.tif",
              "-b 3 -b 4 -b 4 -ot UInt16 -scale 0 255 0 3000 -srcwin 20 0 28 32");
    translate("world.jpg", PHOTO "-ot Byte -co WORLDFILE=YES -co QUALITY=100");
    assert_int_equal(rename("world.wld", "world.jpgw") | remove("world.jpg.aux.xml"), 0);
    const char *const photos[] = {"16.tif",      "12.tif", "unit.tif", "bgr.tif",
                                  "sidecar.png", "photos", "world.jpg"};
    for (int i = 0; i < 7; i++) {
        assert_draped("ground.tif", photos[i], (scarp_texel){5, 16}, (int[]){13, 20, 255},
                      i == 6 ? 2 : 0);
    }
    assert_draped("ground.tif", "photos", (scarp_texel){30, 16}, (int[]){38, 20, 20}, 0);
}

static void imagery_meets_heights_across_180_degrees_and_on_a_pole(void **state) {
    (void)state;
    // Each pixel of the globe is 7.5 by 5.625 degrees.
    translate("globe.tif", PHOTO "-ot Byte -a_srs EPSG:4326 -a_ullr -180 90 180 -90");
    translate("east360.tif", "-a_srs EPSG:4326 -a_ullr 225 45 315 0");
    translate("across.tif", "-a_srs EPSG:4326 -a_ullr 135 45 225 0");
    translate("polar.tif", "-a_srs EPSG:3995 -a_ullr -2400000 1600000 2400000 -1600000");
    assert_draped("east360.tif", "globe.tif", (scarp_texel){2, 2}, (int[]){6, 8, 255}, 0);
    assert_draped("across.tif", "globe.tif", (scarp_texel){10, 2}, (int[]){44, 8, 255}, 1);
    assert_draped("across.tif", "globe.tif", (scarp_texel){38, 2}, (int[]){3, 8, 255}, 1);
    // 2,050 km from the pole toward 90 east is at 71.3 degrees north.
    assert_draped("polar.tif", "globe.tif", (scarp_texel){44, 16}, (int[]){35, 3, 255}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_local_raster_that_gdal_reads_opens),
        cmocka_unit_test(a_file_that_cannot_be_read_is_named_by_its_format),
        cmocka_unit_test(a_vrt_reads_its_local_sources_and_counts_them_as_inputs),
        cmocka_unit_test(an_alpha_band_marks_voids_in_heights_of_any_type),
        cmocka_unit_test(signed_bytes_shallow_grey_and_grey_as_rgb_keep_their_values),
        cmocka_unit_test(a_prj_is_read_in_any_of_its_dialects),
        cmocka_unit_test(a_png_is_placed_by_its_aux_xml_or_any_world_file),
        cmocka_unit_test(the_body_and_a_three_dimensional_system_survive_a_pack_and_an_export),
        cmocka_unit_test(netcdf_axes_in_degrees_need_no_coordinate_system),
        cmocka_unit_test(cells_on_a_pole_have_their_true_size),
        cmocka_unit_test(imagery_of_any_depth_band_order_or_packaging_has_its_colours),
        cmocka_unit_test(imagery_meets_heights_across_180_degrees_and_on_a_pole),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
#else
int main(void) {
    return 0;
}
#endif
