// The renderer's own pictures of the viewport. Each is made when it is first needed.
#pragma once

#include "gl/state.h"

typedef enum frame_texture {
    FRAME_ALBEDO, ///< With the next two, the G-buffer: see shaders/shading/gbuffer.glsl.
    FRAME_NORMAL,
    FRAME_FACET,
    FRAME_LIGHT, ///< Linear, in half floats.
    FRAME_DEPTH,
    FRAME_TEXTURE_COUNT,
} frame_texture;

typedef enum frame_framebuffer {
    DRAW_GBUFFER,
    DRAW_LIGHT,
    DRAW_LIGHT_ALONE, ///< Without the depth, for a pass that reads it.
    FRAME_FRAMEBUFFER_COUNT,
} frame_framebuffer;

/// Starts as zeros.
typedef struct frame_targets {
    int width_px, height_px;
    GLuint textures[FRAME_TEXTURE_COUNT], framebuffers[FRAME_FRAMEBUFFER_COUNT];
} frame_targets;

/// Deletes them all if they have another size.
void frame_targets_resize(frame_targets *self, gl_state *gl, int width_px, int height_px);

GLuint frame_targets_texture(frame_targets *self, gl_state *gl, frame_texture which);

/// Binds a framebuffer, with a viewport over all of it.
void frame_targets_use(frame_targets *self, gl_state *gl, frame_framebuffer which);
