// Measures a row of diamonds: the error metric, as a scalar kernel and its vector twins.
#pragma once

#include <stdint.h>
#include <string.h>

/// The top half of a float that is not negative. These order as integers do.
typedef uint16_t bfloat16;

typedef struct error_cell {
    float height_m;
    /// How badly the diamond's two triangles fit the ground. An infinite bound marks a diamond
    /// that has both data and no data.
    bfloat16 error_m;
    bfloat16 bound_m; ///< No finer triangle is further from the two than this.
} error_cell;

static inline float bfloat16_value(bfloat16 value) {
    uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

/// Every other cell of a row, from `x` up to `end_x`. Columns wrap by the masks.
typedef struct diamond_row {
    error_cell *cells;
    int32_t x, end_x, mask;

    /// The ends of the hypotenuse at column c are `north[c - lean]` and `south[c + lean]`. `lean`
    /// is negated where `(c ^ z) & flip` is set.
    const error_cell *north, *south;
    int32_t lean, z, flip;

    /// Child i is `children[i][(c << child_shift) + child_offsets[i]]`. NULL for the finest
    /// diamonds.
    const error_cell *children[4];
    int32_t child_offsets[4], child_shift, child_mask;

    float border_error_m; ///< For a diamond on the border of the data.
} diamond_row;

/// Sets one diamond from the heights along its hypotenuse, and from its children, which may be
/// NULL.
void measure_diamond(error_cell *cell, const float heights_m[3],
                     const error_cell *const children[4], float border_error_m);

typedef void row_kernel(const diamond_row *row);

row_kernel measure_row_scalar;

/// The AVX2 or NEON twin where the CPU has it, which gives the same bits.
row_kernel *fastest_row_kernel(void);
