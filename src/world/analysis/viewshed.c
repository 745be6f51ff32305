#include "world/analysis/viewshed.h"

#include "base/angles.h"
#include "world/height_boxes.h"

/// At the target's furthest corner.
static const double RAYS_PER_TEXEL = 1.5;

/// The gaps between rays that a fan shares with the next, so that rounding leaves no texel out.
enum { SHARED_GAPS = 3 };

void viewshed_fill(const scarp_observer *observer, const sweep_target *target) {
    const double turn_rad = 360 * RADIANS_PER_DEGREE;
    scarp_vec2 spacing_m = scarp_source_spacing_m(observer->heights, target->level);
    scarp_area area_m = area_of_box(box_grow(target->box, 1), spacing_m);
    scarp_vec2 eye_m = {observer->eye_m.x, observer->eye_m.z};
    // The bearings of the target's outline, which the projection bends.
    double first_rad = 0;
    double left_rad = 0;
    double right_rad = 0;
    double reach_m = 0;
    for (int i = 0; i < 9; i++) {
        int row = i / 3;
        scarp_vec3 drawn_m = scarp_globe_to_drawn(
            &observer->location.globe,
            (scarp_vec3){area_m.min.x + (area_m.max.x - area_m.min.x) * (i % 3) / 2 - eye_m.x, 0,
                         area_m.min.z + (area_m.max.z - area_m.min.z) * row / 2 - eye_m.z});
        double yaw_rad = yaw_deg_of(drawn_m) * RADIANS_PER_DEGREE;
        first_rad = i == 0 ? yaw_rad : first_rad;
        left_rad = fmin(left_rad, remainder(yaw_rad - first_rad, turn_rad));
        right_rad = fmax(right_rad, remainder(yaw_rad - first_rad, turn_rad));
        reach_m = fmax(reach_m, hypot(drawn_m.x, drawn_m.z));
    }
    bool surrounds =
        areas_touch(area_m, (scarp_area){eye_m, eye_m}) || right_rad - left_rad > 0.45 * turn_rad;
    double spread = fmin(fmin(spacing_m.x, spacing_m.z) / (RAYS_PER_TEXEL * reach_m),
                         sweep_widest_fan_rad(observer->heights) / MOST_RAYS);
    double gaps = (surrounds ? turn_rad : right_rad - left_rad) / spread;
    for (int64_t gap = -SHARED_GAPS; (double)gap < gaps; gap += MOST_RAYS - 1 - SHARED_GAPS) {
        int count = (int)fmin(gaps - (double)gap + 2 + SHARED_GAPS, MOST_RAYS);
        ray_bundle fan = {count,
                          first_rad + left_rad + ((double)gap + (count - 1) / 2.0) * spread,
                          spread,
                          .to_m = fmin(reach_m, LONGEST_SIGHT_M),
                          .cells =
                              target->level > 0 ? SPARING_CELLS : sweep_cells(observer->heights),
                          .target = target};
        for (int ray = 0; ray < count; ray++) {
            fan.rises[ray] = -1e9F;
        }
        sweep(observer, &fan, NULL);
    }
    scarp_texel own = {texel_floor(eye_m.x / spacing_m.x + 0.5),
                       texel_floor(eye_m.z / spacing_m.z + 0.5)};
    if (box_holds(target->box, own.x, own.z)) { // No ray crosses it.
        float height_m = 0;
        read_padded(observer->heights, target->level, (scarp_box){own, {own.x + 1, own.z + 1}},
                    &height_m);
        target->is_clear[index_in(target->box, own.x, own.z)] = isnan(height_m) ? NAN : 1;
    }
}
