// The textures that hold clipmap levels, and the GL calls that write them.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

typedef struct texel_format {
    GLenum internal, channels, type;
    /// The side of a block in texels: 4 for a compressed format, and else 1. Texels are stored as
    /// rows of blocks, and every box starts and ends on a block's edge.
    int block;
    size_t bytes; ///< Of one block.
} texel_format;

#define TEXEL_R32F ((texel_format){GL_R32F, GL_RED, GL_FLOAT, 1, 4})
#define TEXEL_RGBA8 ((texel_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, 4})

/// Of a tightly packed box.
size_t texel_box_bytes(texel_format format, scarp_box box);

typedef enum texture_storage {
    STORAGE_MUTABLE,   ///< glTexImage2D
    STORAGE_IMMUTABLE, ///< glTexStorage2D
    STORAGE_ARRAY,     ///< glTexStorage3D, with a layer for each texture.
} texture_storage;

/// A square texture with GL_REPEAT, linear filtering and no mipmaps, or a layer of an array.
typedef struct wrap_texture {
    GLuint name;
    int size_texels;
    texel_format format;
    texture_storage storage;
    int layer;
} wrap_texture;

/// Makes `count` textures with the size, format and storage of `like`, and undefined content.
/// Fails with SCARP_UNSUPPORTED if they are too large for the driver. Destroy them even on failure.
scarp_status wrap_textures_create(wrap_texture *textures, int count, wrap_texture like,
                                  scarp_error *error);

/// Deletes a texture and zeroes it. An array goes with its first layer.
void wrap_texture_destroy(wrap_texture *texture);

/// Binds it to the active unit, and returns the target.
GLenum wrap_texture_bind(const wrap_texture *texture);

/// The glTexSubImage2D, after `driver_reset_unpack(1)`. `texels` is an offset if a pixel buffer
/// is bound. `*bound` is the texture that is known to be bound, or 0.
void wrap_texture_write(const wrap_texture *texture, scarp_box rect, const void *texels,
                        GLuint *bound);

/// Fills `rect` of one 2D texture from another, starting at `at`.
void wrap_texture_copy(const wrap_texture *from, scarp_texel at, const wrap_texture *to,
                       scarp_box rect);
