// What the passes of full shading share for a frame, besides the light. Places count from the eye.
#ifndef SCARP_LOOK_BLOCK_H
#define SCARP_LOOK_BLOCK_H

#include "gl/uniform_block.h"

SCARP_BLOCK(look_block) {
    vec4 u_glade_m;        // its least and greatest x and z
    vec4 u_ground_weather; // wetness, fresh snow, and the shares of leaves turned and fallen

    vec4 u_image_m;        // where there is imagery, like u_drawn_m
    vec4 u_region_turns;   // see climate.glsl
    vec3 u_forest;         // the heights between which trees grow, and their bias
    float u_dryness;       // above 2, nothing grows anywhere
    vec3 u_rock_m;         // the heights that the beds span, and that above which nothing grows
    float u_desert;        // 1 for red layered rock, 0 for grey
    vec3 u_eye_whole_m;    // with the rest, the eye less whole periods of the detail texture
    float u_image_texel_m; // of the finest level
    vec3 u_eye_rest_m;
    float u_steepening;    // of slopes, as they are shown
    vec3 u_noise_origin_m; // the eye, with x and z within the period of the noise
    float u_fineness;      // 1 where textures are filtered along a pixel's footprint
    vec2 u_lines_m;        // of the sea and of the snow
    vec2 u_hidden;         // the sea hides what is below this line over distance
    float u_has_detail, u_has_canopy, u_has_billboards;
    float u_has_regions;
    float u_clock_s; // within a period of all that it drives
};

#endif
