// The light of a frame, which is already exposed.
#ifndef SCARP_SCENE_BLOCK_H
#define SCARP_SCENE_BLOCK_H

#include "gl/curvature_constants.h"
#include "gl/uniform_block.h"

SCARP_BLOCK(scarp_scene) {
    vec4 scarp_key;        // xyz: toward the sun, or the moon at night; w: the eye's height
    vec4 scarp_key_low;    // rgb: its light on the lowest ground; w: that ground's height
    vec4 scarp_key_high;   // rgb: on the highest; w: 1 / the height between them
    vec4 scarp_ambient[3]; // red, green and blue from sky and ground, as first-order harmonics
    vec4 scarp_gas;        // rgb: extinction per metre on the lowest ground; w: 1 / scale height
    vec4 scarp_dust;       // x: the same for dust; y: 1 / its scale height; zw: the sun's bearing
    vec4 scarp_fog;        // x, y: the same for fog; z: the eye over its base; w: for rain and snow
    vec4 scarp_cloud_shadow[2]; // see scarp_cloud_over
    vec4 scarp_shadow_maps[2];  // xy: the eye in a shadow-height map; zw: map widths per metre
    vec4 scarp_fires[4];        // xyz: the flame's middle; w: its light at one metre
    vec4 scarp_shadow_centres;  // from the eye, in map widths: xz of the near map, yw of the far
    vec4 scarp_key_axes[3]; // xyz: the shadow cascades' axes; w: from true metres to those shown
    vec4 scarp_cascades[3]; // see scarp_cascade_shadow
    vec4 scarp_cube;        // xyz: where the first fire casts shadows from; w: 1 / how far
    vec4 scarp_curvature[SCARP_CURVATURE_VEC4S];
    vec3 scarp_sky_mean;  // the ambient light in the one hue that it has on a slope,
    float scarp_exposure; // by which the tables of the sky and the haze are to be scaled
    vec3 scarp_sky_lean;  // and the share that it gains along each axis of the normal
    float scarp_dip;      // the sine of the horizon's
    float scarp_dark;     // the weight of night vision
    float scarp_leaves_turned, scarp_leaves_fallen;
    float scarp_is_map;
    int scarp_fire_count;
};

#endif
