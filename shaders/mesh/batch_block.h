// What changes from one batch of the terrain, or ring of water, to the next. Each pair is for the
// batch's own level and for the next.
#ifndef SCARP_BATCH_BLOCK_H
#define SCARP_BATCH_BLOCK_H

#include "gl/uniform_block.h"

SCARP_BLOCK(batch_block) {
    vec4 u_drawn_m;   // the ground that there is: least x and z, then greatest
    vec4 u_places[4]; // as level_mapping() gives them: a pair for the heights, and one for imagery
    vec4 u_blends;    // the next level's share as a line over distance: heights xy, imagery zw
    vec4 u_ring; // of water: its inner and outer radius in metres, its bands and its first segment
    vec4 u_control_mappings[2];
    ivec4
        u_patch_levels[4]; // their windows, then the texel at the lattice's origin and their shift
    vec4 u_patch_metric[2];
    vec4 u_patch_units; // xy: the rest of the eye; zw: metres for each unit of the lattice
    vec3 u_patch_blend; // the next level's share as a line over distance, and its least
    float u_level_texel_m;
    vec2 u_level_sizes;
    vec2 u_patch_eye_y_m; // in two parts
    ivec2 u_patch_eye;    // on the lattice
};

#endif
