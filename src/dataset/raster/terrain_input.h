// What the importers hand to the grid, the packer and the exporters.
#pragma once

#include "dataset/raster/local_projection.h"
#include "dataset/raster/raster.h"

/// All that is known of a terrain besides its texels.
typedef struct terrain_metadata {
    scarp_dataset_info info;
    quantization quantum;
    scarp_georef georef;
    bool has_degrees;
    local_projection degrees; ///< Longitude in `x` and latitude in `z`. Longitude does not wrap.
    imagery_frame imagery;    ///< With no columns if there is none.
    terrain_notes notes;
} terrain_metadata;

/// All zeros is a closed input.
typedef struct terrain_input {
    terrain_metadata metadata; ///< Its WKT belongs to `heights`. It has no statistics yet.
    raster heights, imagery;
    bool is_layer, in_bytes; ///< For an export: as in `scarp_geotiff_desc`.
    double download_bytes;   ///< Roughly what reading all of it takes from a server.
    atomic_bool has_gaps;    ///< A server denied some tiles, and may have them another time.
} terrain_input;
