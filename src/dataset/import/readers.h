// The reader of each format. It fills in a raster that `raster_begin` has started.
#pragma once

#include "dataset/raster/raster.h"
#include "system/folders.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"

enum {
    PICTURE_PIXEL_LIMIT = 16385 * 16385,
    TEXT_IN_MEMORY = 1 << 24, ///< A text grid with more samples is parsed into a scratch file.
};

enum {
    RASTER_HEIGHTS = 0,
    RASTER_IMAGERY = 1,
    RASTER_HEADER = 2, ///< With either: no texels will be read.
};

typedef struct raster_request {
    const scarp_dataset_desc *desc;
    bool imagery, header_only;
    input_file
        file; ///< Not open for GDAL. A reader that needs it later takes it, and leaves zeros.
    const char *gdal_name; ///< Optional: what GDAL opens in place of the raster's path.
    int overview;          ///< For GDAL: 0 for the full size, 1 for its first overview, and so on.
} raster_request;

typedef scarp_status format_opener(raster *grid, raster_request *request, scarp_error *error);

format_opener raw_open;
format_opener picture_open; ///< PNG and JPEG.
format_opener exr_open;
format_opener esri_ascii_open;
format_opener xyz_open;
format_opener pack_open;
format_opener gdal_open;

/// Gives a raster that another reader has opened what GDAL finds in its .aux.xml.
scarp_status gdal_read_sidecars(raster *grid, scarp_error *error);

/// The name of the GDAL driver that takes the file or folder for a raster, or NULL.
const char *gdal_identify(const char *path);

/// Adds the files that GDAL reads for this one. False for lack of memory.
bool gdal_list_files(const char *path, path_list *files);
