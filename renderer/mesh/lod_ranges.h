// Which level shades the ground at each distance from the eye.
#pragma once

#include "base/projection.h"
#include "clipmap/clipmap.h"

/// A level shades alone up to `blend_m`, and gives way to the next one by `end_m`.
typedef struct ring {
    int index; ///< In the clipmap's levels.
    float blend_m, end_m;
} ring;

/// The levels that can be drawn, finest first and consecutive. The last reaches any distance.
typedef struct rings {
    ring rings[MAX_LEVELS];
    int count;
} rings;

/// A ring ends where its valid texels do, or where they would be smaller than a pixel.
rings lod_ranges_make(const clipmap *map, const projection *view);

/// Stage 2i is ring i alone, and 2i + 1 is its blend with the next. Returns the stage that shades
/// everything from `near_m` to `far_m`, and narrows `same_m` to distances that share it.
int lod_stage_of(const rings *all, float near_m, float far_m, float same_m[2]);
