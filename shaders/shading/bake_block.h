// One bake of a box of the material cache. Places are texels of the target, from the box's corner.
#ifndef SCARP_BAKE_BLOCK_H
#define SCARP_BAKE_BLOCK_H

#include "gl/uniform_block.h"

SCARP_BLOCK(bake_block) {
    ivec4 u_target_window; // the box
    // Three wrapping textures. A place is the texel `xy + place * z` in each; w is 1 / its size.
    ivec4 u_heights_window, u_shadow_window, u_control_window;
    vec4 u_to_heights, u_to_shadow, u_to_control;
    ivec4 u_land_windows[2]; // the same for two levels of the land cover
    vec4 u_to_land[2];
    vec4 u_round_m; // on a round world, xyz: how much more shadows sink, as a plane; w: the sag
    vec4 u_corner_glade_m; // as in look_block.h, but from the corner
    vec2 u_texel_m;
    vec2 u_toward;        // one step toward the sun
    vec2 u_drop_m;        // how far the full and the partial shadow sink in a step
    vec2 u_heights_m;     // of the lowest ground and of the sea
    vec2 u_corner_m;      // within the period of the noise
    ivec2 u_corner_texel; // the low bits
    int u_target_size;
    int u_steps;
    float u_step_growth; // lengthens the later steps, where there is no level above to take over
    float u_exaggeration;
    float u_sea_flat_m; // the depth of a flat that stands for the sea, or 0
    float u_bumps;      // 0 keeps the normals true to the heights
};

#endif
