// The uniform block and the textures behind lighting.glsl.
#pragma once

#include "shading/material_cache.h"
#include "shading/shadow_maps.h"
#include "shading/sky_light.h"

enum { LIT_FIRES = 4 };

/// Starts as zeros.
typedef struct scene_light {
    sky_light sky;
    shadow_maps cast;
    struct scarp_scene block;
    double stops;       ///< Of exposure, before the scene is metered and the look's own are added.
    float fire_reach_m; ///< How far from the eye the light of any fire still shows.
    GLuint shadows[2];
} scene_light;

/// Places the shadow maps and fills the block, once the sky is up to date and the materials baked.
void scene_light_update(scene_light *light, const frame *frm, const material_cache *materials);

/// Sends the block, with this many more stops of exposure.
void scene_light_expose(scene_light *light, gl_state *gl, double stops);

/// The exposed light of the sun or moon, at a height over the lowest dry ground.
rgb scene_light_key(const scene_light *light, double height_m);

/// The program features for the fires that light ground at least this far from the eye.
static inline unsigned scene_light_fire_features(const scene_light *light, double near_m) {
    return near_m < light->fire_reach_m ? WITH_FIRE : 0U;
}

void scene_light_bind(const scene_light *light, gl_state *gl);
void scene_light_free(scene_light *light, gl_state *gl);
