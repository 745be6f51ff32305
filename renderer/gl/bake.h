// Keeps textures that are derived from a level, by running a fragment shader over the boxes that
// have changed. A derived texture has its level's size and wraps like it. See
// shaders/gl/window.glsl.
#pragma once

#include "gl/layer.h"

/// One derived texture for each level, made when it is first baked.
typedef struct baked {
    GLenum format; ///< Such as GL_RG8.
    bool unfiltered;
    GLuint textures[MAX_LEVELS], framebuffers[MAX_LEVELS];
    int sizes_texels[MAX_LEVELS];
} baked;

void baked_free(baked *derived);

/// Runs the program in use, whose vertex shader is like fullscreen.vert, over the valid part of
/// `box`. The renderer's update restores the caller's framebuffer and viewport afterwards.
void bake_box(baked *derived, const layer *source, int index, scarp_box box);

/// Sets an `ivec4` uniform that describes a level's valid texels, for shaders/gl/window.glsl.
void bake_set_window(GLint location, const level *lv);
