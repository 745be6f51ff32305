#define _POSIX_C_SOURCE 200809L
#include "support/gis_files.h"

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"
#include "dataset/import/gdal_offline.h"
#include "support/posix.h"
#include "system/shared_library.h"

#include <gdal_utils.h>
#include <string.h>

static GDALDatasetH make_input(const gdal_library *gdal) {
    GDALDatasetH input = gdal->GDALCreate(gdal->GDALGetDriverByName("MEM"), "", GIS_COLS, GIS_ROWS,
                                          4, GDT_Float32, NULL);
    float pixels[GIS_ROWS][GIS_COLS][4];
    for (int z = 0; z < GIS_ROWS; z++) {
        for (int x = 0; x < GIS_COLS; x++) {
            memcpy(pixels[z][x], (float[]){rough_height_m(x, z), z ? 255 : 0, (float)x, (float)z},
                   sizeof pixels[z][x]);
        }
    }
    assert_int_equal(gdal->GDALDatasetRasterIOEx(input, GF_Write, 0, 0, GIS_COLS, GIS_ROWS, pixels,
                                                 GIS_COLS, GIS_ROWS, GDT_Float32, 4, NULL,
                                                 sizeof pixels[0][0], sizeof pixels[0],
                                                 sizeof(float), NULL),
                     CE_None);
    OGRSpatialReferenceH crs = gdal_parse_crs(gdal, "EPSG:32612");
    gdal->GDALSetSpatialRef(input, crs);
    gdal->OSRDestroySpatialReference(crs);
    gdal->GDALSetGeoTransform(input, (double[]){4e5, 30, 0, 4e6, 0, -30});
    return input;
}

void translate(const char *path, const char *options, ...) {
    const gdal_library *gdal = gdal_load();
    void *library = shared_library_open(SCARP_GDAL_LIBRARY);
    __typeof__(GDALTranslateOptionsNew) *parse = NULL;
    __typeof__(GDALTranslateOptionsFree) *free_options = NULL;
    __typeof__(GDALTranslate) *convert = NULL;
    if (!gdal || !shared_library_find(library, "GDALTranslateOptionsNew", &parse) ||
        !shared_library_find(library, "GDALTranslateOptionsFree", &free_options) ||
        !shared_library_find(library, "GDALTranslate", &convert)) {
        fail_msg("GDAL did not load");
    }
    char line[512] = "-b 1 ";
    va_list arguments;
    va_start(arguments, options);
    vsnprintf(line + (strstr(options, "-b ") ? 0 : 5), sizeof line - 5, options, arguments);
    va_end(arguments);
    char driver[32] = "GTiff";
    if (strstr(line, "-of ")) {
        sscanf(strstr(line, "-of "), "-of %31s", driver);
    }
    if (ON_WINDOWS && !gdal->GDALGetDriverByName(driver)) {
        skip(); // The zip's GDAL is a small one.
    }
    make_folders(path);
    gdal_offline_enter();
    bool admitted = gdal_offline_admit_netcdf(path);
    gdal_enter(gdal);
    char **words = gdal->CSLTokenizeString2(line, " ", CSLT_HONOURSTRINGS);
    GDALTranslateOptions *parsed = parse(words, NULL);
    GDALDatasetH input = make_input(gdal);
    GDALDatasetH output = parsed ? convert(path, input, parsed, NULL) : NULL;
    if (!output) {
        fail_msg("%s: %s", path, gdal->CPLGetLastErrorMsg());
    }
    gdal->GDALClose(output);
    gdal->GDALClose(input);
    free_options(parsed);
    gdal->CSLDestroy(words);
    gdal_leave(gdal);
    if (admitted) {
        gdal_offline_expel_netcdf();
    }
    gdal_offline_leave();
}
#endif

const char *assert_whole_grid(const char *path, scarp_dataset_desc desc) {
    static listener heard;
    scarp_dataset *dataset = open_terrain(path, desc, &heard);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    if (info.cols != GIS_COLS || info.rows != GIS_ROWS) {
        fail_msg("%s has %d x %d samples", path, (int)info.cols, (int)info.rows);
    }
    for (int i = 0; i < GIS_COLS * GIS_ROWS; i++) {
        double height_m = sample_at(dataset, i % GIS_COLS, i / GIS_COLS);
        if (!(fabs(height_m - rough_height_m(i % GIS_COLS, i / GIS_COLS)) < 0.01)) {
            fail_msg("%s has %g at sample %d", path, height_m, i);
        }
    }
    scarp_dataset_close(dataset);
    return heard.notes;
}
