// Decides which levels a view needs, and how large they are.
#pragma once

#include "base/projection.h"
#include "clipmap/clipmap.h"

typedef struct demand {
    const lens *view;
    int size_texels; ///< 0 to suit the view.
    double step_m;   ///< How far the eye moves in a frame.

    /// How far the ground is from the eye, as shown, if within `reach_m`. NaN if not yet known.
    double (*clearance_m)(const void *user, double reach_m);
    const void *user;
} demand;

/// Sets every level's `active`, and writes its wanted size. Until some level has told how near the
/// ground is, only the coarsest is active.
void demand_apply(const demand *need, clipmap *map, int size_texels[MAX_LEVELS]);
