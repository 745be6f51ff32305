// Web Mercator (EPSG:3857), with the world as a unit square: `uv` runs east from 180 degrees west,
// and south from 85.05 degrees north.
#pragma once

#include "base/angles.h"
#include "base/wgs84.h"

#include <scarp/dataset.h>

#define TURN_RADIANS (360 * RADIANS_PER_DEGREE)

static inline scarp_vec2 mercator_uv(scarp_degrees place) {
    return (scarp_vec2){0.5 + place.longitude_deg / 360,
                        0.5 - asinh(tan(place.latitude_deg * RADIANS_PER_DEGREE)) / TURN_RADIANS};
}

static inline scarp_degrees mercator_degrees(scarp_vec2 uv) {
    return (scarp_degrees){atan(sinh((0.5 - uv.z) * TURN_RADIANS)) / RADIANS_PER_DEGREE,
                           remainder((uv.x - 0.5) * 360, 360)};
}

/// The size of the square when it is true to scale at a latitude. The two sides differ, because the
/// projection treats the ellipsoid's latitudes as a sphere's.
static inline scarp_vec2 mercator_size_m(double latitude_deg) {
    double latitude = latitude_deg * RADIANS_PER_DEGREE;
    double bulge = 1 - WGS84_ECCENTRICITY_SQUARED * pow(sin(latitude), 2);
    double east_m = TURN_RADIANS * WGS84_RADIUS_M * cos(latitude) / sqrt(bulge);
    return (scarp_vec2){east_m, east_m * (1 - WGS84_ECCENTRICITY_SQUARED) / bulge};
}

/// Its east edge is past 1 if it crosses 180 degrees.
static inline scarp_area mercator_area(scarp_degrees south_west, scarp_degrees north_east) {
    scarp_vec2 low = mercator_uv(south_west);
    scarp_vec2 high = mercator_uv(north_east);
    return (scarp_area){{low.x, clamp(high.z, 0, 1)},
                        {high.x + (high.x < low.x), clamp(low.z, 0, 1)}};
}

static inline bool mercator_encloses(scarp_area area, scarp_vec2 uv) {
    return uv.x - floor(uv.x - area.min.x) <= area.max.x && uv.z >= area.min.z &&
           uv.z <= area.max.z;
}

/// Cuts an area to the bounds, on whichever turn of the world is nearest. False if none is left.
static inline bool mercator_clip(scarp_area *area, scarp_area bounds) {
    if (bounds.max.x - bounds.min.x < 1) {
        double turns = round((area->min.x + area->max.x - bounds.min.x - bounds.max.x) / 2);
        area->min.x = fmax(area->min.x, bounds.min.x + turns);
        area->max.x = fmin(area->max.x, bounds.max.x + turns);
    }
    area->min.z = fmax(area->min.z, bounds.min.z);
    area->max.z = fmin(area->max.z, bounds.max.z);
    return area->min.x < area->max.x && area->min.z < area->max.z;
}

/// The point that lies so many shares of an area east and south of its corner.
static inline scarp_vec2 area_at(scarp_area area, double east, double south) {
    return (scarp_vec2){area.min.x + east * (area.max.x - area.min.x),
                        area.min.z + south * (area.max.z - area.min.z)};
}
