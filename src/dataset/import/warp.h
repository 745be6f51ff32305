// Resamples a raster onto another grid, which may be in another coordinate system.
#pragma once

#include "dataset/import/crs.h"
#include "dataset/raster/raster.h"

/// Takes the columns and rows of one grid to those of another.
typedef struct grid_map {
    scarp_georef from, to;    ///< Their WKT is borrowed.
    crs_transform *transform; ///< NULL if the systems are the same.
    double period_cols;       ///< The columns of `to` in 360 degrees; 0 unless it is geographic.
    int64_t wrap_cols;        ///< If set, a longitude is wrapped where that brings it into these.
} grid_map;

/// False if the systems cannot be converted. A grid with no system is taken to share the other's.
bool grid_map_open(grid_map *map, const scarp_georef *from, const scarp_georef *to,
                   int64_t wrap_cols);
void grid_map_close(grid_map *map);

/// Gives NaN outside the projection.
scarp_vec2 grid_map_apply(const grid_map *map, scarp_vec2 at);

/// Reads `box` of the map's first grid from `source`, which lies on its second, bilinearly. Gives
/// RGBA if `colour`, and else metres. A texel has data if the nearest of the source has.
scarp_status warp_read(raster *source, const grid_map *map, bool colour, scarp_box box,
                       void *texels, ptrdiff_t stride, scarp_error *error);
