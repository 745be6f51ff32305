// Tiled GeoTIFF of float metres, with NaN for no data and the source's georeferencing.
#include "dataset/export/export.h"

#include "base/status.h"

#ifdef SCARP_GDAL_LIBRARY
#include "base/box.h"
#include "dataset/import/gdal_library.h"
#include "dataset/raster/reporter.h"

#include <stdlib.h>

typedef struct geotiff {
    const gdal_library *gdal;
    GDALDatasetH handle;
    GDALRasterBandH band;
} geotiff;

/// Ends what `gdal_enter` began, and fails if anything since did.
static scarp_status leave(export_job *job, bool done, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    scarp_status status = SCARP_OK;
    if (!done || gdal->CPLGetLastErrorType() >= CE_Failure) {
        status = gdal_fail(gdal, SCARP_IO_FAILED, job->file.draft.path, "cannot write", error);
    }
    gdal_leave(gdal);
    return status;
}

static void describe(const geotiff *tiff, const terrain_metadata *metadata) {
    scarp_vec2 spacing_m = metadata->info.spacing_m;
    georef place = metadata->georef;
    if (!place.known) {
        place = (georef){
            .transform = {-spacing_m.x / 2, spacing_m.x, 0, spacing_m.z / 2, 0, -spacing_m.z}};
    }
    tiff->gdal->GDALSetGeoTransform(tiff->handle, place.transform);
    OGRSpatialReferenceH system = place.wkt ? gdal_parse_crs(tiff->gdal, place.wkt) : NULL;
    if (system) {
        tiff->gdal->GDALSetSpatialRef(tiff->handle, system);
        tiff->gdal->OSRDestroySpatialReference(system);
    }
    tiff->gdal->GDALSetRasterNoDataValue(tiff->band, NAN);
    tiff->gdal->GDALSetRasterUnitType(tiff->band, "m");
    tiff->gdal->CPLErrorReset();
}

static scarp_status begin(export_job *job, scarp_error *error) {
    geotiff *tiff = job->state = calloc(1, sizeof *tiff);
    if (!tiff) {
        return fail_memory(error, job->file.draft.path);
    }
    const gdal_library *gdal = tiff->gdal = gdal_load();
    if (!gdal) {
        return fail(error, SCARP_UNSUPPORTED, "%s: GeoTIFF needs GDAL, and %s is not installed",
                    job->file.draft.path, SCARP_GDAL_LIBRARY);
    }
    char name[PATH_LIMIT];
    char *options[] = {"TILED=YES",        "COMPRESS=DEFLATE",     "PREDICTOR=3",
                       "BIGTIFF=IF_SAFER", "NUM_THREADS=ALL_CPUS", NULL};
    const terrain_metadata *metadata = &job->input->metadata;
    gdal_enter(gdal);
    if (atomic_file_draft_path(&job->file, name)) {
        tiff->handle =
            gdal->GDALCreate(gdal->GDALGetDriverByName("GTiff"), name, (int)metadata->info.cols,
                             (int)metadata->info.rows, 1, GDT_Float32, options);
    }
    if (tiff->handle) {
        tiff->band = gdal->GDALGetRasterBand(tiff->handle, 1);
        describe(tiff, metadata);
    }
    return leave(job, tiff->handle != NULL, error);
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    const geotiff *tiff = job->state;
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    gdal_enter(tiff->gdal);
    CPLErr outcome =
        tiff->gdal->GDALRasterIOEx(tiff->band, GF_Write, (int)box.min.x, (int)box.min.z, cols, rows,
                                   heights_m, cols, rows, GDT_Float32, 0, 0, NULL);
    return leave(job, outcome == CE_None, error);
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    geotiff *tiff = job->state;
    if (tiff && tiff->handle) {
        gdal_enter(tiff->gdal);
        tiff->gdal->GDALClose(tiff->handle);
        scarp_status closed = leave(job, true, status == SCARP_OK ? error : NULL);
        status = status == SCARP_OK ? closed : status;
    }
    free(tiff);
    return status;
}

const export_format EXPORT_GEOTIFF = {"tif tiff", begin, put, end};
#else
static scarp_status refuse(export_job *job, scarp_error *error) {
    return fail(error, SCARP_UNSUPPORTED,
                "%s: GeoTIFF needs GDAL, which this build was made without", job->file.draft.path);
}

const export_format EXPORT_GEOTIFF = {"tif tiff", .begin = refuse};
#endif
