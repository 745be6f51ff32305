// The skyline of the ground that has been selected so far, for skipping what lies behind it.
//
// It is kept as a level camera would see it, where every column is a vertical plane through the
// eye. Along such a plane, ground that comes later and is lower than the skyline is hidden
// (Lloyd and Egbert, "Horizon Occlusion Culling for Real-time Rendering of Hierarchical
// Terrains", 2002).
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
} horizon;

void horizon_init(horizon *skyline, const projection *view, bool enabled);

/// Adds an edge of the ground. Only one that runs from left to right counts.
void horizon_raise(horizon *skyline, const horizon_point *from, const horizon_point *to);

static inline horizon_point horizon_project(const horizon *skyline, const float at_m[3]) {
    float forward_m = at_m[0] * skyline->heading[0] + at_m[2] * skyline->heading[1];
    float right_m = at_m[2] * skyline->heading[0] - at_m[0] * skyline->heading[1];
    float nearness = 1 / forward_m;
    float column = right_m * nearness * skyline->columns_per_tangent + 0.5F * HORIZON_COLUMNS;
    bool seen = forward_m > 1e-3F && column >= 0 && column < HORIZON_COLUMNS - 1 &&
                skyline->columns_per_tangent > 0 && !isnan(at_m[1]);
    return seen ? (horizon_point){column, at_m[1] * nearness, nearness} : (horizon_point){0};
}

/// Whether a triangle is hidden, with everything up to `bound_m` above it.
static inline bool horizon_hides(const horizon *skyline, const horizon_point *a,
                                 const horizon_point *b, const horizon_point *c, float bound_m) {
    float top = max_of_3(a->rise + bound_m * a->nearness, b->rise + bound_m * b->nearness,
                         c->rise + bound_m * c->nearness);
    if (!(top < skyline->rise[(int)a->column]) ||
        min_of_3(a->nearness, b->nearness, c->nearness) == 0) {
        return false;
    }
    int last = (int)max_of_3(a->column, b->column, c->column) + 1;
    for (int column = (int)min_of_3(a->column, b->column, c->column); column <= last; column++) {
        if (top >= skyline->rise[column]) {
            return false;
        }
    }
    return true;
}
