// The readers. Each fills in a raster that `raster_begin` has started.
#pragma once

#include "dataset/raster/raster.h"

/// Headerless heightmaps.
#define RAW_EXTENSIONS "raw r8 r16 r32 f32"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"

enum {
    PICTURE_PIXEL_LIMIT = 16385 * 16385,
    TEXT_IN_MEMORY = 1 << 24, ///< A text grid with more samples is parsed into a scratch file.
};

typedef enum raster_use {
    RASTER_HEIGHTS,
    RASTER_IMAGERY,
    RASTER_HEADER, ///< Only the size, georeferencing and unit of the heights will be looked at.
} raster_use;

/// What a format's reader is asked to open.
typedef struct raster_request {
    const scarp_dataset_desc *desc;
    raster_use use;
    input_file file; ///< A reader that needs it later takes it, and leaves zeros.
} raster_request;

/// Opens one file of any format, with `desc`'s reading options. Close it whatever the outcome.
scarp_status raster_open(raster *grid, const char *path, const scarp_dataset_desc *desc,
                         raster_use use, scarp_error *error);

typedef scarp_status format_opener(raster *grid, raster_request *request, scarp_error *error);

format_opener raw_open;
format_opener picture_open; ///< PNG and JPEG.
format_opener gdal_open;
format_opener esri_ascii_open;
format_opener xyz_open;
format_opener pack_open;

/// Takes the coordinate system from a .prj file beside the raster, if there is one.
scarp_status sidecar_read_system(raster *grid, scarp_error *error);

/// Takes the place from a world file with `extension` or .wld, if there is one, and then the
/// system.
scarp_status sidecar_read_world(raster *grid, const char *extension, scarp_error *error);
