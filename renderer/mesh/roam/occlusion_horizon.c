#include "mesh/roam/occlusion_horizon.h"

/// The columns reach past the view's sides, as a pitched camera sees wider than a level one.
#define WIDTH_IN_VIEWS 1.4F
#define MARGIN_PX 0.2F

void horizon_init(horizon *skyline, const projection *view, bool enabled) {
    for (int column = 0; column < HORIZON_COLUMNS; column++) {
        skyline->rise[column] = -INFINITY;
    }
    skyline->heading[0] = view->heading[0];
    skyline->heading[1] = view->heading[1];
    skyline->columns_per_tangent =
        enabled ? HORIZON_COLUMNS / (2 * WIDTH_IN_VIEWS * view->tan_half_x) : 0;
    skyline->margin = MARGIN_PX / (view->focal_px * view->exaggeration);
    skyline->curve = view->curve;
    // Toward the sides, ground is further than it is forward, and an angle takes more columns.
    float secant = hypotf(1, view->tan_half_x);
    skyline->drift_per_m = view->curve.skew_per_m / view->curve.least_scale *
                           skyline->columns_per_tangent * secant * secant * secant;
}

void horizon_raise(horizon *skyline, const horizon_point *from, const horizon_point *to) {
    int first = (int)from->column + 1;
    int last = (int)to->column;
    if (first > last || from->nearness == 0 || to->nearness == 0) {
        return;
    }
    // A column stands for the skyline half a column to each side, so it takes the edge's lowest
    // there.
    float slope = (to->rise - from->rise) / (to->column - from->column);
    float start = from->rise - 0.5F * fabsf(slope) - skyline->margin;
    for (int column = first; column <= last; column++) {
        float rise = start + slope * ((float)column - from->column);
        skyline->rise[column] = rise > skyline->rise[column] ? rise : skyline->rise[column];
    }
}
