#include "shading/view_sector.h"

#include "shading/atmosphere.h"

view_sector sector_of(const projection *view, double farthest_m) {
    double cone_rad = atan(hypot((double)view->tan_half_x, view->tan_half_y));
    double flatness = hypot((double)view->ahead[0], view->ahead[2]);
    double steepest_rad = cone_rad + atan2(-view->ahead[1], flatness);
    // On the map, bearings differ from those that are drawn by up to this.
    const curvature *curve = &view->curve;
    double turn_rad = curve->skew_per_m * fmin(farthest_m, curve->terms.limit_m) + curve->shear_rad;
    return (view_sector){
        atan2((double)view->ahead[2], view->ahead[0]),
        sin(cone_rad) < flatness ? fmin(asin(sin(cone_rad) / flatness) + turn_rad, PI) : PI,
        steepest_rad < PI / 2 ? 1 / (tan(fmax(steepest_rad, 1e-6)) * curve->most_scale) : 0};
}

scarp_area sector_bounds_m(const projection *view, scarp_area area_m) {
    scarp_vec2 eye_m = {view->eye_m.x, view->eye_m.z};
    double radius_m = hypot(fmax(eye_m.x - area_m.min.x, area_m.max.x - eye_m.x),
                            fmax(eye_m.z - area_m.min.z, area_m.max.z - eye_m.z));
    view_sector seen = sector_of(view, radius_m);
    if (view->orthographic_m > 0 || seen.half_rad >= PI) {
        return area_m;
    }
    double reaches_m[4]; // East, south, west and north.
    for (int i = 0; i < 4; i++) {
        double off_rad = fabs(remainder(i * PI / 2 - seen.bearing_rad, 2 * PI)) - seen.half_rad;
        reaches_m[i] = radius_m * fmax(cos(fmax(off_rad, 0)), 0);
    }
    return (scarp_area){
        {fmax(eye_m.x - reaches_m[2], area_m.min.x), fmax(eye_m.z - reaches_m[3], area_m.min.z)},
        {fmin(eye_m.x + reaches_m[0], area_m.max.x), fmin(eye_m.z + reaches_m[1], area_m.max.z)}};
}
