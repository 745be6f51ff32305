// The CPU's copy of a level's heights, which wraps like the level's texture.
#pragma once

#include "base/box.h"

/// The mesh owns the memory, and may keep its own values between the heights.
typedef struct toroidal_grid {
    float *texels; ///< NULL for imagery.
    int64_t size;
    int64_t stride, pitch; ///< In floats, from one column and from one row to the next.
    float min_m, max_m;    ///< Of every height that was ever written.
    bool has_voids;        ///< Likewise.
} toroidal_grid;

static inline float *toroidal_grid_at(const toroidal_grid *grid, int64_t x, int64_t z) {
    return &grid->texels[floor_mod(z, grid->size) * grid->pitch +
                         floor_mod(x, grid->size) * grid->stride];
}

/// Stores packed heights in `box`, which crosses no seam.
void toroidal_grid_write(toroidal_grid *grid, scarp_box box, const float *heights_m);
