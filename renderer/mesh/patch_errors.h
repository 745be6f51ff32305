// For each diamond of patches in a level: its height range, and its geometric error. There is one
// for every few hundred texels.
//
// A block is `cells` by `cells` cells of every 2^m-th texel, in mip m. The blocks' corners are the
// diamonds' centres: a square diamond has two odd coordinates, and splitting it adds the centres of
// the next mip's cells; an edge diamond has one, and adds the middles of their edges.
#pragma once

#include "clipmap/level.h"

enum { MAX_PATCH_CELLS = 16, MAX_PATCH_MIPS = 12 };

/// A diamond is fully split once its error is this many times what starts the split. Its error is
/// at least PATCH_NESTING times any child's, so that it is well under way before they want to
/// start.
#define PATCH_MORPH_RATIO 1.12F
#define PATCH_NESTING 1.05F

typedef struct patch_diamond {
    float error_m;
    float min_m, max_m; ///< Of the four blocks around its centre. min > max if they have no data.
} patch_diamond;

typedef struct patch_block patch_block;

/// Wraps like the level's texture, with a margin so that blocks at opposite edges of the window
/// never share a place.
typedef struct patch_mip {
    patch_block *blocks;
    patch_diamond *diamonds;
    int side_bits;
} patch_mip;

typedef struct patch_errors {
    int cells; ///< Along a patch's side: a power of two, from 2 to MAX_PATCH_CELLS.
    int mip_count;
    patch_mip mips[MAX_PATCH_MIPS];
    float *heights_m;
} patch_errors;

/// Makes room for a level's size, which may be 0, and for the level's heights. Frees what `errors`
/// had. Returns false if memory runs out.
bool patch_errors_allocate(patch_errors *errors, level *lv, int cells);
void patch_errors_free(patch_errors *errors);

/// Brings up to date every diamond that a box of newly written heights bears on. `held` is the
/// level's held box when they were written.
void patch_errors_update(patch_errors *errors, const level *lv, scarp_box held, scarp_box written);

static inline int64_t patch_mip_place(const patch_mip *mip, int64_t x, int64_t z) {
    int64_t mask = (INT64_C(1) << mip->side_bits) - 1;
    return (z & mask) << mip->side_bits | (x & mask);
}

static inline patch_diamond *patch_diamond_at(const patch_mip *mip, int64_t x, int64_t z) {
    return &mip->diamonds[patch_mip_place(mip, x, z)];
}
