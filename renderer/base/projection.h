// A view's geometry, worked out once for a frame.
#pragma once

#include <cglm/cglm.h>
#include <scarp/renderer.h>

/// Directions are in the stretched space that is shown, where heights are exaggerated.
typedef struct projection {
    scarp_vec3 eye_m;
    vec3 right, up, ahead;
    vec2 heading;                 ///< The horizontal direction (x, z) of the yaw.
    float tan_half_x, tan_half_y; ///< The tangents of half the field of view.
    float focal_px;
    float exaggeration;
    float error_px;
    int width_px, height_px;
} projection;

/// Checks a view and fills in its defaults.
scarp_status projection_make(projection *out, const scarp_view *view, scarp_error *error);

/// The rows of the matrix from eye-relative true metres to (right, up, ahead).
void projection_rows(const projection *view, vec3 rows[3]);
