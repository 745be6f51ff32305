// Moves texels into wrapping textures with glTexSubImage2D, by one of several methods.
#pragma once

#include <glad/gl.h>
#include <scarp/renderer.h>

typedef enum texel_format { TEXEL_R32F, TEXEL_R16, TEXEL_RG8, TEXEL_RGBA8 } texel_format;

size_t texel_format_bytes(texel_format format);

/// A square texture with GL_REPEAT, linear filtering and no mipmaps.
typedef struct wrap_texture {
    GLuint name;
    int size_texels;
    texel_format format;
} wrap_texture;

/// Copies a whole texture to `texels`, tightly packed. It waits for the driver.
void wrap_texture_read(const wrap_texture *texture, void *texels);

typedef struct uploader uploader;

/// `frame_bytes` is what a usual frame uploads at most; more still works, but may wait.
/// Fails with SCARP_UNSUPPORTED if the driver lacks the method.
uploader *uploader_create(scarp_upload_method method, size_t frame_bytes, scarp_error *error);
void uploader_destroy(uploader *up);

/// Makes a texture whose content is undefined.
scarp_status uploader_add_texture(uploader *up, wrap_texture *texture, int size_texels,
                                  texel_format format, scarp_error *error);

/// Deletes a texture and zeroes it. A zeroed texture is left alone.
void uploader_remove_texture(uploader *up, wrap_texture *texture);

/// Starts a frame's uploads, and sets the unpack state that they need.
void uploader_begin(uploader *up);

/// Writes tightly packed `texels` to `rect`, a box in texture coordinates that crosses no seam.
/// The caller may reuse `texels` at once. This, like adding a texture and ending a frame, may
/// change what the active texture unit has bound. The texels are sure to be there after the end.
void uploader_write(uploader *up, const wrap_texture *texture, scarp_box rect, const void *texels);

/// Ends the frame's uploads, leaves no pixel buffer bound, and returns the bytes sent to GL.
size_t uploader_end(uploader *up);
