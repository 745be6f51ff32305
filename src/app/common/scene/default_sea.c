#include "app/common/scene/default_sea.h"

#include "app/common/io/console.h"
#include "app/common/scene/height_grid.h"

#include <math.h>
#include <stdlib.h>

/// Less of the ground than this, or less deep, is noise along a shore.
static const double LEAST_SHARE = 0.01;
static const double LEAST_DEPTH_M = 2;

/// The share of the valid ground that is at or below a height. NaN if there is no memory.
static double share_below(const scarp_dataset *dataset, double height_m) {
    height_grid grid;
    if (!coarse_grid_read(&grid, scarp_dataset_heights(dataset), (scarp_vec2){0}, 0, NULL)) {
        return NAN;
    }
    double below = 0;
    double valid = 0;
    for (int i = 0; i < box_area(grid.box); i++) {
        below += grid.heights_m[i] <= height_m;
        valid += !isnan(grid.heights_m[i]);
    }
    free(grid.heights_m);
    return below / valid;
}

bool dataset_has_sea(const scarp_dataset *dataset, const scarp_reporter *reporter) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    if (info.body == SCARP_BODY_UNKNOWN) {
        return info.min_m == 0 && info.max_m > 0 && share_below(dataset, 0) >= LEAST_SHARE;
    }
    if (info.cols == 0) {
        return true; // The whole Earth.
    }
    bool has_coast = info.min_m == 0 || (info.min_m < 0 && info.max_m > 0);
    if (info.body != SCARP_BODY_EARTH || !has_coast) {
        return false;
    }
    double hidden = info.min_m < -LEAST_DEPTH_M ? share_below(dataset, -LEAST_DEPTH_M) : 0;
    if (hidden >= LEAST_SHARE) {
        report_note(reporter,
                    "water covers %.0f%% of the ground, down to %.0f m; --sea-level none shows it",
                    100 * hidden, info.min_m);
    }
    return true;
}
