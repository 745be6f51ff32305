// Bakes one level of the material cache: albedo, normal and light, shadow heights and ambient
// occlusion.
#pragma once

#include "gl/layer.h"
#include "gl/state.h"
#include "shading/biome.h"
#include "shading/tile_set.h"

/// Every scale at which the shaders read the noise repeats within this.
#define NOISE_PERIOD_M 131072.0

typedef struct material_tiles {
    tile_set shadow;
    tile_set surface; ///< Of `ground` and `light`. Each needs its shadow.
} material_tiles;

/// Its textures wrap like those of the level.
typedef struct material_level {
    int size_texels;
    GLuint ground, light; ///< See material_bake.frag.
    GLuint shadow;        ///< See shadow_bake.frag. It has every other texel.
    GLuint surface_framebuffer, shadow_framebuffer;
    scarp_box baked;       ///< The texels that agree with the heights.
    box_list edited;       ///< Within `baked`: the heights have changed since.
    box_list covered;      ///< The same for the control map and the land cover.
    material_tiles held;   ///< Of `baked`, the textures hold only what is in these.
    material_tiles wanted; ///< These, and what the last view reads.
    double reach_m;        ///< How far from the eye that view reads the surface.
    bool follows;          ///< It was whole once, and has only missed strips since.
} material_level;

/// All that the baked textures depend on but the heights.
typedef struct material_params {
    biome land;
    scarp_vec3 key; ///< Toward the light that casts shadows.
    double exaggeration;
    int shadow_steps;
    bool adds_bumps; ///< Adds crags and treetops to the normals, which a map or a photo must not
                     ///< have.
    /// On a round world, the key has its direction here, and stands higher toward it.
    scarp_vec2 key_origin_m;
    double sag_per_m;

} material_params;

typedef struct material_input {
    const level *heights;
    GLuint height_texture;
    const material_level *target;
    const level *control; ///< Of the control map; NULL where there is no cover.
    GLuint control_texture;
    const layer *land; ///< The land cover, whose levels have the indices of the heights'.
} material_input;

extern const program_desc SHADOW_BAKE_PROGRAM, MATERIAL_BAKE_PROGRAM;

/// The texels of the level above whose shadows go into those of a box.
scarp_box material_shadow_source(const material_params *params, const level *lv, scarp_box box);

/// Bakes what some tiles hold of a box. `above` is the next coarser level, already baked, or NULL.
/// The look block must have the rules of `params->land`.
void material_bake(gl_state *gl, const material_params *params, const material_input *own,
                   const material_input *above, const material_tiles *tiles, scarp_box box);
