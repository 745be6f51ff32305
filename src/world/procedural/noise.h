// The two patterns that all relief is made of: smooth noise, and waves that run along a slope.
// Places are 32-bit integers that wrap, so no place is less exact than another.
#pragma once

#include "world/procedural/kernels.h"
#include "world/procedural/lanes.h"

/// A value with its derivatives along x and z.
typedef struct sloped {
    floats value, dx, dz;
} sloped;

/// Where a place is on a lattice, and the random bits of the four corners around it.
typedef struct lattice_cell {
    floats u, v;
    uints north_west, north_east, south_west, south_east;
} lattice_cell;

/// Only the upper half of the result is well mixed.
LANE_INLINE uints scramble(uints bits) {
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
                          scramble(west ^ north),
                          scramble(east ^ north),
                          scramble(west ^ south),
                          scramble(east ^ south)};
}

LANE_INLINE floats ease(floats t) {
    return t * t * (3.0F - 2.0F * t);
}

/// Cheap noise from -1 to 1. A `skip` of 0 and of 8 bits gives two that are unrelated.
LANE_INLINE floats value_noise(lattice_cell cell, int skip) {
    floats north = mix(from_signed(cell.north_west << skip), from_signed(cell.north_east << skip),
                       ease(cell.u));
    floats south = mix(from_signed(cell.south_west << skip), from_signed(cell.south_east << skip),
                       ease(cell.u));
    return mix(north, south, ease(cell.v)) * 0x1p-31F;
}

/// A random plane through a corner, at (u, v) from it, times 2^31.
LANE_INLINE sloped corner_plane(uints bits, floats u, floats v) {
    floats du = from_signed(bits);
    floats dv = from_signed(bits << 8);
    return (sloped){du * u + dv * v, du, dv};
}

LANE_INLINE sloped mix_sloped(sloped a, sloped b, floats share) {
    return (sloped){mix(a.value, b.value, share), mix(a.dx, b.dx, share), mix(a.dz, b.dz, share)};
}

/// Gradient noise within -1 and 1, and mostly within a third of that. Slopes are per metre.
LANE_INLINE sloped noise(const lattice *grid, uints x, uints z) {
    lattice_cell cell = find_cell(grid, x, z);
    floats u = cell.u;
    floats v = cell.v;
    sloped north_west = corner_plane(cell.north_west, u, v);
    sloped north_east = corner_plane(cell.north_east, u - 1.0F, v);
    sloped south_west = corner_plane(cell.south_west, u, v - 1.0F);
    sloped south_east = corner_plane(cell.south_east, u - 1.0F, v - 1.0F);
    sloped north = mix_sloped(north_west, north_east, ease(u));
    sloped south = mix_sloped(south_west, south_east, ease(u));
    sloped both = mix_sloped(north, south, ease(v));
    floats eastward =
        mix(north_east.value - north_west.value, south_east.value - south_west.value, ease(v));
    floats du = both.dx + eastward * (6.0F * u * (1.0F - u));
    floats dv = both.dz + (south.value - north.value) * (6.0F * v * (1.0F - v));
    float cosine = grid->unit_cosine / grid->cell_m * 0x1p-31F;
    float sine = grid->unit_sine / grid->cell_m * 0x1p-31F;
    return (sloped){both.value * 0x1p-31F, du * cosine - dv * sine, du * sine + dv * cosine};
}

/// The two phases of a wave. They are at most 1, and both fade where neighbouring cells disagree,
/// which is where a ridge forks or ends.
typedef struct phasor {
    floats cosine, sine;
} phasor;

/// Two parabolas that pass for 2^60 times a sine. A whole turn is 2^32.
LANE_INLINE floats rough_sine(uints angle) {
    floats from_zero = from_signed(angle);
    return from_zero * (0x1p31F - magnitude(from_zero));
}

LANE_INLINE floats blend_corners(lattice_cell cell, uint32_t lead) {
    floats north =
        mix(rough_sine(cell.north_west + lead), rough_sine(cell.north_east + lead), ease(cell.u));
    floats south =
        mix(rough_sine(cell.south_west + lead), rough_sine(cell.south_east + lead), ease(cell.u));
    return 0x1p-60F * mix(north, south, ease(cell.v));
}

/// A wave of one turn a cell that advances along (`across_x`, `across_z`), of length 1. Each
/// corner starts it at a phase of its own, so it can bend with the ground without piling up.
LANE_INLINE phasor wave(const lattice *grid, uints x, uints z, floats across_x, floats across_z) {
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
