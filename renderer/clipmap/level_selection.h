// Decides which levels a view needs, and how large they are.
#pragma once

#include "base/projection.h"
#include "clipmap/clipmap.h"

typedef struct level_needs {
    const projection *view;
    int size_texels; ///< 0 to suit the view.
    double step_m;   ///< How far the eye moves in a frame.

    /// How far the ground is from the eye, as shown, if within `reach_m`. NaN if not yet known.
    double (*clearance_m)(const void *user, double reach_m);
    const void *user;
} level_needs;

/// Sets every level's `active`, and writes its wanted size. Until some level has told how near the
/// ground is, only the coarsest is active.
void select_levels(const level_needs *need, clipmap *map, int size_texels[MAX_LEVELS]);
