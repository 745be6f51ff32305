// The part of the map that a view can show. Calls no GL.
#pragma once

#include "base/projection.h"

/// The bearings that may be in view: the cone around the view's corners, seen from above.
typedef struct view_sector {
    double bearing_rad, half_rad;
    double nearest_per_height; ///< How far out level ground comes into view.
    scarp_vec2 inward[3];      ///< From one side, from behind the eye, and from the other side.
} view_sector;

view_sector sector_make(double bearing_rad, double half_rad);
view_sector sector_of(const projection *view, double farthest_m);

/// Encloses from west to east what a sector holds between two parallels, all relative to the eye.
/// Returns false if that is nothing.
bool sector_span(view_sector seen, double radius_m, double north_m, double south_m,
                 double span_m[2]);

/// The first is within a turn, and the rest may go on past it.
typedef struct segment_span {
    int first, count;
} segment_span;

/// The segments that a sector touches, of a ring that starts at a bearing.
segment_span sector_segments(view_sector seen, double from_rad, int segments);
