// Plain shading's light on each level, baked from its heights as strips arrive.
#pragma once

#include "gl/frame.h"

/// Starts as zeros.
typedef struct plain_light {
    GLuint textures[MAX_LEVELS]; ///< Each has its level's size, and wraps like it.
    int sizes_texels[MAX_LEVELS];
    GLuint framebuffer;
    float exaggeration; ///< What it was baked for; 0 to bake everything anew.
} plain_light;

void plain_light_free(plain_light *self);

/// Bakes what is fresh in the heights, or everything if the exaggeration has changed.
bool plain_light_update(plain_light *self, program_cache *programs, const frame *frm,
                        scarp_error *error);
