// A framebuffer to draw into: RGBA8 colour and 32-bit floating-point depth.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Starts as zeros, but for `samples`.
typedef struct target {
    GLuint framebuffer, colour, depth; ///< The last two are renderbuffers.
    int width_px, height_px;
    int samples; ///< For each pixel; 0 for no multisampling.
} target;

/// Gives the target a size, unless it has that one, then binds it and sets the viewport.
bool target_use(target *into, int width_px, int height_px, scarp_error *error);
/// Resolves a multisampled target into another of its size, and leaves that bound.
void target_resolve(const target *from, const target *into);
void target_destroy(target *into);

/// Reads the bound framebuffer as RGB bytes, top row first. The caller frees them; NULL if there
/// is no memory.
uint8_t *target_read_rgb(int width_px, int height_px);
