// Render to texture: runs the current program, whose vertex shader is like fullscreen.vert, over
// part of a texture. The caller binds a framebuffer and a vertex array, and restores the viewport.
#pragma once

#include "gl/program_cache.h"

/// A texture with undefined content, left bound to `unit`, which is then the active one. It wraps
/// (GL_REPEAT), so a texel of a clipmap level is stored at its coordinates modulo the size.
GLuint bake_create_texture(program_cache *programs, texture_unit unit, GLenum format, int width,
                           int height, GLenum filter);

/// Replaces the whole of the active unit's texture with packed RGBA texels of `type`.
void bake_upload(int width, int height, GLenum type, const void *texels);

/// The same for bytes, with mipmaps up to a level whose sides are still whole. glGenerateMipmap
/// costs llvmpipe 100 ms of compiling at each start. Returns false if memory runs out.
bool bake_upload_mipmaps(int width, int height, const uint8_t *texels, int last_level);

/// Attaches the textures to draw into. Either may be 0.
void bake_attach(GLuint first, GLuint second);

void bake_rect(int x, int y, int width, int height);

/// Draws a box of texels into a wrapping texture: up to four rectangles, cut at its seams.
void bake_wrapped(scarp_box box, int size_texels);

/// The `ivec4` that describes a wrapping texture's valid texels to shaders/gl/window.glsl.
void window_of(scarp_box valid, int size_texels, int window[4]);
void bake_set_window(program_cache *programs, const char *name, scarp_box valid, int size_texels);
