// A coat is what the look bakes for one level of heights: its ground, light and shelter.
#pragma once

#include "clipmap/level.h"
#include "gl/program_cache.h"
#include "shading/biome.h"

/// Its textures wrap like those of the level.
typedef struct coat {
    int size_texels;
    GLuint ground, light; ///< See material_bake.frag.
    GLuint shelter;       ///< See shadow_bake.frag. It has every other texel.
    scarp_box baked;      ///< The texels that agree with the heights.
    scarp_box edited;     ///< Within `baked`: the heights have changed since.
    bool follows;         ///< It was whole once, and has only missed strips since.
} coat;

/// All that the coats depend on but the heights.
typedef struct recipe {
    biome land;
    scarp_vec3 key; ///< Toward the light that casts shadows.
    double exaggeration;
    int shadow_steps;
    bool embellished; ///< Adds crags and treetops to the normals, which a map or a photo must not
                      ///< have.
} recipe;

typedef struct material_input {
    const level *heights;
    GLuint height_texture;
    const coat *target;
} material_input;

/// `above` is the next coarser level, already baked, or NULL. Paints through the bound framebuffer.
bool material_bake(shaders *programs, const recipe *how, const material_input *own,
                   const material_input *above, scarp_box box, scarp_error *error);
