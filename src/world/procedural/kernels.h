// The inner loops of terrain synthesis. Each exists as SIMD and as a scalar twin with equal bits.
#pragma once

#include "base/random.h"

#include <stddef.h>

/// A square lattice of random numbers, rotated so that octaves share no axis. The rotation is an
/// integer matrix, which also shrinks the cells from 2^bits by its length.
typedef struct lattice {
    int32_t cosine, sine;
    int bits;
    uint32_t shift_u, shift_v, salt;
    float per_size, cell_m;
    float unit_cosine, unit_sine;
} lattice;

/// The next lattice of `seed`, with cells close to `cell_m`, for places that count `unit_m` each.
lattice lattice_make(rng_state *seed, double cell_m, double unit_m);

enum {
    MAX_LANES = 8, ///< Kernels round a count up to this, so their arrays need the room.
    LAND_BATCH = 128,
    LAND_SPACING_M = 16,
    LAND_UNITS_PER_M = 8,
    WARP_OCTAVES = 2,
    GULLY_OCTAVES = 6,
};

enum { LAND_CONTINENT, LAND_HIGHLAND, LAND_RANGES, LAND_SUMMITS, LAND_FIELDS };

/// The noise lattices of one world.
typedef struct land_noise {
    lattice warps[WARP_OCTAVES];
    lattice fields[LAND_FIELDS];
    lattice gullies[GULLY_OCTAVES];
} land_noise;

/// Places in a world, and what is there.
typedef struct land_batch {
    int count;
    uint32_t x[LAND_BATCH], z[LAND_BATCH];
    float heights_m[LAND_BATCH];
    float amplitude[LAND_BATCH]; ///< Scales all relief. Up to 1, in the highest ranges.
} land_batch;

/// Interpolates a grid to twice its resolution.
typedef struct upsample_job {
    const float *coarse; ///< The cells' north-west corners, with 1 more before and 2 more after.
    int cols, rows;      ///< Of cells.
    int parity;          ///< Of x + z at the first cell.
    float limit_m;       ///< How far a new texel may be from the coarse triangles.
    float *between;      ///< Scratch, as large as `coarse`.
    float *fine;         ///< Twice `cols` by twice `rows`.
} upsample_job;

/// Adds one octave of relief, by how steep the ground is.
typedef struct displace_job {
    const float *smooth; ///< The first texel of a box that has one more on every side.
    ptrdiff_t stride;
    int cols, rows;
    uint32_t x, z; ///< Of the first texel.
    lattice grid;
    float per_two_x_m, per_two_z_m; ///< One over twice the spacing.
    float relief_m;                 ///< The most that is added or taken away.
    float *rough;                   ///< `cols` by `rows`.
} displace_job;

typedef struct synthesis_kernels {
    /// Leaves out what texels of `texel_m` would alias.
    void (*shape_land)(const land_noise *patterns, float texel_m, land_batch *batch);
    void (*upsample)(const upsample_job *job);
    void (*displace)(const displace_job *job);
} synthesis_kernels;

const synthesis_kernels *synthesis_scalar(void);

/// AVX2 or NEON. NULL if the processor has neither.
const synthesis_kernels *synthesis_simd(void);
