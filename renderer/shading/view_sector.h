// The part of the map that a view can show. Calls no GL.
#pragma once

#include "base/projection.h"

/// The bearings that may be in view: the cone around the view's corners, seen from above.
typedef struct view_sector {
    double bearing_rad, half_rad;
    double nearest_per_height; ///< How far out level ground comes into view.
} view_sector;

view_sector sector_of(const projection *view, double farthest_m);

/// Encloses what the view can show of an area.
scarp_area sector_bounds_m(const projection *view, scarp_area area_m);
