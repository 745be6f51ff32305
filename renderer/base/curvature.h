// From map metres to drawn metres, both relative to the eye: a cubic that undoes the map's
// projection, and the drop of a paraboloid. Upright lines stay upright, and keep their length.
// shaders/gl/curvature.glsl has the same.
#pragma once

#include <cglm/cglm.h>
#include <scarp/globe.h>

/// What shaders read, as vec4s. All zeros changes nothing.
typedef struct curvature_terms {
    vec2 shift[SCARP_GLOBE_TERMS];
    float drop_per_m;
    float limit_m; ///< The higher terms grow no further than this, so the map never folds.
} curvature_terms;

typedef struct curvature {
    curvature_terms terms;
    bool is_round;
    float least_scale, most_scale; ///< Enclose 1, and the drawn length of a map metre at the eye.
    float shear_rad;               ///< The most that a bearing differs between the two, at the eye.
    /// Within a radius r, the drawn surface bulges upward by at most `sag_per_m` r^2, and sideways
    /// by `skew_per_m` r^2. A map line from the eye turns by at most `skew_per_m` for each metre.
    float sag_per_m, skew_per_m;
    float past_horizon_m; ///< On the map.
} curvature;

/// Whether the radius and the terms are within what `curvature_of` takes.
bool curvature_is_valid(const scarp_globe *globe);
curvature curvature_of(const scarp_globe *globe);

/// `drawn_m` may be `map_m`.
static inline void curvature_to_drawn(const curvature *curve, const vec3 map_m, vec3 drawn_m) {
    const vec2 *t = curve->terms.shift;
    float x = glm_clamp(map_m[0], -curve->terms.limit_m, curve->terms.limit_m);
    float z = glm_clamp(map_m[2], -curve->terms.limit_m, curve->terms.limit_m);
    vec2 shift_m;
    for (int i = 0; i < 2; i++) {
        shift_m[i] = map_m[0] * t[0][i] + map_m[2] * t[1][i] +
                     x * x * (t[2][i] + x * t[5][i] + z * t[6][i]) + x * z * t[3][i] +
                     z * z * (t[4][i] + x * t[7][i] + z * t[8][i]);
    }
    x = map_m[0] + shift_m[0];
    z = map_m[2] + shift_m[1];
    drawn_m[1] = map_m[1] - curve->terms.drop_per_m * (x * x + z * z);
    drawn_m[0] = x;
    drawn_m[2] = z;
}

/// Returns `map_m` on a flat world, and else fills and returns `drawn_m`.
static inline const float *curvature_drawn(const curvature *curve, const vec3 map_m, vec3 drawn_m) {
    if (!curve->is_round) {
        return map_m;
    }
    curvature_to_drawn(curve, map_m, drawn_m);
    return drawn_m;
}

scarp_vec3 curvature_to_map(const curvature *curve, scarp_vec3 drawn_m);

/// In map metres, how far away the horizon may be from this height. Infinite on a flat world.
double curvature_horizon_m(const curvature *curve, double height_m);

/// The drawn length of a map metre at the eye, in steps of 3% so that what is baked with it lasts.
float curvature_stepped_scale(const curvature *curve);
