#include "dataset/export/geotiff_writer.h"

#include "base/box.h"
#include "base/status.h"

georef geotiff_georef(const terrain_metadata *metadata) {
    scarp_vec2 spacing_m = metadata->info.spacing_m;
    georef local = {
        .known = true,
        .transform = {-spacing_m.x / 2, spacing_m.x, 0, spacing_m.z / 2, 0, -spacing_m.z}};
    return metadata->georef.known ? metadata->georef : local;
}

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

/// Ends what `gdal_enter` began, and fails if anything since did.
static scarp_status leave(const geotiff_writer *tiff, bool done, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    scarp_status status = SCARP_OK;
    if (!done || gdal->CPLGetLastErrorType() >= CE_Failure) {
        status = gdal_fail(gdal, SCARP_IO_FAILED, tiff->path, "cannot write", error);
    }
    gdal_leave(gdal);
    return status;
}

static void describe(const gdal_library *gdal, const geotiff_writer *tiff, georef place) {
    if (place.known) {
        gdal->GDALSetGeoTransform(tiff->handle, place.transform);
    }
    OGRSpatialReferenceH system = place.wkt ? gdal_parse_crs(gdal, place.wkt) : NULL;
    if (system) {
        gdal->GDALSetSpatialRef(tiff->handle, system);
        gdal->OSRDestroySpatialReference(system);
    }
    if (!tiff->colour) {
        GDALRasterBandH band = gdal->GDALGetRasterBand(tiff->handle, 1);
        gdal->GDALSetRasterNoDataValue(band, NAN);
        gdal->GDALSetRasterUnitType(band, "m");
    }
    gdal->CPLErrorReset();
}

scarp_status geotiff_begin(geotiff_writer *tiff, const geotiff_desc *desc, scarp_error *error) {
    *tiff = (geotiff_writer){.path = desc->file->draft.path, .colour = desc->colour};
    const gdal_library *gdal = gdal_load();
    if (!gdal) {
        return fail(error, SCARP_UNSUPPORTED, "%s: GeoTIFF needs GDAL, and %s is not installed",
                    tiff->path, SCARP_GDAL_LIBRARY);
    }
    char name[PATH_LIMIT];
    char *heights[] = {"TILED=YES",        "COMPRESS=DEFLATE",     "PREDICTOR=3",
                       "BIGTIFF=IF_SAFER", "NUM_THREADS=ALL_CPUS", NULL};
    char *picture[] = {"COMPRESS=LZW", "PREDICTOR=2", NULL}; // What publishing programs all read.
    gdal_enter(gdal);
    if (atomic_file_draft_path(desc->file, name)) {
        tiff->handle = gdal->GDALCreate(gdal->GDALGetDriverByName("GTiff"), name, (int)desc->cols,
                                        (int)desc->rows, tiff->colour ? 3 : 1,
                                        tiff->colour ? GDT_Byte : GDT_Float32,
                                        tiff->colour ? picture : heights);
    }
    if (tiff->handle) {
        describe(gdal, tiff, desc->georef);
    }
    return leave(tiff, tiff->handle != NULL, error);
}

scarp_status geotiff_put(geotiff_writer *tiff, scarp_box box, void *texels, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    GSpacing texel_bytes = tiff->colour ? 3 : 4;
    gdal_enter(gdal);
    CPLErr outcome = gdal->GDALDatasetRasterIOEx(
        tiff->handle, GF_Write, (int)box.min.x, (int)box.min.z, cols, rows, texels, cols, rows,
        tiff->colour ? GDT_Byte : GDT_Float32, tiff->colour ? 3 : 1, NULL, texel_bytes,
        texel_bytes * cols, 1, NULL);
    return leave(tiff, outcome == CE_None, error);
}

scarp_status geotiff_end(geotiff_writer *tiff, scarp_status status, scarp_error *error) {
    if (tiff->handle) {
        const gdal_library *gdal = gdal_load();
        gdal_enter(gdal);
        gdal->GDALClose(tiff->handle);
        scarp_status closed = leave(tiff, true, status == SCARP_OK ? error : NULL);
        status = status == SCARP_OK ? closed : status;
    }
    *tiff = (geotiff_writer){0};
    return status;
}
#else
scarp_status geotiff_begin(geotiff_writer *tiff, const geotiff_desc *desc, scarp_error *error) {
    *tiff = (geotiff_writer){0};
    return fail(error, SCARP_UNSUPPORTED,
                "%s: GeoTIFF needs GDAL, which this build was made without",
                desc->file->draft.path);
}

scarp_status geotiff_put(geotiff_writer *tiff, scarp_box box, void *texels, scarp_error *error) {
    (void)tiff, (void)box, (void)texels, (void)error;
    return SCARP_UNSUPPORTED;
}

scarp_status geotiff_end(geotiff_writer *tiff, scarp_status status, scarp_error *error) {
    (void)tiff, (void)error;
    return status;
}
#endif
