#include "app/common/scene/default_sea.h"

#include "app/common/io/console.h"
#include "app/common/scene/height_grid.h"

#include <math.h>
#include <stdlib.h>

/// Less of the ground than this, or less deep, is noise along a shore.
static const double LEAST_SHARE = 0.01;
static const double LEAST_DEPTH_M = 2;

/// The shore of the Dead Sea is at about -440 m.
static const double DEEPEST_LAND_M = 450;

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

/// Ground at or below 0 m that hangs together.
typedef struct lowland {
    int count;
    double depth_sum_m, deepest_m;
    double distance; ///< From the grid's middle, in texels.
    bool is_open;    ///< It reaches the grid's edge, or a void.
} lowland;

/// A flood fill that leaps over a few texels of land, as a coarse grid closes narrow straits. It
/// raises what it finds, so that nothing is found twice.
static lowland flood_lowland(height_grid *grid, scarp_texel start, scarp_texel *queue) {
    const int leap = 4;
    scarp_box box = grid->box;
    lowland found = {.distance = INFINITY};
    queue[0] = start;
    for (int i = 0, queued = 1; i < queued; i++) {
        scarp_texel at = queue[i];
        found.distance = fmin(found.distance, hypot((double)(2 * at.x - box.min.x - box.max.x),
                                                    (double)(2 * at.z - box.min.z - box.max.z)));
        for (int64_t z = at.z - leap; z <= at.z + leap; z++) {
            for (int64_t x = at.x - leap; x <= at.x + leap; x++) {
                float height_m = height_grid_at(grid, (scarp_texel){x, z});
                found.is_open |= isnan(height_m);
                if (height_m <= 0) {
                    grid->heights_m[height_grid_index(grid, (scarp_texel){x, z})] = 1;
                    queue[queued++] = (scarp_texel){x, z};
                    found.count++;
                    found.depth_sum_m -= height_m;
                    found.deepest_m = fmax(found.deepest_m, -height_m);
                }
            }
        }
    }
    return found;
}

/// Whether the ground below 0 m is a basin that is cut off from the sea. On endless ground, that
/// nearest to the origin decides. Sets `*is_cut_short` if a wider grid could say otherwise.
static bool is_dry_basin(const scarp_source *heights, int zoom, bool *is_cut_short) {
    height_grid grid = {0};
    scarp_texel *queue = calloc(COARSE_GRID_SIDE * COARSE_GRID_SIDE + 1, sizeof *queue);
    lowland nearest = {.distance = INFINITY};
    bool has_open = false;
    bool is_read = queue && coarse_grid_read(&grid, heights, (scarp_vec2){0}, zoom, NULL);
    for (int64_t i = 0; is_read && i < box_area(grid.box); i++) {
        if (grid.heights_m[i] <= 0) {
            scarp_texel at = {grid.box.min.x + i % box_width(grid.box),
                              grid.box.min.z + i / box_width(grid.box)};
            lowland found = flood_lowland(&grid, at, queue);
            has_open |= found.is_open;
            nearest = found.distance < nearest.distance ? found : nearest;
        }
    }
    free(queue);
    free(grid.heights_m);
    bool may_be_dry =
        nearest.depth_sum_m > LEAST_DEPTH_M * nearest.count && nearest.deepest_m < DEEPEST_LAND_M;
    *is_cut_short = may_be_dry && nearest.is_open && heights->cols == 0;
    return may_be_dry && !(heights->cols == 0 ? nearest.is_open : has_open);
}

static bool has_dry_basin(const scarp_dataset *dataset, const scarp_reporter *reporter) {
    const scarp_source *heights = scarp_dataset_heights(dataset);
    bool is_cut_short = false;
    // Some 250 km of endless ground, and then 1,000 km.
    bool is_dry = is_dry_basin(heights, heights->cols == 0 ? -3 : 0, &is_cut_short) ||
                  (is_cut_short && is_dry_basin(heights, -5, &is_cut_short));
    if (is_dry) {
        report_note(reporter, "the ground below 0 m is cut off from the sea, so it is drawn dry; "
                              "--sea-level 0 floods it");
    }
    return is_dry;
}

static void note_coast(void *has_coast, const scarp_feature *land) {
    (void)land;
    *(bool *)has_coast = true;
}

bool dataset_has_sea(const scarp_dataset *dataset, const scarp_reporter *reporter) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    if (info.body == SCARP_BODY_UNKNOWN) {
        return info.min_m == 0 && info.max_m > 0 && share_below(dataset, 0) >= LEAST_SHARE;
    }
    const scarp_feature_source *map = scarp_dataset_features(dataset);
    bool is_mapped = false;
    if (map) {
        map->visit(map->user, &(scarp_feature_query){SCARP_FEATURE_LAND, .texel_m = 1e6},
                   note_coast, &is_mapped);
    }
    if (is_mapped) {
        return true; // The map says where it is.
    }
    if (info.cols == 0) {
        return !has_dry_basin(dataset, reporter);
    }
    bool has_coast = info.min_m == 0 || (info.min_m < 0 && info.max_m > 0);
    if (info.body != SCARP_BODY_EARTH || !has_coast ||
        (info.min_m < -LEAST_DEPTH_M && has_dry_basin(dataset, reporter))) {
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
