// Render to texture: runs the current program, whose vertex shader is shaders/gl/bake.vert, over
// rectangles of a target. Many go in one draw.
#pragma once

#include "gl/state.h"

#include "gl/bake_constants.h"

/// Start with the first three set and the rest zeros.
typedef struct bake_batch {
    gl_state *gl;
    GLuint framebuffer;
    int size_texels; ///< Of a wrapping target.
    int count;
    scarp_box last;
    float rects[BAKE_RECTS][4];
} bake_batch;

void bake_add(bake_batch *batch, scarp_box rect);

/// Adds a box of texels of a square, wrapping texture: up to four rectangles, cut at its seams.
void bake_add_wrapped(bake_batch *batch, scarp_box box);

/// Draws what has been added.
void bake_flush(bake_batch *batch);

/// The `ivec4` that describes a wrapping texture's valid texels to shaders/gl/window.glsl.
void window_of(scarp_box valid, int size_texels, int window[4]);
