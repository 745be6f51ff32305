// The skyline of the ground that has been selected so far, for skipping what lies behind it.
//
// It is kept as a level camera would see it, where every column is a vertical plane through the
// eye. Along such a plane, ground that comes later and is lower than the skyline is hidden
// (Lloyd and Egbert, "Horizon Occlusion Culling for Real-time Rendering of Hierarchical
// Terrains", 2002).
//
// On a round world the columns are those of the map, in which the ground is walked from near to
// far, and only the rise is as drawn.
#pragma once

#include "mesh/screen_error.h"

enum { HORIZON_COLUMNS = 1024 };

typedef struct horizon_point {
    float column;
    float rise;     ///< Height over forward distance.
    float nearness; ///< One over forward distance; 0 for a point that is in no column.
} horizon_point;

typedef struct horizon {
    float rise[HORIZON_COLUMNS];
    vec2 heading;
    float columns_per_tangent; ///< 0 if nothing is to be hidden.
    float margin;              ///< Of rise, for the rasteriser's rounding.
    curvature curve;
    float drift_per_m; ///< How many columns a drawn ray may cross for each metre forward.
    int open[2];       ///< The first and the last column in which nothing is hidden.
} horizon;

void horizon_init(horizon *skyline, const projection *view, bool enabled);

/// Hides nothing on the bearings of an area with holes, which is relative to the eye: a ray that
/// goes in there may come out anywhere beyond.
void horizon_open(horizon *skyline, scarp_area holes_m);

/// Adds an edge of the ground. Only one that runs from left to right counts.
void horizon_raise(horizon *skyline, const horizon_point *from, const horizon_point *to);

static inline horizon_point horizon_project(const horizon *skyline, const float at_m[3]) {
    float forward_m = at_m[0] * skyline->heading[0] + at_m[2] * skyline->heading[1];
    float right_m = at_m[2] * skyline->heading[0] - at_m[0] * skyline->heading[1];
    float nearness = 1 / forward_m;
    float column = right_m * nearness * skyline->columns_per_tangent + 0.5F * HORIZON_COLUMNS;
    bool seen = forward_m > 1e-3F && column >= 0 && column < HORIZON_COLUMNS - 1 &&
                skyline->columns_per_tangent > 0 && !isnan(at_m[1]);
    float y_m = at_m[1];
    if (seen && skyline->curve.is_round) {
        vec3 drawn_m;
        curvature_to_drawn(&skyline->curve, at_m, drawn_m);
        y_m = drawn_m[1];
        forward_m = drawn_m[0] * skyline->heading[0] + drawn_m[2] * skyline->heading[1];
        nearness = 1 / forward_m;
        seen = forward_m > 1e-3F;
    }
    return seen ? (horizon_point){column, y_m * nearness, nearness} : (horizon_point){0};
}

/// Whether a triangle is hidden, with everything up to `bound_m` above it.
static inline bool horizon_hides(const horizon *skyline, const horizon_point *a,
                                 const horizon_point *b, const horizon_point *c, float bound_m) {
    float top = max_of_3(a->rise + bound_m * a->nearness, b->rise + bound_m * b->nearness,
                         c->rise + bound_m * c->nearness);
    float nearness = min_of_3(a->nearness, b->nearness, c->nearness);
    if (!(top < skyline->rise[(int)a->column]) || nearness == 0) {
        return false;
    }
    float left = min_of_3(a->column, b->column, c->column);
    float right = max_of_3(a->column, b->column, c->column);
    if (skyline->drift_per_m > 0) {
        left -= skyline->drift_per_m / nearness;
        right += skyline->drift_per_m / nearness;
        if (!(left >= 0 && right < HORIZON_COLUMNS - 1)) {
            return false;
        }
    }
    for (int column = (int)left; column <= (int)right + 1; column++) {
        if (top >= skyline->rise[column]) {
            return false;
        }
    }
    return true;
}
