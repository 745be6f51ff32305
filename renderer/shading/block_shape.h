// The terrain as a block on a floor: the outline of its data, and its shadow. Calls no GL.
#pragma once

#include "clipmap/level.h"
#include "shading/atmosphere.h"

/// One texel's length of the outline. Seen from outside, it runs from left to right.
typedef struct block_side {
    float ends_m[2][2]; ///< x and z
    float tops_m[2];
    float normal[2]; ///< Smoothed over the steps of a slanting outline.
} block_side;

/// Returns the number of sides around the valid texels, and writes up to `capacity` of them.
/// `data_m` is the source's area, past which a coarse level's last texels may lie.
int block_trace_outline(const level *lv, scarp_area data_m, block_side *sides, int capacity);

enum { FLOOR_TEXELS = 256 };

typedef struct block_floor {
    scarp_area area_m;
    /// The share that is hidden of the sun, and of the sky nearby and from further off.
    rgb shade[FLOOR_TEXELS][FLOOR_TEXELS];
} block_floor;

/// `run` is how far a shadow falls along x and z for each metre of height above `floor_m`.
void block_shade_floor(block_floor *made, const level *lv, scarp_area data_m, double floor_m,
                       scarp_vec2 run);
