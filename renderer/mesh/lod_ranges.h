// Which level stands for the ground at each distance, and where it blends into the next (the LOD
// ranges of Strugar, "Continuous Distance-Dependent Level of Detail", 2009).
#pragma once

#include "clipmap/focus.h"

/// The distance that ranges are measured in; shaders/mesh/lod_distance.glsl has the same. With no
/// lead it is the distance from the focus. With one, a range of radius R is an ellipse that has
/// the focus at its rear, and fits a window of that radius whose centre is `lead * R` ahead.
typedef struct lod_metric {
    vec3 focus_m; ///< Relative to the eye.
    vec3 scale;
    vec2 lead;
} lod_metric;
_Static_assert(sizeof(lod_metric) == 8 * sizeof(float), "Shaders read it as two vec4");

/// `at_m` is relative to the eye.
static inline float lod_distance_m(const lod_metric *metric, const float at_m[3]) {
    float x = (at_m[0] - metric->focus_m[0]) * metric->scale[0];
    float y = (at_m[1] - metric->focus_m[1]) * metric->scale[1];
    float z = (at_m[2] - metric->focus_m[2]) * metric->scale[2];
    return sqrtf(x * x + y * y + z * z) - x * metric->lead[0] - z * metric->lead[1];
}

/// The most that the distance can change over a step of this length along x and z.
float lod_most_change_m(const lod_metric *metric, scarp_vec2 step_m);

/// A level stands alone up to `blend_m`, and gives way to the next one by `end_m`.
typedef struct lod_range {
    int index; ///< In the clipmap's levels.
    float blend_m, end_m;
} lod_range;

/// The levels that can be drawn, finest first and consecutive. Each range is at least twice the
/// one before, and the last reaches any distance.
typedef struct lod_ranges {
    lod_metric metric;
    lod_range ranges[MAX_LEVELS];
    int count;
} lod_ranges;

/// For shading. Distances are as shown, and a range also ends where its texels would alias.
lod_ranges lod_ranges_for_shading(const clipmap *map, const projection *view, const focus *centre);

/// For heights. Distances are horizontal and in proportion to texels, so a range fills its window.
lod_ranges lod_ranges_for_heights(const clipmap *map, const projection *view, const focus *centre);

/// Whether the levels of `used` still reach as far in `now`, or with `exactly`, just as far.
bool lod_ranges_hold(const lod_ranges *used, const lod_ranges *now, bool exactly);

/// Keeps the ranges where they are in the world, for another eye.
void lod_ranges_move(lod_ranges *all, scarp_vec3 from_m, scarp_vec3 to_m);

/// Stage 2i is range i alone, and 2i + 1 is its blend with the next. Returns the stage that shades
/// everything from `near_m` to `far_m`, and narrows `same_m` to distances that share it.
int lod_stage_of(const lod_ranges *all, float near_m, float far_m, float same_m[2]);
