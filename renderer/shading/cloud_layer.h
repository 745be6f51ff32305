// Where the layer of cumulus lies in the world. It is above all ground, so it never has to be
// sorted with the terrain, and is scaled to look the same from the valleys of any terrain.
#pragma once

#include "shading/biome.h"

#include <cglm/types.h>

typedef struct cloud_layer {
    double base_m;
    double unit_m; ///< What a kilometre of shaders/shading/cloud_constants.h stands for; 0 if none.
    double opacity; ///< Of its shadows.
    double growth;  ///< Added to the field of shaders/shading/weather_texture.frag.
    scarp_vec2 drift_m;

} cloud_layer;

cloud_layer cloud_layer_over(const biome *land, double opacity, double cloud_cover,
                             scarp_vec2 wind_drift_m);

/// Gives the place in the clouds' map that shades `origin_m`, and its change for each metre down.
/// Then its change for each metre across, the shadow's depth, and the value at which cloud begins.
void cloud_layer_shadow(cloud_layer clouds, scarp_vec3 key, scarp_vec3 origin_m, vec4 shadow[2]);
