// Value, gradient and phasor noise. Positions are 32-bit integers that wrap, so precision is the
// same everywhere.
#pragma once

#include "world/procedural/kernels.h"
#include "world/procedural/lanes.h"

/// A dual number: a value with its derivatives along x and z.
typedef struct dual {
    floats value, dx, dz;
} dual;

/// Where a place is on a lattice, and the random bits of the four corners around it.
typedef struct lattice_cell {
    floats u, v;
    uints north_west, north_east, south_west, south_east;
} lattice_cell;

/// Only the upper half of the result is well mixed.
LANE_INLINE uints hash_bits(uints bits) {
    return bits * bits;
}

LANE_INLINE lattice_cell find_cell(const lattice *grid, uints x, uints z) {
    uints u = x * (uint32_t)grid->cosine + z * (uint32_t)grid->sine + grid->shift_u;
    uints v = z * (uint32_t)grid->cosine - x * (uint32_t)grid->sine + grid->shift_v;
    uint32_t size = 1U << grid->bits;
    uints west = (u >> grid->bits) * 0x9e3779b1U + grid->salt;
    uints east = ((u + size) >> grid->bits) * 0x9e3779b1U + grid->salt;
    uints north = (v >> grid->bits) * 0x85ebca77U;
    uints south = ((v + size) >> grid->bits) * 0x85ebca77U;
    return (lattice_cell){from_signed(u & (size - 1)) * grid->per_size,
                          from_signed(v & (size - 1)) * grid->per_size,
                          hash_bits(west ^ north),
                          hash_bits(east ^ north),
                          hash_bits(west ^ south),
                          hash_bits(east ^ south)};
}

LANE_INLINE floats smoothstep(floats t) {
    return t * t * (3.0F - 2.0F * t);
}

/// Cheap noise from -1 to 1. A `skip` of 0 and of 8 bits gives two that are unrelated.
LANE_INLINE floats value_noise(lattice_cell cell, int skip) {
    floats north = mix(from_signed(cell.north_west << skip), from_signed(cell.north_east << skip),
                       smoothstep(cell.u));
    floats south = mix(from_signed(cell.south_west << skip), from_signed(cell.south_east << skip),
                       smoothstep(cell.u));
    return mix(north, south, smoothstep(cell.v)) * 0x1p-31F;
}

/// A random plane through a corner, at (u, v) from it, times 2^31.
LANE_INLINE dual corner_plane(uints bits, floats u, floats v) {
    floats du = from_signed(bits);
    floats dv = from_signed(bits << 8);
    return (dual){du * u + dv * v, du, dv};
}

LANE_INLINE dual dual_mix(dual a, dual b, floats share) {
    return (dual){mix(a.value, b.value, share), mix(a.dx, b.dx, share), mix(a.dz, b.dz, share)};
}

/// Gradient noise within -1 and 1, and mostly within a third of that. Slopes are per metre.
LANE_INLINE dual gradient_noise(const lattice *grid, uints x, uints z) {
    lattice_cell cell = find_cell(grid, x, z);
    floats u = cell.u;
    floats v = cell.v;
    dual north_west = corner_plane(cell.north_west, u, v);
    dual north_east = corner_plane(cell.north_east, u - 1.0F, v);
    dual south_west = corner_plane(cell.south_west, u, v - 1.0F);
    dual south_east = corner_plane(cell.south_east, u - 1.0F, v - 1.0F);
    dual north = dual_mix(north_west, north_east, smoothstep(u));
    dual south = dual_mix(south_west, south_east, smoothstep(u));
    dual both = dual_mix(north, south, smoothstep(v));
    floats eastward = mix(north_east.value - north_west.value, south_east.value - south_west.value,
                          smoothstep(v));
    floats du = both.dx + eastward * (6.0F * u * (1.0F - u));
    floats dv = both.dz + (south.value - north.value) * (6.0F * v * (1.0F - v));
    float cosine = grid->unit_cosine / grid->cell_m * 0x1p-31F;
    float sine = grid->unit_sine / grid->cell_m * 0x1p-31F;
    return (dual){both.value * 0x1p-31F, du * cosine - dv * sine, du * sine + dv * cosine};
}

/// The two phases of a wave. They are at most 1, and both fade where neighbouring cells disagree,
/// which is where a ridge forks or ends.
typedef struct phasor {
    floats cosine, sine;
} phasor;

/// Approximates 2^60 times a sine by two parabolas. A whole turn is 2^32.
LANE_INLINE floats fast_sine(uints angle) {
    floats from_zero = from_signed(angle);
    return from_zero * (0x1p31F - lane_abs(from_zero));
}

LANE_INLINE floats blend_corners(lattice_cell cell, uint32_t lead) {
    floats north = mix(fast_sine(cell.north_west + lead), fast_sine(cell.north_east + lead),
                       smoothstep(cell.u));
    floats south = mix(fast_sine(cell.south_west + lead), fast_sine(cell.south_east + lead),
                       smoothstep(cell.u));
    return 0x1p-60F * mix(north, south, smoothstep(cell.v));
}

/// Phasor noise (Tricard et al. 2019): one period a cell along the unit vector (`across_x`,
/// `across_z`). Each corner has a random phase, so the direction can vary without the phase
/// drifting.
LANE_INLINE phasor phasor_noise(const lattice *grid, uints x, uints z, floats across_x,
                                floats across_z) {
    lattice_cell cell = find_cell(grid, x, z);
    floats along_u = across_x * grid->unit_cosine + across_z * grid->unit_sine;
    floats along_v = across_z * grid->unit_cosine - across_x * grid->unit_sine;
    uints angle = to_signed((along_u * cell.u + along_v * cell.v) * 0x1p28F) << 4;
    uints step_u = to_signed(along_u * 0x1p28F) << 4;
    uints step_v = to_signed(along_v * 0x1p28F) << 4;
    cell.north_west += angle;
    cell.north_east += angle - step_u;
    cell.south_west += angle - step_v;
    cell.south_east += angle - step_u - step_v;
    return (phasor){blend_corners(cell, 1U << 30), blend_corners(cell, 0)};
}
