// A framebuffer to draw into: RGBA8 colour and 32-bit floating-point depth.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Starts as zeros.
typedef struct target {
    GLuint framebuffer, colour, depth; ///< The last two are renderbuffers.
    int width_px, height_px;
} target;

/// Gives the target a size, unless it has that one, then binds it and sets the viewport.
bool target_use(target *into, int width_px, int height_px, scarp_error *error);
void target_destroy(target *into);

/// Reads the bound framebuffer as RGB bytes, top row first. The caller frees them; NULL if there
/// is no memory.
uint8_t *target_read_rgb(int width_px, int height_px);

/// The reverse of that.
void target_write_rgb(const uint8_t *rgb, int width_px, int height_px);
