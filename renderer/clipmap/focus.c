#include "clipmap/focus.h"

#include "base/angles.h"

enum { MARCH_STEPS = 512 };

/// The focus leaves the eye as the field of view narrows from the first of these to the second.
#define WIDE_FOV_DEG 50
#define NARROW_FOV_DEG 25

/// Ground that the view passes over counts as if it were met this many times the gap further on,
/// so that the focus glides, and does not jump, when a ridge comes into view.
#define DISTANCE_PER_GAP 50

/// The point of the map that is shown this far along the view's axis.
static scarp_vec3 on_axis_m(const projection *view, double along_m) {
    scarp_vec3 drawn_m = {along_m * view->ahead[0], along_m * view->ahead[1] / view->exaggeration,
                          along_m * view->ahead[2]};
    return vec3_step(view->eye_m, curvature_to_map(&view->curve, drawn_m), 1);
}

/// The highest of the ground under a point on the view's axis and under the view's sides there.
static double highest_across_m(const projection *view, const level *top, scarp_vec3 at_m,
                               double along_m) {
    double highest_m = NAN;
    for (int side = -1; side <= 1; side++) {
        double off_m = side * along_m * view->tan_half_x;
        scarp_vec2 beside_m = {at_m.x + off_m * view->right[0], at_m.z + off_m * view->right[2]};
        highest_m = fmax(highest_m, level_surface_at(top, beside_m).height_m);
    }
    return highest_m;
}

/// How far along its axis the view first meets the ground, as shown, or 0 if it has none under it.
static double first_ground_m(const projection *view, const level *top) {
    scarp_vec3 eye_m = view->eye_m;
    scarp_area held = level_area_m(top, top->valid);
    double farthest_m = hypot(hypot(fmax(eye_m.x - held.min.x, held.max.x - eye_m.x),
                                    fmax(eye_m.z - held.min.z, held.max.z - eye_m.z)),
                              (eye_m.y - top->heights.min_m) * view->exaggeration);
    double first_m = INFINITY;
    for (int step = 0; step < MARCH_STEPS && farthest_m * step / MARCH_STEPS < first_m; step++) {
        double along_m = farthest_m * step / MARCH_STEPS;
        scarp_vec3 at_m = on_axis_m(view, along_m);
        double ground_m = highest_across_m(view, top, at_m, along_m) + top->error_m;
        double gap_m = (at_m.y - ground_m) * view->exaggeration - along_m * view->tan_half_y;
        if (!isnan(gap_m)) {
            // Ground that is above the view's lower edge was met somewhere since the last step.
            first_m =
                fmin(first_m, along_m + fmax(DISTANCE_PER_GAP * gap_m, -farthest_m / MARCH_STEPS));
        }
    }
    return isfinite(first_m) ? fmax(first_m, 0) : 0;
}

/// The middle of an orthographic viewport, at the depth where the ground should be.
static scarp_vec3 viewport_centre_m(const projection *view) {
    double across = 0.5 * (view->edges[0][0] + view->edges[0][1]);
    double upward = 0.5 * (view->edges[1][0] + view->edges[1][1]);
    double ray[3];
    for (int i = 0; i < 3; i++) {
        ray[i] = view->ahead[i] + across * view->right[i] + upward * view->up[i];
    }
    return vec3_step(view->eye_m, (scarp_vec3){ray[0], ray[1] / view->exaggeration, ray[2]},
                     view->orthographic_m);
}

focus focus_find(const projection *view, const clipmap *heights, double most_lead) {
    if (view->orthographic_m > 0) {
        return (focus){.at_m = viewport_centre_m(view)};
    }
    double fov_deg = 2 * atanf(view->tan_half_y) / RADIANS_PER_DEGREE;
    double share = clamp((WIDE_FOV_DEG - fov_deg) / (WIDE_FOV_DEG - NARROW_FOV_DEG), 0, 1);
    int top = clipmap_coarsest(heights);
    double along_m =
        share > 0 && top >= 0 ? share * first_ground_m(view, &heights->levels[top]) : 0;

    // This lead gives the LOD ranges their greatest reach along the view's corners.
    double tangent = hypotf(view->tan_half_x, view->tan_half_y);
    double lead = share * fmin(hypot(1, tangent) - tangent, most_lead);
    return (focus){on_axis_m(view, along_m), {lead * view->ahead[0], lead * view->ahead[2]}};
}
