// Rates a row of diamonds: the error metric, as a scalar kernel and its AVX2 twin.
#pragma once

#include "mesh/roam/error_pyramid.h"

/// Every other cell of a row, from `x` up to `end_x`. Columns wrap by the masks.
typedef struct diamond_row {
    relief_cell *cells;
    int32_t x, end_x, mask;

    /// The ends of the hypotenuse at column c are `north[c - lean]` and `south[c + lean]`. `lean`
    /// is negated where `(c ^ z) & flip` is set.
    const relief_cell *north, *south;
    int32_t lean, z, flip;

    /// Child i is `children[i][(c << child_shift) + child_offsets[i]]`. NULL for the finest
    /// diamonds.
    const relief_cell *children[4];
    int32_t child_offsets[4], child_shift, child_mask;

    float border_error_m; ///< For a diamond on the border of the data.
} diamond_row;

/// Sets one diamond from the heights along its hypotenuse, and from its children, which may be
/// NULL.
void rate_diamond(relief_cell *cell, const float heights_m[3], const relief_cell *const children[4],
                  float border_error_m);

typedef void row_rater(const diamond_row *row);

row_rater rate_row_scalar;

/// The AVX2 twin where the CPU has it, which gives the same bits.
row_rater *fastest_row_rater(void);
