// A floating-point target for linear light, and the last pass, which makes what is bright glow.
#pragma once

#include "program.h"

#include <scarp/renderer.h>

enum { BLOOM_LEVELS = 6 };

/// Its objects last as long as the context.
typedef struct bloom {
    GLuint blur, display, no_arrays, depth;
    GLuint textures[BLOOM_LEVELS], framebuffers[BLOOM_LEVELS]; ///< Each half the size of the last.
    int width_px, height_px;
} bloom;

bool bloom_init(bloom *self, scarp_error *error);

/// Binds the target, at this size.
void bloom_begin(bloom *self, int width_px, int height_px);

/// Draws the target to the window, with its glow and the renderer's tone curve.
void bloom_end(const bloom *self, scarp_renderer *renderer);
