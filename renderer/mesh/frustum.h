// Culls a triangle of ground against the view's sides and the edge of the drawn area. A child is
// only tested against the limits that its parent crosses.
#pragma once

#include "mesh/screen_error.h"

enum {
    FRUSTUM_SIDES = 4,
    /// A mask of the limits that are crossed has a bit for each side, and then this one.
    CROSSES_EDGE = 1 << FRUSTUM_SIDES,
    CROSSES_ALL = 2 * CROSSES_EDGE - 1,
    CULLED = -1,
};

typedef struct frustum {
    vec3 normals[FRUSTUM_SIDES];    ///< They point inward.
    float offsets_m[FRUSTUM_SIDES]; ///< Of their planes from the eye.
    vec2 min_m, max_m;              ///< The drawn area.
    curvature curve;
} frustum;

/// Of slice `index` of `count` upright slices of the screen, counted from the left.
frustum frustum_make(const projection *view, scarp_area drawn_m, int index, int count);

/// Tests a right triangle of the map, apex first and relative to the eye, with all that is up to
/// `slack_m` above or below it. Returns those of `crosses` that it crosses too, or CULLED.
int frustum_test(const frustum *limits, const vec3 corners_m[3], float slack_m, int crosses);
