// Writes a GeoTIFF through GDAL, a box at a time.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/atomic_file.h"

typedef struct geotiff_desc {
    const atomic_file *file;
    int64_t cols, rows;
    bool colour;   ///< Three bytes a texel. Otherwise float metres, with NaN for no data.
    georef georef; ///< Left out unless it is known.
} geotiff_desc;

/// All zeros is closed.
typedef struct geotiff_writer {
    void *handle;
    const char *path;
    bool colour;
} geotiff_writer;

/// The terrain's georeferencing, or else its own metres with north up. The text is not copied.
georef geotiff_georef(const terrain_metadata *metadata);

scarp_status geotiff_begin(geotiff_writer *tiff, const geotiff_desc *desc, scarp_error *error);
scarp_status geotiff_put(geotiff_writer *tiff, scarp_box box, void *texels, scarp_error *error);

/// Follows `geotiff_begin` also if that failed. Returns `status` or its own failure.
scarp_status geotiff_end(geotiff_writer *tiff, scarp_status status, scarp_error *error);
