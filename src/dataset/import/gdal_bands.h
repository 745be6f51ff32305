// Makes heights or RGBA of a GDAL dataset's bands. Only for a build with GDAL, inside `gdal_run`.
#pragma once

#include "dataset/import/gdal_library.h"
#include "dataset/raster/raster.h"

typedef struct band_layout {
    int numbers[4];   ///< Of grey, or of red, green and blue; then of any alpha.
    int colour_count; ///< 1 or 3.
    int unused_count;
    bool has_alpha;
    bool signed_bytes; ///< Before version 3.7, GDAL reads them as unsigned.
} band_layout;

/// Also sets all in `grid` that the bands say: its type, scale, unit and no-data value.
void bands_choose(band_layout *layout, GDALDatasetH handle, raster *grid, bool imagery);

/// Sets the scale, offset, unit and no-data value, where the band has them.
void bands_read_scale(GDALRasterBandH band, raster *grid);

/// A `raster_reader`. Returns `SCARP_IO_FAILED`, and leaves the message to the caller, if GDAL
/// fails.
scarp_status bands_read(const band_layout *layout, GDALDatasetH handle, const raster *grid,
                        scarp_box box, void *texels, ptrdiff_t stride, scarp_error *error);
