// The decoder's inner loops, as plain C and with AVX2 or NEON. All give the same bits.
#pragma once

#include "dataset/raster/raster.h"

/// Four rows of numbers; new ones lie halfway between `near[0]` and `near[1]`.
typedef struct neighbours {
    const uint32_t *near[2], *far[2];
} neighbours;

/// The cubic through four evenly spaced numbers, at their middle. It works on differences, modulo
/// 2^32, so any numbers will do.
static inline uint32_t predict(neighbours around, int i) {
    uint32_t start = around.near[0][i];
    uint32_t sixteenths =
        9 * around.near[1][i] - around.far[0][i] - around.far[1][i] - 7 * start + 8;
    return start + (uint32_t)((int32_t)sixteenths >> 4);
}

typedef struct refine_kernels {
    /// Puts `bytes` into each of `numbers` at bit `shift`. A shift of 0 also clears the rest.
    void (*widen)(const uint8_t *bytes, int shift, int count, uint32_t *numbers);
    /// Adds zigzag-coded residuals to predictions.
    void (*restore)(neighbours around, const uint32_t *residuals, int count, uint32_t *numbers);
    void (*interleave)(const uint32_t *even, const uint32_t *odd, int count, uint32_t *numbers);
    /// Turns signed counts of steps into metres.
    void (*dequantize)(const uint32_t *numbers, quantization quantum, int count, float *heights_m);
} refine_kernels;

extern const refine_kernels REFINE_SCALAR;

/// The fastest that this CPU runs.
const refine_kernels *refine_fastest(void);
