// The readers. Each fills in a raster that `raster_begin` has started.
#pragma once

#include "terrain/import/raster.h"

/// Headerless heightmaps.
#define RAW_EXTENSIONS "raw r8 r16 r32 f32"

typedef scarp_status format_opener(raster *grid, raster_request *request, scarp_error *error);

format_opener raw_open;
format_opener picture_open; ///< PNG and JPEG.
format_opener gdal_open;
