// A view's geometry, worked out once for a frame.
#pragma once

#include "base/curvature.h"

#include <scarp/renderer.h>

/// Directions are in the stretched space that is shown, where heights are exaggerated.
typedef struct projection {
    scarp_vec3 eye_m;
    vec3 right, up, ahead;
    vec2 heading;                 ///< The horizontal direction (x, z) of the yaw.
    float tan_half_x, tan_half_y; ///< Of the centred field of view that holds the whole picture.
    float focal_px;
    float exaggeration;
    float error_px;
    int width_px, height_px; ///< Of the whole picture, which alone decides the level of detail.

    scarp_rect viewport;
    /// The tangents of the viewport's edges from the axis: left and right, then bottom and top.
    double edges[2][2];
    float orthographic_m;       ///< The depth at which those edges are measured; 0 in perspective.
    double picture_edges[2][2]; ///< The same for the whole picture.
    curvature curve;
    /// What is culled for this view also serves any whose eye and axes are this near.
    float margin_m, margin_rad;
} projection;

/// Checks a view and fills in its defaults.
scarp_status projection_make(projection *out, const scarp_view *view, scarp_error *error);

/// How much steeper slopes are shown than they are on the map.
static inline float projection_steepening(const projection *view) {
    return view->exaggeration / curvature_stepped_scale(&view->curve);
}

/// A pixel's width (0) or height (1), in the units of `edges`.
static inline double projection_pixel(const projection *view, int axis) {
    return (view->edges[axis][1] - view->edges[axis][0]) /
           (axis ? view->viewport.height_px : view->viewport.width_px);
}

/// From (x, y, 1) in the viewport, from -1 to 1 each way, to the point that is shown there at a
/// depth of 1, in true metres.
void projection_rays(const projection *view, const vec2 jitter_px, mat3 rays);

/// The rows of the matrix from eye-relative true metres to (right, up, ahead).
void projection_rows(const projection *view, vec3 rows[3]);

/// The unit direction, in true metres, through a point of the whole picture, from -1 to 1 each way.
void projection_ray(const projection *view, float x, float y, vec3 toward);

/// The whole picture in a viewport of another size, with as coarse a mesh as suits that.
projection projection_thumbnail(const projection *view, int width_px, int height_px);

/// How far apart two views' eyes are, as shown, and the angle that turns one's axes to the other's.
double projection_apart_m(const projection *a, const projection *b);
double projection_apart_rad(const projection *a, const projection *b);

/// Whether `view` has the same lens as `planned`, and is within `share` of its margins.
bool projection_is_near(const projection *planned, const projection *view, double share);
