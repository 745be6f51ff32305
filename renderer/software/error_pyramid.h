// For each texel of a level: its height, and the geometric error of the diamond that it centres.
//
// Right-triangle bisection (Duchaineau et al., "ROAMing Terrain", 1997) makes every texel the
// centre of one diamond: the two triangles that share the hypotenuse that it halves.
#pragma once

#include "clipmap/level.h"
#include "software/geometric_error.h"

enum { MAX_MIPS = 10 };

/// Every 2^t-th texel, wrapping like the level's texture. Mip t has the diamonds that reach 2^t
/// texels from their centre, so those that the mesh reads together lie close in memory.
typedef struct error_mip {
    error_cell *cells;
    int64_t mask, pitch;
} error_mip;

typedef struct error_pyramid {
    row_kernel *measure_row;
    error_mip mips[MAX_MIPS];
    int mip_count;
} error_pyramid;

/// Makes room for a level's size, which may be 0, and points the level's heights into the cells.
/// Frees what `pyramid` had. Returns false if memory runs out.
bool error_pyramid_allocate(error_pyramid *pyramid, level *lv);
void error_pyramid_free(error_pyramid *pyramid);

/// Brings up to date every diamond that touches a box whose heights have been written.
void error_pyramid_update(error_pyramid *pyramid, const level *lv, scarp_box written);

static inline error_cell *mip_at(const error_mip *mip, int64_t x, int64_t z) {
    return &mip->cells[(z & mip->mask) * mip->pitch + (x & mip->mask)];
}

/// For the height of a texel.
static inline error_cell *error_pyramid_at(const error_pyramid *pyramid, int64_t x, int64_t z) {
    return mip_at(&pyramid->mips[0], x, z);
}
