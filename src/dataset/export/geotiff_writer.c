#include <scarp/geotiff.h>

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/atomic_file.h"

#include <stdlib.h>

struct scarp_geotiff {
    atomic_file file;
    void *handle;
    bool colour;
};

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

/// Ends what `gdal_enter` began, and fails if anything since did.
static scarp_status leave(const scarp_geotiff *tiff, bool done, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    scarp_status status = SCARP_OK;
    if (!done || gdal->CPLGetLastErrorType() >= CE_Failure) {
        status = gdal_fail(gdal, SCARP_IO_FAILED, tiff->file.draft.path, "cannot write", error);
    }
    gdal_leave(gdal);
    return status;
}

static void describe(const gdal_library *gdal, const scarp_geotiff *tiff,
                     const scarp_geotiff_desc *desc) {
    scarp_georef place = desc->georef;
    if (desc->attribution && desc->attribution[0]) {
        gdal->GDALSetMetadataItem(tiff->handle, COPYRIGHT_ITEM, desc->attribution, NULL);
    }
    if (desc->has_baked_edits) {
        gdal->GDALSetMetadataItem(tiff->handle, BAKED_EDITS_ITEM, "YES", NULL);
    }
    if (place.known) {
        gdal->GDALSetGeoTransform(tiff->handle, place.transform);
    }
    OGRSpatialReferenceH system = place.wkt ? gdal_parse_crs(gdal, place.wkt) : NULL;
    if (system) {
        gdal->GDALSetSpatialRef(tiff->handle, system);
        gdal->OSRDestroySpatialReference(system);
    }
    if (!tiff->colour && !desc->in_bytes) {
        GDALRasterBandH band = gdal->GDALGetRasterBand(tiff->handle, 1);
        gdal->GDALSetRasterNoDataValue(band, NAN);
        gdal->GDALSetRasterUnitType(band, desc->is_layer ? "" : "m");
    }
    gdal->CPLErrorReset();
}

scarp_geotiff *scarp_geotiff_create(const scarp_geotiff_desc *desc, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    if (!gdal) {
        fail(error, SCARP_UNSUPPORTED, "%s: GeoTIFF needs GDAL, and %s is not installed",
             desc->path, SCARP_GDAL_LIBRARY);
        return NULL;
    }
    scarp_geotiff *tiff = calloc(1, sizeof *tiff);
    if (!tiff) {
        fail_memory(error, desc->path);
        return NULL;
    }
    if (atomic_file_begin(&tiff->file, desc->path, error) != SCARP_OK) {
        free(tiff);
        return NULL;
    }
    tiff->colour = desc->colour;
    char name[PATH_LIMIT];
    // The default level takes twice as long, for a file that is 5% smaller.
    char *heights[] = {"TILED=YES",        "COMPRESS=DEFLATE",     "PREDICTOR=3", "ZLEVEL=2",
                       "BIGTIFF=IF_SAFER", "NUM_THREADS=ALL_CPUS", NULL};
    char *picture[] = {"COMPRESS=LZW", "PREDICTOR=2", NULL}; // What publishing programs all read.
    char *layer[] = {"TILED=YES", NULL};
    char **floats = desc->in_bytes || desc->is_layer ? layer : heights;
    gdal_enter(gdal);
    if (atomic_file_draft_path(&tiff->file, name)) {
        tiff->handle = gdal->GDALCreate(gdal->GDALGetDriverByName("GTiff"), name, (int)desc->cols,
                                        (int)desc->rows, tiff->colour ? 3 : 1,
                                        tiff->colour || desc->in_bytes ? GDT_Byte : GDT_Float32,
                                        tiff->colour ? picture : floats);
    }
    if (tiff->handle) {
        describe(gdal, tiff, desc);
    }
    scarp_status status = leave(tiff, tiff->handle != NULL, error);
    if (status != SCARP_OK) {
        scarp_geotiff_close(tiff, status, NULL);
        return NULL;
    }
    return tiff;
}

scarp_status scarp_geotiff_write(scarp_geotiff *tiff, scarp_box box, const void *texels,
                                 scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    GSpacing texel_bytes = tiff->colour ? 3 : 4;
    gdal_enter(gdal);
    CPLErr outcome = gdal->GDALDatasetRasterIOEx(
        tiff->handle, GF_Write, (int)box.min.x, (int)box.min.z, cols, rows, (void *)texels, cols,
        rows, tiff->colour ? GDT_Byte : GDT_Float32, tiff->colour ? 3 : 1, NULL, texel_bytes,
        texel_bytes * cols, 1, NULL);
    return leave(tiff, outcome == CE_None, error);
}

scarp_status scarp_geotiff_close(scarp_geotiff *tiff, scarp_status status, scarp_error *error) {
    if (!tiff) {
        return status;
    }
    if (tiff->handle) {
        const gdal_library *gdal = gdal_load();
        gdal_enter(gdal);
        gdal->GDALClose(tiff->handle);
        scarp_status closed = leave(tiff, true, status == SCARP_OK ? error : NULL);
        status = status == SCARP_OK ? closed : status;
    }
    status = atomic_file_end(&tiff->file, status, error);
    free(tiff);
    return status;
}
#else
scarp_geotiff *scarp_geotiff_create(const scarp_geotiff_desc *desc, scarp_error *error) {
    fail(error, SCARP_UNSUPPORTED, "%s: GeoTIFF needs GDAL, which this build was made without",
         desc->path);
    return NULL;
}

scarp_status scarp_geotiff_write(scarp_geotiff *tiff, scarp_box box, const void *texels,
                                 scarp_error *error) {
    (void)tiff, (void)box, (void)texels, (void)error;
    return SCARP_UNSUPPORTED;
}

scarp_status scarp_geotiff_close(scarp_geotiff *tiff, scarp_status status, scarp_error *error) {
    (void)tiff, (void)error;
    return status;
}
#endif
