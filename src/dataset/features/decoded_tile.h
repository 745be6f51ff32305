// The features of one vector tile, and where the tile lies.
#pragma once

#include <scarp/features.h>

enum { FEATURE_NAME_BYTES = 96 };

typedef struct vector_tile {
    scarp_feature *features;
    int first[SCARP_FEATURE_KINDS + 1]; ///< Where each kind starts in them.
    scarp_feature_vertex *vertices;
    char (*names)[FEATURE_NAME_BYTES];
} vector_tile;

typedef struct tile_frame {
    /// Places a point, which is given from 0 to 1 across the tile, eastward and southward.
    scarp_vec2 (*to_metres)(const void *user, scarp_vec2 in_tile);
    const void *user;
    uint64_t name;   ///< Tells the tile from others, for its features' ids.
    scarp_area land; ///< The part of the tile that is a SCARP_FEATURE_LAND, if any.
} tile_frame;
