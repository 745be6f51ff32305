// Screen-space error: how many pixels a wrong height moves a point by. Both meshes split by it.
#pragma once

#include "base/projection.h"

/// A view, in the form that the measure needs.
typedef struct screen_error {
    vec2 heading;
    float sin_pitch, cos_pitch;
    float edge_cosine; ///< Depth over distance, in the view's corners.
    /// On a round world, a flat triangle of radius r is wrong by this times r^2.
    float bend_per_m;
} screen_error;

/// Seen from straight above, a wrong height hardly moves on screen, but it shows once the eye
/// moves. So the sine of the angle from the vertical counts as at least this.
#define LEAST_SINE 0.3F
#define TINY_M 1e-6F

// Unlike fminf and fmaxf, these compile to one instruction, also in a vectorised loop.
static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline float min_of_3(float a, float b, float c) {
    return smaller(smaller(a, b), c);
}

static inline float max_of_3(float a, float b, float c) {
    return larger(larger(a, b), c);
}

static inline screen_error screen_error_of(const projection *view) {
    return (screen_error){.heading = {view->heading[0], view->heading[1]},
                          .sin_pitch = view->ahead[1],
                          .cos_pitch =
                              view->ahead[0] * view->heading[0] + view->ahead[2] * view->heading[1],
                          .edge_cosine = 1 / hypotf(1, hypotf(view->tan_half_x, view->tan_half_y)),
                          .bend_per_m = view->curve.sag_per_m + view->curve.skew_per_m};
}

/// Turns an error, as an angle on the map, into a share of the view's `error_px`.
static inline float screen_error_allowance(const projection *view) {
    return view->focal_px * view->exaggeration / (view->error_px * view->curve.least_scale);
}

typedef struct screen_scale {
    float per_depth; ///< One over the depth.
    float rad_per_m; ///< The length on screen of an upright step.
} screen_scale;

/// For ground within `radius_m` of a point, which is relative to the eye and exaggerated.
static inline screen_scale screen_scale_at(const screen_error *view, float x_m, float y_m,
                                           float z_m, float radius_m) {
    float forward_m = x_m * view->heading[0] + z_m * view->heading[1];
    float sideways_m = (z_m * view->heading[0] - x_m * view->heading[1]) * view->sin_pitch;
    float distance_m = sqrtf(x_m * x_m + y_m * y_m + z_m * z_m) + TINY_M;
    float depth_m =
        larger(forward_m * view->cos_pitch + y_m * view->sin_pitch, distance_m * view->edge_cosine);
    float per_depth = 1 / depth_m;
    float sine =
        larger(sqrtf(forward_m * forward_m + sideways_m * sideways_m) * per_depth, LEAST_SINE);
    return (screen_scale){per_depth, sine / larger(depth_m - 0.5F * radius_m, TINY_M)};
}
