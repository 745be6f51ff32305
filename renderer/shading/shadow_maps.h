// Shadow maps for plants, stones and the caller's meshes: cascades for the sun or moon, and a cube
// around the brightest fire. The terrain's own shadow is in the material cache.
//
// Each cascade holds a sphere around the eye, and moves by whole texels (Valient, "Stable Rendering
// of Cascaded Shadow Maps", 2008). So shadows do not swim, and a cascade stays valid while the eye
// turns or moves a little.
#pragma once

#include "gl/frame.h"
#include "shading/scene_block.h"

enum { CASCADES = 3, CUBE_FACES = 6, SHADOW_VIEWS = CASCADES + CUBE_FACES };

/// A cascade, or a face of the cube.
typedef struct shadow_view {
    mat4 to_clip;    ///< From true metres from the eye, with depth from 0 to 1. Nearer is greater.
    vec3 centre_m;   ///< Of the cube, from the eye, as shown.
    float radius_m;  ///< How far from the eye, or from the fire, shadows show. 0 if it is unused.
    bool has_moved;  ///< Since it was drawn.
    int64_t casters; ///< Names the list of plants and stones that is drawn in it; 0 for none.
} shadow_view;

/// The scene's light, as far as shadows depend on it.
typedef struct shadow_request {
    int size_texels; ///< Of a cascade; 0 for no shadows.
    float near_radius_m, radius_ratio;
    scarp_vec3 key;
    scarp_vec3 fire_m;
    float fire_radius_m; ///< 0 for none.
} shadow_request;

/// Starts as zeros.
typedef struct shadow_maps {
    shadow_request wanted;
    scarp_vec3 centres_m[CASCADES]; ///< From the world's origin, along the light's axes.
    float exaggeration;
    shadow_view views[SHADOW_VIEWS];
    /// The first has plants and stones, and is kept between frames. The second is a copy to which
    /// props and the caller's meshes are added.
    GLuint textures[2], framebuffers[2];
    bool has_own_meshes; ///< In this frame.
} shadow_maps;

void shadow_maps_free(shadow_maps *maps, gl_state *gl);

/// Places the views for a frame, and fills in their part of the block. It may bind its own
/// framebuffer.
void shadow_maps_follow(shadow_maps *maps, gl_state *gl, const projection *view,
                        const shadow_request *wanted, struct scarp_scene *block);

/// Clears a view, and sets GL up to draw these casters into it.
void shadow_maps_begin(shadow_maps *maps, gl_state *gl, int index, int64_t casters);

/// Sets GL up to add casters to a view of the copy, once all that `shadow_maps_begin` is for is
/// drawn.
void shadow_maps_begin_copy(shadow_maps *maps, gl_state *gl, int index);

/// Has the caller draw into every view of the copy. Leaves its own framebuffer bound for drawing.
void shadow_maps_add_meshes(shadow_maps *maps, gl_state *gl,
                            void (*draw)(void *user, const float matrix[16]), void *user);

/// The program features for the shadows that may fall at least this far from the eye.
unsigned shadow_maps_features(const shadow_maps *maps, double near_m);

void shadow_maps_bind(const shadow_maps *maps, gl_state *gl);
