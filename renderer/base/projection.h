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
    float orthographic_m; ///< The depth at which those edges are measured; 0 in perspective.
    curvature curve;
} projection;

/// Checks a view and fills in its defaults.
scarp_status projection_make(projection *out, const scarp_view *view, scarp_error *error);

/// How much steeper slopes are shown than they are on the map.
static inline float projection_steepening(const projection *view) {
    return view->exaggeration / curvature_stepped_scale(&view->curve);
}

/// The rows of the matrix from eye-relative true metres to (right, up, ahead).
void projection_rows(const projection *view, vec3 rows[3]);

/// The unit direction, in true metres, through a point of the whole picture, from -1 to 1 each way.
void projection_ray(const projection *view, float x, float y, vec3 toward);
