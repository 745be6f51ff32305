// Distances to the segments of a path on the ground plane.
#pragma once

#include "base/angles.h"
#include "base/box.h"

#include <scarp/base.h>

typedef struct segment_point {
    double share; ///< Of the way along the segment, from 0 to 1.
    double distance_m;
} segment_point;

/// The point of a segment that is nearest to `at_m`. The segment may have no length.
static inline segment_point segment_nearest(scarp_vec2 from_m, scarp_vec2 to_m, scarp_vec2 at_m) {
    scarp_vec2 along = {to_m.x - from_m.x, to_m.z - from_m.z};
    scarp_vec2 off = {at_m.x - from_m.x, at_m.z - from_m.z};
    double length_m2 = along.x * along.x + along.z * along.z;
    double share = length_m2 > 0 ? clamp((off.x * along.x + off.z * along.z) / length_m2, 0, 1) : 0;
    off = (scarp_vec2){off.x - share * along.x, off.z - share * along.z};
    return (segment_point){share, sqrt(off.x * off.x + off.z * off.z)};
}

/// The ground within `margin_m` of a segment's bounding box.
static inline scarp_area segment_bounds_m(scarp_vec2 from_m, scarp_vec2 to_m, double margin_m) {
    return (scarp_area){{fmin(from_m.x, to_m.x) - margin_m, fmin(from_m.z, to_m.z) - margin_m},
                        {fmax(from_m.x, to_m.x) + margin_m, fmax(from_m.z, to_m.z) + margin_m}};
}

static inline scarp_vec2 on_ground_plane(scarp_vec3 at_m) {
    return (scarp_vec2){at_m.x, at_m.z};
}

/// How far a stream's bed is under its water, at a distance from its middle.
static inline double stream_depth_m(double width_m, double distance_m) {
    double across = fmin(2 * distance_m / width_m, 1);
    return fmin(0.1 + 0.06 * width_m, 1.2) * (1 - across * across);
}
