#include "software/occlusion_horizon.h"

#include "base/angles.h"

/// The columns reach past the view's sides, as a pitched camera sees wider than a level one.
#define WIDTH_IN_VIEWS 1.4F
#define MARGIN_PX 0.2F

void horizon_init(horizon *skyline, const projection *view, bool enabled) {
    for (int column = 0; column < HORIZON_COLUMNS; column++) {
        skyline->rise[column] = -INFINITY;
    }
    skyline->open[0] = skyline->open[1] = -1;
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

void horizon_open(horizon *skyline, scarp_area holes_m) {
    double least = INFINITY;
    double most = -INFINITY;
    int ahead = 0;
    for (int i = 0; i < 4; i++) {
        scarp_vec2 at_m = {i & 1 ? holes_m.max.x : holes_m.min.x,
                           i & 2 ? holes_m.max.z : holes_m.min.z};
        double forward_m = at_m.x * skyline->heading[0] + at_m.z * skyline->heading[1];
        double right_m = at_m.z * skyline->heading[0] - at_m.x * skyline->heading[1];
        double column = right_m / forward_m * skyline->columns_per_tangent + 0.5 * HORIZON_COLUMNS;
        ahead += forward_m > 0;
        least = fmin(least, column - 1);
        most = fmax(most, column + 2);
    }
    if (ahead > 0) {
        skyline->open[0] = ahead < 4 ? 0 : (int)clamp(least, -1, HORIZON_COLUMNS);
        skyline->open[1] = ahead < 4 ? HORIZON_COLUMNS : (int)clamp(most, -1, HORIZON_COLUMNS);
    }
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
        bool is_open = column >= skyline->open[0] && column <= skyline->open[1];
        skyline->rise[column] =
            !is_open && rise > skyline->rise[column] ? rise : skyline->rise[column];
    }
}
