// Textures that are generated or drawn into, and their framebuffers.
#pragma once

#include "gl/state.h"

typedef struct texture_desc {
    GLenum format;
    int width, height;
    GLenum target; ///< Default: GL_TEXTURE_2D. Any other has `layers`.
    int layers;
    bool clamps;        ///< Otherwise it wraps, like a clipmap level.
    bool is_unfiltered; ///< Otherwise it is filtered linearly.
} texture_desc;

/// A texture with undefined content and no mipmaps, left bound for editing.
GLuint texture_create(gl_state *gl, texture_desc desc);

/// Zeroes the name. A zero is left alone.
void texture_delete(gl_state *gl, GLuint *texture);

/// Replaces the whole of the texture that is being edited with packed RGBA texels of `type`.
void texture_upload(gl_state *gl, int width, int height, GLenum type, const void *texels);

/// The same for bytes, with mipmaps up to a level whose sides are still whole. glGenerateMipmap
/// costs llvmpipe 100 ms of compiling at each start. Returns false if memory runs out.
bool texture_upload_mipmaps(gl_state *gl, int width, int height, const uint8_t *texels,
                            int last_level);

/// Draws into `count` 2D textures and `depth`, which may be 0, and is left bound. A colour of 0 is
/// for the caller to attach.
GLuint framebuffer_create(gl_state *gl, const GLuint *colours, int count, GLuint depth);
void framebuffer_delete(gl_state *gl, GLuint *framebuffer);

/// Binds a framebuffer for reading, and returns the one that was.
GLuint framebuffer_read_from(GLuint framebuffer);
