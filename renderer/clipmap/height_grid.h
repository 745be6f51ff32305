// The CPU's copy of a level's heights, which wraps like the level's texture.
#pragma once

#include "base/box.h"

/// The mesh owns the memory, and may keep its own values between the heights.
typedef struct height_grid {
    float *texels; ///< NULL for imagery.
    int64_t size;
    int64_t stride, pitch; ///< In floats, from one column and from one row to the next.
    float min_m, max_m;    ///< Of every height that was ever written.
    bool has_voids;        ///< Likewise.
} height_grid;

static inline float *height_grid_at(const height_grid *grid, int64_t x, int64_t z) {
    return &grid->texels[floor_mod(z, grid->size) * grid->pitch +
                         floor_mod(x, grid->size) * grid->stride];
}

/// Stores packed heights in `box`, which crosses no seam.
void height_grid_write(height_grid *grid, scarp_box box, const float *heights_m);
