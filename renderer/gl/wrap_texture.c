#include "gl/wrap_texture.h"

#include "base/box.h"
#include "base/status.h"
#include "gl/texture.h"

size_t texel_box_bytes(texel_format format, scarp_box box) {
    return (size_t)box_area(box) / (size_t)(format.block * format.block) * format.bytes;
}

static GLenum target_of(const wrap_texture *texture) {
    return texture->storage == STORAGE_ARRAY ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

GLenum wrap_texture_bind(const wrap_texture *texture) {
    glBindTexture(target_of(texture), texture->name);
    return target_of(texture);
}

static scarp_status check_support(const wrap_texture *like, scarp_error *error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (like->size_texels < 1 || like->size_texels > limit) {
        return fail(error, like->size_texels < 1 ? SCARP_BAD_ARGUMENT : SCARP_UNSUPPORTED,
                    "a texture of %d texels a side: this driver allows 1 to %d", like->size_texels,
                    limit);
    }
    return SCARP_OK;
}

static bool allocate(wrap_texture *texture, int layers) {
    glGenTextures(1, &texture->name);
    GLenum target = wrap_texture_bind(texture);
    // Toroidal addressing: texel `t` lives at `t mod size` (Tanner et al. 1998).
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);

    texel_format format = texture->format;
    int size = texture->size_texels;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (texture->storage == STORAGE_ARRAY) {
        glTexStorage3D(target, 1, format.internal, size, size, layers);
    } else if (texture->storage == STORAGE_IMMUTABLE) {
        glTexStorage2D(target, 1, format.internal, size, size);
    } else {
        glTexImage2D(target, 0, (GLint)format.internal, size, size, 0, format.channels, format.type,
                     NULL);
    }
    // Asking for the width, not for glGetError, leaves the caller's errors to the caller.
    GLint width = 0;
    glGetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
    return width == size;
}

scarp_status wrap_textures_create(wrap_texture *textures, int count, wrap_texture like,
                                  scarp_error *error) {
    scarp_status status = check_support(&like, error);
    for (int i = 0; i < count; i++) {
        if (status != SCARP_OK) {
            textures[i] = (wrap_texture){0};
            continue;
        }
        like.layer = like.storage == STORAGE_ARRAY ? i : 0;
        if (like.layer == 0 && !allocate(&like, count)) {
            status = fail(error, SCARP_NO_MEMORY, "out of memory for a texture of %d texels a side",
                          like.size_texels);
        }
        textures[i] = like;
    }
    return status;
}

void wrap_texture_destroy(wrap_texture *texture) {
    if (texture->layer == 0) {
        glDeleteTextures(1, &texture->name);
    }
    *texture = (wrap_texture){0};
}

void wrap_texture_write(const wrap_texture *texture, scarp_box rect, const void *texels,
                        GLuint *bound) {
    texel_format format = texture->format;
    GLint x = (GLint)rect.min.x;
    GLint z = (GLint)rect.min.z;
    GLsizei width = (GLsizei)box_width(rect);
    GLsizei height = (GLsizei)box_height(rect);
    GLsizei bytes = (GLsizei)texel_box_bytes(texture->format, rect);

    GLenum target = target_of(texture);
    if (*bound != texture->name) {
        *bound = texture->name;
        glBindTexture(target, *bound);
    }
    if (target == GL_TEXTURE_2D && format.block == 1) {
        glTexSubImage2D(target, 0, x, z, width, height, format.channels, format.type, texels);
    } else if (target == GL_TEXTURE_2D) {
        glCompressedTexSubImage2D(target, 0, x, z, width, height, format.internal, bytes, texels);
    } else if (format.block == 1) {
        glTexSubImage3D(target, 0, x, z, texture->layer, width, height, 1, format.channels,
                        format.type, texels);
    } else {
        glCompressedTexSubImage3D(target, 0, x, z, texture->layer, width, height, 1,
                                  format.internal, bytes, texels);
    }
}

void wrap_texture_copy(const wrap_texture *from, scarp_texel at, const wrap_texture *to,
                       scarp_box rect) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    GLuint reading = framebuffer_read_from(framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, from->name, 0);
    glCopyTexSubImage2D(wrap_texture_bind(to), 0, (GLint)rect.min.x, (GLint)rect.min.z, (GLint)at.x,
                        (GLint)at.z, (GLsizei)box_width(rect), (GLsizei)box_height(rect));
    framebuffer_read_from(reading);
    glDeleteFramebuffers(1, &framebuffer);
}
