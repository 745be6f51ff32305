/// Writes a GeoTIFF through GDAL, a box at a time. The file appears whole or not at all.
#ifndef SCARP_GEOTIFF_H
#define SCARP_GEOTIFF_H

#include <scarp/dataset.h>

typedef struct scarp_geotiff scarp_geotiff;

typedef struct scarp_geotiff_desc {
    const char *path;
    int64_t cols, rows;
    bool colour;             ///< Three bytes a texel. Otherwise float metres, with NaN for no data.
    scarp_georef georef;     ///< Left out unless it is known.
    const char *attribution; ///< Optional. It becomes the copyright tag.
    bool has_baked_edits;    ///< So that they are not laid over it again.
    /// The floats are not heights, so they have no unit. They would shrink little, and so are not
    /// compressed.
    bool is_layer;
    bool in_bytes; ///< The floats are rounded to bytes. No data becomes 0.
} scarp_geotiff_desc;

SCARP_API scarp_geotiff *scarp_geotiff_create(const scarp_geotiff_desc *desc, scarp_error *error);

SCARP_API scarp_status scarp_geotiff_write(scarp_geotiff *tiff, scarp_box box, const void *texels,
                                           scarp_error *error);

/// Keeps the file if `status` is `SCARP_OK`, and returns that or its own failure. Takes NULL too.
SCARP_API scarp_status scarp_geotiff_close(scarp_geotiff *tiff, scarp_status status,
                                           scarp_error *error);

#endif
