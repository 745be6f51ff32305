#include "app/common/scene/height_grid.h"

#include "base/box.h"
#include "base/source_calls.h"
#include "base/status.h"

#include <stdlib.h>

#include <math.h>

static const double ENDLESS_SPAN_M = 30000;

scarp_area source_area_m(const scarp_source *source) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, 0);
    return (scarp_area){.max = {(double)(source->cols - 1) * spacing_m.x,
                                (double)(source->rows - 1) * spacing_m.z}};
}

static bool is_wide_enough(const scarp_source *source, int level) {
    if (source->cols == 0) {
        return scarp_source_spacing_m(source, level).x * COARSE_GRID_SIDE >= ENDLESS_SPAN_M;
    }
    scarp_box extent = scarp_source_extent(source, level);
    return extent.max.x <= COARSE_GRID_SIDE && extent.max.z <= COARSE_GRID_SIDE;
}

static int grid_level(const scarp_source *source) {
    int level = 0;
    while (level < 30 && !is_wide_enough(source, level)) {
        level++;
    }
    return level;
}

int coarse_grid_most_zoom(const scarp_source *source) {
    int level = grid_level(source);
    return (int)min_i64(max_i64(level, 4), level - source->finest_level);
}

static scarp_box grid_box(const scarp_source *source, int level, scarp_vec2 centre_m) {
    const int64_t side = COARSE_GRID_SIDE;
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_box extent = scarp_source_extent(source, level);
    scarp_texel min = {
        max_i64(min_i64(llround(centre_m.x / spacing_m.x) - side / 2, extent.max.x - side),
                extent.min.x),
        max_i64(min_i64(llround(centre_m.z / spacing_m.z) - side / 2, extent.max.z - side),
                extent.min.z)};
    return box_intersect((scarp_box){min, {min.x + side, min.z + side}}, extent);
}

scarp_readiness coarse_grid_request(const scarp_source *source, scarp_vec2 centre_m, int zoom) {
    int level = grid_level(source) - zoom;
    return source_request(source, level, grid_box(source, level, centre_m), NULL);
}

bool coarse_grid_read(height_grid *grid, const scarp_source *source, scarp_vec2 centre_m, int zoom,
                      scarp_error *error) {
    int level = grid_level(source) - zoom;
    if (!height_grid_make(grid, source, level, grid_box(source, level, centre_m), error)) {
        return false;
    }
    source->fill(source->user, level, grid->box, grid->heights_m);
    return true;
}

bool height_grid_make(height_grid *grid, const scarp_source *source, int level, scarp_box box,
                      scarp_error *error) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    *grid = (height_grid){level, box, spacing_m, samples_area_m(box, spacing_m),
                          calloc((size_t)box_area(box) + 1, sizeof(float))};
    if (source->cols > 0) {
        scarp_vec2 edge_m = source_area_m(source).max;
        grid->area_m.max =
            (scarp_vec2){fmin(grid->area_m.max.x, edge_m.x), fmin(grid->area_m.max.z, edge_m.z)};
    }
    return grid->heights_m || failed(error, SCARP_NO_MEMORY, "out of memory for the heights");
}

double height_grid_height_m(const height_grid *grid, scarp_vec2 at_m) {
    scarp_area area_m = grid->area_m;
    if (!(at_m.x >= area_m.min.x && at_m.x <= area_m.max.x && at_m.z >= area_m.min.z &&
          at_m.z <= area_m.max.z)) {
        return NAN;
    }
    double x = (at_m.x - area_m.min.x) / grid->spacing_m.x;
    double z = (at_m.z - area_m.min.z) / grid->spacing_m.z;
    int64_t cols = box_width(grid->box);
    const float *north = &grid->heights_m[(int64_t)z * cols + (int64_t)x];
    const float *south = (int64_t)z + 1 < box_height(grid->box) ? north + cols : north;
    int east = (int64_t)x + 1 < cols;
    double north_m = north[0] + (north[east] - north[0]) * (x - floor(x));
    double south_m = south[0] + (south[east] - south[0]) * (x - floor(x));
    return north_m + (south_m - north_m) * (z - floor(z));
}

scarp_range height_grid_range(const height_grid *grid) {
    scarp_range range = {.min_m = INFINITY, .max_m = -INFINITY};
    for (int64_t i = 0; i < box_area(grid->box); i++) {
        range.min_m = fminf(range.min_m, grid->heights_m[i]);
        range.max_m = fmaxf(range.max_m, grid->heights_m[i]);
    }
    return range;
}
