// The inner loops of terrain synthesis. Each exists as AVX2 and as a scalar twin with equal bits.
#pragma once

#include <stddef.h>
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

/// Interpolates a grid to twice its resolution.
typedef struct doubling {
    const float *coarse; ///< The cells' north-west corners, with 1 more before and 2 more after.
    int cols, rows;      ///< Of cells.
    int parity;          ///< Of x + z at the first cell.
    float limit_m;       ///< How far a new texel may be from the coarse triangles.
    float *between;      ///< Scratch, as large as `coarse`.
    float *fine;         ///< Twice `cols` by twice `rows`.
} doubling;

/// Adds one octave of relief, by how steep the ground is.
typedef struct roughening {
    const float *smooth; ///< The first texel of a box that has one more on every side.
    ptrdiff_t stride;
    int cols, rows;
    uint32_t x, z; ///< Of the first texel.
    lattice grid;
    float per_two_x_m, per_two_z_m; ///< One over twice the spacing.
    float relief_m;                 ///< The most that is added or taken away.
    float *rough;                   ///< `cols` by `rows`.
} roughening;

typedef struct synthesis_kernels {
    /// The world's heights at `count` places, without what texels of `spacing_m` would alias.
    /// `ruggedness` gets how much the ground there can differ between levels, from 0 to 1.
    void (*land)(const land_patterns *patterns, float spacing_m, const uint32_t *x,
                 const uint32_t *z, int count, float *heights_m, float *ruggedness);
    void (*double_grid)(const doubling *job);
    void (*roughen_grid)(const roughening *job);
} synthesis_kernels;

const synthesis_kernels *synthesis_scalar(void);

/// NULL if the processor lacks AVX2.
const synthesis_kernels *synthesis_avx2(void);
