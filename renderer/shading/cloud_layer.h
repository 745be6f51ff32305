// Where the layer of cumulus lies in the world. It is above all ground, so it never has to be
// sorted with the terrain, and is scaled to look the same from the valleys of any terrain.
#pragma once

#include "gl/program_cache.h"
#include "shading/biome.h"

typedef struct cloud_layer {
    double base_m;
    double unit_m; ///< What a kilometre of shaders/shading/cloud_constants.h stands for; 0 if none.
    double opacity; ///< Of its shadows.
} cloud_layer;

cloud_layer cloud_layer_over(const biome *land, double opacity);

/// Sets the uniforms of cloud_cover.glsl, for positions that count from `origin_m`.
void cloud_layer_set_shadow(program_cache *programs, cloud_layer clouds, scarp_vec3 key,
                            scarp_vec3 origin_m);
