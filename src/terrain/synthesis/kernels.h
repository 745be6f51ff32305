// The inner loops of terrain synthesis. Each exists as AVX2 and as a scalar twin with equal bits.
#pragma once

#include <stdint.h>

/// A square lattice of random numbers, turned so that octaves share no axis. The turn is an integer
/// matrix, which also shrinks the cells from 2^bits by its length.
typedef struct lattice {
    int32_t cosine, sine;
    int bits;
    uint32_t shift_u, shift_v, salt;
    float per_size, cell_m;
    float unit_cosine, unit_sine;
    float cosine_per_m, sine_per_m;
} lattice;

/// The next lattice of `seed`, with cells close to `cell_m`, for places that count `unit_m` each.
lattice lattice_make(uint64_t *seed, double cell_m, double unit_m);

enum {
    MAX_LANES = 8,    ///< Kernels round a count up to this, so their arrays need the room.
    LAND_BATCH = 256, ///< The most places in one call.
    LAND_UNITS_PER_M = 8,
    GULLY_OCTAVES = 6,
};

/// The random patterns of one world.
typedef struct land_patterns {
    lattice warp, continent, coast, belt, valley, bend, crest;
    lattice gullies[GULLY_OCTAVES];
} land_patterns;

typedef struct synthesis_kernels {
    /// The world's heights at `count` places, without what texels of `spacing_m` would alias.
    /// `ruggedness` gets how much the ground there can differ between levels, from 0 to 1.
    void (*land)(const land_patterns *patterns, float spacing_m, const uint32_t *x,
                 const uint32_t *z, int count, float *heights_m, float *ruggedness);
} synthesis_kernels;

const synthesis_kernels *synthesis_scalar(void);

/// NULL if the processor lacks AVX2.
const synthesis_kernels *synthesis_avx2(void);
