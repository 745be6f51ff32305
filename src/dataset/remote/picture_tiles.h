// A tileset of pictures as a pyramid, of imagery or of the heights that its colours encode.
#pragma once

#include "dataset/raster/raster.h"
#include "dataset/remote/tile_pyramid.h"
#include "dataset/remote/tileset.h"

typedef struct picture_tiles {
    tileset *set;
    raster decoding; ///< How colours become heights.
    bool is_custom;  ///< By the metadata's own factors.
    tile_pyramid pyramid;
    atomic_size_t tile_bytes[ZOOM_LIMIT + 1]; ///< Of the largest that each zoom has brought.

    scarp_degrees anchor; ///< Where the set is entered.
    scarp_area wanted_uv; ///< The region that was asked for, within the set's bounds.
    scarp_vec2 found_uv;  ///< The anchor, or a place that has tiles if that has none.
    int found_zoom;       ///< The finest that gave a picture there.
    int failed_zoom;      ///< The finest of those just above it that gave no answer; or 0.
    tile_id survey_tile;  ///< A coarser one there, which is cached already.
} picture_tiles;

/// Takes the tiles' size and encoding from those at `desc`'s starting place. The set must outlive
/// the pictures, which start as zeros and own nothing.
scarp_status picture_tiles_open(picture_tiles *pictures, tileset *set, bool imagery,
                                const scarp_dataset_desc *desc, scarp_error *error);
