// The ground under scattered instances, read from the resident levels. Calls no GL and no source.
#pragma once

#include "clipmap/clipmap.h"

typedef struct height_sample {
    double height_m; ///< NaN where there is no data.
    scarp_vec2 rise; ///< Per metre east and south.
} height_sample;

/// Whether `texels` of a level enclose all of an area that is within the level's extent.
bool texels_cover(const level *lv, scarp_box texels, scarp_area area_m);

/// The level by which to decide what grows in an area, or -1 while that is not resident there.
/// It is the same wherever the eye is, so that the decision is too.
int placement_level(const clipmap *ground, scarp_area area_m);

/// The triangulated surface of one level.
height_sample height_sample_at(const clipmap *ground, int index, scarp_vec2 at_m);

/// That of the finest level that is resident at a point, up to `coarsest`.
height_sample height_sample_finest(const clipmap *ground, int coarsest, scarp_vec2 at_m);
