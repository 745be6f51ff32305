// The albedo and normal textures of the paint layers, in one array: the caller's, or built-in ones.
#pragma once

#include "base/cover_source.h"
#include "gl/state.h"

#include <scarp/renderer.h>

/// Starts as zeros.
typedef struct paint_textures {
    GLuint array; ///< Each paint's albedo, and then its normals.
    int count;
    double tiles_m[PAINT_LAYERS];
} paint_textures;

/// Checks and uploads the caller's paints, if there are any.
scarp_status paint_textures_init(paint_textures *self, const scarp_paint *paints, int count,
                                 scarp_error *error);

/// Makes the built-in paints, unless there are paints already.
void paint_textures_complete(paint_textures *self);
void paint_textures_free(paint_textures *self);

/// Sets what shaders/shading/paint.glsl reads, in the current program.
void paint_textures_bind(const paint_textures *self, scarp_vec3 eye_m, gl_state *gl);
