// The ground under scattered things, read from the resident levels. Calls no GL and no source.
#pragma once

#include "clipmap/clipmap.h"
#include "mesh/roam/error_pyramid.h"

typedef struct footing {
    const clipmap *map;
    const relief *reliefs; ///< One for each level.
} footing;

typedef struct foothold {
    double height_m; ///< NaN where there is no data.
    scarp_vec2 rise; ///< Per metre east and south.
} foothold;

/// Whether `texels` of a level enclose all of an area that is within the level's extent.
bool footing_covers(const level *lv, scarp_box texels, scarp_area area_m);

/// The level by which to decide what grows in an area, or -1 while that is not resident there.
/// It is the same wherever the eye is, so that the decision is too.
int footing_judge(const footing *ground, scarp_area area_m);

/// The triangulated surface of one level.
foothold footing_on(const footing *ground, int index, scarp_vec2 at_m);

/// That of the finest level that is resident at a point, up to `coarsest`.
foothold footing_finest(const footing *ground, int coarsest, scarp_vec2 at_m);
