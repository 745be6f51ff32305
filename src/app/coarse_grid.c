#include "app/coarse_grid.h"

#include "base/box.h"
#include "base/source_calls.h"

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

void coarse_grid_read_zoomed(coarse_grid *self, const scarp_source *source, scarp_vec2 centre_m,
                             int zoom) {
    int level = grid_level(source) - zoom;
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_box box = grid_box(source, level, centre_m);
    source->fill(source->user, level, box, self->heights_m);
    self->cols = (int)(box.max.x - box.min.x);
    self->rows = (int)(box.max.z - box.min.z);
    self->spacing_m = spacing_m;
    scarp_vec2 edge_m = source->cols ? source_area_m(source).max : (scarp_vec2){INFINITY, INFINITY};
    self->area_m = (scarp_area){{(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
                                {fmin((double)(box.max.x - 1) * spacing_m.x, edge_m.x),
                                 fmin((double)(box.max.z - 1) * spacing_m.z, edge_m.z)}};
}

void coarse_grid_read(coarse_grid *self, const scarp_source *source, scarp_vec2 centre_m) {
    coarse_grid_read_zoomed(self, source, centre_m, 0);
}

double coarse_grid_height_m(const coarse_grid *self, scarp_vec2 at_m) {
    scarp_area area_m = self->area_m;
    if (!(at_m.x >= area_m.min.x && at_m.x <= area_m.max.x && at_m.z >= area_m.min.z &&
          at_m.z <= area_m.max.z)) {
        return NAN;
    }
    double x = (at_m.x - area_m.min.x) / self->spacing_m.x;
    double z = (at_m.z - area_m.min.z) / self->spacing_m.z;
    int col = (int)x;
    int row = (int)z;
    const float *north = &self->heights_m[row * self->cols + col];
    const float *south = row + 1 < self->rows ? north + self->cols : north;
    int east = col + 1 < self->cols;
    double north_m = north[0] + (north[east] - north[0]) * (x - col);
    double south_m = south[0] + (south[east] - south[0]) * (x - col);
    return north_m + (south_m - north_m) * (z - row);
}
