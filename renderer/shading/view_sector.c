#include "shading/view_sector.h"

#include "base/box.h"
#include "shading/atmosphere.h"

view_sector sector_make(double bearing_rad, double half_rad) {
    view_sector made = {bearing_rad, .half_rad = half_rad};
    for (int side = -1; side <= 1; side++) {
        double inward_rad = bearing_rad + side * (PI / 2 - half_rad);
        made.inward[side + 1] = (scarp_vec2){cos(inward_rad), sin(inward_rad)};
    }
    return made;
}

view_sector sector_of(const projection *view, double farthest_m) {
    double cone_rad = atan(hypot((double)view->tan_half_x, view->tan_half_y));
    double flatness = hypot((double)view->ahead[0], view->ahead[2]);
    double steepest_rad = cone_rad + atan2(-view->ahead[1], flatness);
    // On the map, bearings differ from those that are drawn by up to this.
    const curvature *curve = &view->curve;
    double turn_rad = curve->skew_per_m * fmin(farthest_m, curve->terms.limit_m) + curve->shear_rad;
    view_sector seen = sector_make(
        atan2((double)view->ahead[2], view->ahead[0]),
        sin(cone_rad) < flatness ? fmin(asin(sin(cone_rad) / flatness) + turn_rad, PI) : PI);
    seen.nearest_per_height =
        steepest_rad < PI / 2 ? 1 / (tan(fmax(steepest_rad, 1e-6)) * curve->most_scale) : 0;
    return seen;
}

bool sector_span(view_sector seen, double radius_m, double north_m, double south_m,
                 double span_m[2]) {
    double nearest_m = fmax(fmax(north_m, -south_m), 0);
    if (nearest_m > radius_m) {
        return false;
    }
    span_m[1] = sqrt(radius_m * radius_m - nearest_m * nearest_m);
    span_m[0] = -span_m[1];
    // A convex sector lies within its two sides, and ahead of the eye.
    for (int side = 0; side < 3 && seen.half_rad <= PI / 2; side++) {
        double room_m = fmax(north_m * seen.inward[side].z, south_m * seen.inward[side].z);
        double east = seen.inward[side].x;
        span_m[0] = east > 0 ? fmax(span_m[0], -room_m / east) : span_m[0];
        span_m[1] = east < 0 ? fmin(span_m[1], -room_m / east) : span_m[1];
    }
    return span_m[0] <= span_m[1];
}

segment_span sector_segments(view_sector seen, double from_rad, int segments) {
    double per_rad = segments / (2 * PI);
    double first = floor((seen.bearing_rad - seen.half_rad - from_rad) * per_rad);
    return (segment_span){(int)floor_mod((int64_t)first, segments),
                          (int)fmin(2 * seen.half_rad * per_rad + 2, segments)};
}
