// A box of a source's heights in memory, for viewpoints, the minimap, maps and meshes.
#pragma once

#include "base/box.h"

#include <scarp/source.h>

/// All zeros is empty. Its owner frees the heights.
typedef struct height_grid {
    int level;
    scarp_box box;
    scarp_vec2 spacing_m;
    scarp_area area_m; ///< What the heights cover, within the source's extent.
    float *heights_m;  ///< North row first, with NaN for no data.
} height_grid;

/// Gives the grid room for a box, which the caller fills.
bool height_grid_make(height_grid *grid, const scarp_source *source, int level, scarp_box box,
                      scarp_error *error);

/// `sample` is within the grid's box.
static inline size_t height_grid_index(const height_grid *grid, scarp_texel sample) {
    return (size_t)((sample.z - grid->box.min.z) * box_width(grid->box) + sample.x -
                    grid->box.min.x);
}

/// NaN outside the box.
static inline float height_grid_at(const height_grid *grid, scarp_texel sample) {
    return box_holds(grid->box, sample.x, sample.z)
               ? grid->heights_m[height_grid_index(grid, sample)]
               : NAN;
}

/// Interpolates bilinearly. NaN outside the area, and where there is no data.
double height_grid_height_m(const height_grid *grid, scarp_vec2 at_m);

/// The lowest is above the highest if there is no data.
scarp_range height_grid_range(const height_grid *grid);

enum { COARSE_GRID_SIDE = 256 };

/// Reads all of a source with an extent, or some 30 km of an endless one, with the span halved
/// `zoom` times, as near to `centre_m` as the extent allows.
bool coarse_grid_read(height_grid *grid, const scarp_source *source, scarp_vec2 centre_m, int zoom,
                      scarp_error *error);

/// Asks a slow source for what that reads.
scarp_readiness coarse_grid_request(const scarp_source *source, scarp_vec2 centre_m, int zoom);

/// The zoom that shows the source's own samples, or for a small source invented detail.
int coarse_grid_most_zoom(const scarp_source *source);

/// The ground that a source with an extent covers.
scarp_area source_area_m(const scarp_source *source);
