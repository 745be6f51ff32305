// A set of vector tiles, laid on a dataset's map as a source of features.
#pragma once

#include "dataset/features/packed_tiles.h"
#include "dataset/remote/tile_loader.h"

typedef struct feature_tiles {
    const scarp_dataset *dataset;
    scarp_reporter reporter;
    endpoint from;
    tileset set; ///< Of a pack, only its metadata.
    packed_tiles packed;
    tile_pyramid pyramid;
    tile_loader *loader;
    scarp_feature_source source;
    bool has_coast;

    /// The dataset places points within this. Beyond it, Web Mercator has a size of `world_m`.
    scarp_area terrain_uv;
    scarp_vec2 world_m;

    _Atomic double rest_until_ms; ///< After a failure, nothing is asked for until then.
} feature_tiles;

/// Opens `desc`'s features, or those of its pack. Leaves `opened` NULL if there are none, or if
/// their server fails and they are not `required`.
scarp_status feature_tiles_open(feature_tiles **opened, const scarp_dataset *dataset,
                                const scarp_dataset_desc *desc, bool required, scarp_error *error);

/// `tiles` may be NULL.
void feature_tiles_close(feature_tiles *tiles);

/// For the tiles of a terrain that has an extent.
packing_desc feature_tiles_packing(feature_tiles *tiles, const scarp_reporter *reporter);
