// Decides how far each diamond of patches is split, from its screen-space error.
//
// The answer is a pure function of the diamond and the frame, and a diamond starts to split only
// when both its parents have finished. So the patches on the two sides of any edge agree on its
// vertices, whatever is resident.
//
// Points are on a lattice of 32-bit coordinates, whose unit is a texel of the finest level.
#pragma once

#include "mesh/mesh_selection.h"
#include "mesh/patch_errors.h"
#include "mesh/screen_error.h"

typedef struct patch_split {
    int32_t x, z;        ///< The diamond's centre.
    float morph;         ///< It is split if this is above 0, and fully so from 1 on.
    float low_m, high_m; ///< Enclose its surface, relative to the eye. low > high: no data.
} patch_split;

typedef struct patch_level {
    const patch_errors *errors;
    scarp_texel origin; ///< The texel at the lattice's origin.
    scarp_box valid;    ///< On the lattice.
    float unseen_m;     ///< What finer levels may add to this one.
} patch_level;

enum { SPLIT_CACHE_BITS = 10 };

typedef struct patch_lod {
    lod_ranges ranges; ///< Which level gives the vertices their heights.
    patch_level levels[MAX_LEVELS];
    float least_blend; ///< Of the finest level with the next, as it fades out.
    int cell_bits;
    float per_cell; ///< A cell's share of a patch's side.

    int32_t root_half;    ///< Half the side of the largest diamonds, which tile the lattice.
    int32_t eye_x, eye_z; ///< The eye on the lattice, in a whole part and the rest.
    vec2 eye_rest, unit_m;
    double eye_y_m;
    float low_m, high_m; ///< As in the selection.

    screen_error view;
    float exaggeration, allowance_per_rad;
    float lod_per_unit; ///< The most that a LOD distance changes over a unit of the lattice.
    int last_range;     ///< Where the next search of the ranges starts.
    patch_split cache[1 << SPLIT_CACHE_BITS]; ///< Direct-mapped.
} patch_lod;

/// `errors` has one entry for each level of heights. `selection` is started, and has ground.
void patch_lod_start(patch_lod *lod, const mesh_input *input, const patch_errors *errors,
                     const mesh_selection *selection);

void patch_lod_place_eye(patch_lod *lod, const clipmap *map, scarp_vec3 eye_m);

/// Whether its heights are still resident. `input` has the view and the focus that it started with.
bool patch_lod_holds(const patch_lod *lod, const mesh_input *input);

/// The diamond that is centred on (x, z). The result lasts until the next call.
const patch_split *patch_lod_split(patch_lod *lod, int32_t x, int32_t z);

/// The first range that reaches a LOD distance.
static inline int patch_lod_range(patch_lod *lod, float distance_m) {
    int range = lod->last_range;
    while (distance_m > lod->ranges.ranges[range].end_m) {
        range++;
    }
    while (range > 0 && distance_m <= lod->ranges.ranges[range - 1].end_m) {
        range--;
    }
    return lod->last_range = range;
}

/// In metres from the eye. shaders/mesh/patch.glsl does the same.
static inline void patch_lod_position(const patch_lod *lod, int32_t x, int32_t z, vec3 at_m) {
    at_m[0] = ((float)(x - lod->eye_x) - lod->eye_rest[0]) * lod->unit_m[0];
    at_m[2] = ((float)(z - lod->eye_z) - lod->eye_rest[1]) * lod->unit_m[1];
}
