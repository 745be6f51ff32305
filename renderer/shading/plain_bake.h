// Plain shading's light on each level, baked from its heights as strips arrive.
#pragma once

#include "gl/frame.h"

/// Starts as zeros.
typedef struct plain_bake {
    GLuint textures[MAX_LEVELS]; ///< Each has its level's size, and wraps like it.
    GLuint framebuffers[MAX_LEVELS];
    int sizes_texels[MAX_LEVELS];
    int64_t frame_number; ///< With the next, what it was last baked for.
    float exaggeration;
} plain_bake;

extern const program_desc PLAIN_BAKE_PROGRAM;

/// Bakes what is fresh in the heights, or everything if it has missed an update.
void plain_bake_update(plain_bake *self, const frame *frm);

void plain_bake_free(plain_bake *self, gl_state *gl);
