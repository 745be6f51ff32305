// Finds the lakes of surveyed heights. Their makers flatten water, so a lake is a wide patch of one
// exact height with higher ground nearly all around it.
#pragma once

#include "base/cover_source.h"

enum { FLAT_LAKE_LIMIT = 16 };

typedef struct flat_lake {
    scarp_area area_m;
    double level_m; ///< A little above the flat, over the ripples of invented detail.
    int64_t texels;
    uint8_t mask[LAKE_MASK_SIZE][LAKE_MASK_SIZE]; ///< 255 on the lake and its shore.
} flat_lake;

typedef struct flat_lakes {
    int count;
    flat_lake items[FLAT_LAKE_LIMIT]; ///< The largest.
} flat_lakes;

/// Reads one level of a source with an extent. Returns NULL if memory runs out; `free` it.
flat_lakes *flat_lakes_find(const scarp_source *heights);

/// The level of the lake whose mask holds a point, or NaN. `lakes` may be NULL.
double flat_lakes_level_m(const flat_lakes *lakes, scarp_vec2 at_m);
