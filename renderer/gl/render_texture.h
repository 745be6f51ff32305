// Making the look's textures, and painting into them with the current program.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// A filtered texture with no content yet, left bound to the active unit.
GLuint canvas_texture(GLenum format, int width, int height, GLenum wrap);

/// Lets texels be sent from plain, packed memory, whatever the caller left set.
void canvas_reset_unpacking(void);

/// Attaches textures to the bound framebuffer. `second` may be 0.
void canvas_aim(GLuint first, GLuint second);
void canvas_paint(int x, int y, int width, int height);
