#include "gl/texture.h"

#include "gl/driver.h"

#include <stdlib.h>

enum { MOST_COLOURS = 8 };

GLuint texture_create(gl_state *gl, texture_desc desc) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    GLenum target = desc.target ? desc.target : GL_TEXTURE_2D;
    state_edit_texture(gl, target, texture);
    bool is_depth = desc.format == GL_DEPTH_COMPONENT16 || desc.format == GL_DEPTH_COMPONENT32F;
    GLenum layout = is_depth ? GL_DEPTH_COMPONENT : GL_RGBA;
    GLint format = (GLint)desc.format;
    if (desc.target) {
        glTexImage3D(target, 0, format, desc.width, desc.height, desc.layers, 0, layout, GL_FLOAT,
                     NULL);
    } else {
        glTexImage2D(target, 0, format, desc.width, desc.height, 0, layout, GL_FLOAT, NULL);
    }
    GLint filter = desc.is_unfiltered ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    for (int i = 0; i < 3 && desc.clamps; i++) {
        glTexParameteri(target, axes[i], GL_CLAMP_TO_EDGE);
    }
    return texture;
}

void texture_delete(gl_state *gl, GLuint *texture) {
    if (!*texture) {
        return;
    }
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        if (gl->now.textures[unit] == *texture + 1) {
            gl->now.textures[unit] = 0;
            gl->now.unsent_units &= ~(UINT64_C(1) << unit);
        }
    }
    glDeleteTextures(1, texture);
    *texture = 0;
}

void texture_upload(gl_state *gl, int width, int height, GLenum type, const void *texels) {
    if (!gl->now.has_plain_unpack) {
        driver_reset_unpack(4);
        gl->now.has_plain_unpack = true;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, type, texels);
}

bool texture_upload_mipmaps(gl_state *gl, int width, int height, const uint8_t *texels,
                            int last_level) {
    uint8_t *halved = malloc((size_t)width * (size_t)height);
    if (!halved) {
        return false;
    }
    texture_upload(gl, width, height, GL_UNSIGNED_BYTE, texels);
    for (int level = 1; level <= last_level; level++, texels = halved) {
        size_t pitch = 4 * (size_t)width;
        width /= 2;
        height /= 2;
        for (size_t y = 0; y < (size_t)height; y++) {
            for (size_t i = 0; i < pitch / 2; i++) {
                const uint8_t *at = texels + 2 * y * pitch + 2 * i - i % 4;
                int sum = at[0] + at[4] + at[pitch] + at[pitch + 4];
                halved[y * pitch / 2 + i] = (uint8_t)((sum + 1 + level % 2) / 4); // Unbiased.
            }
        }
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     halved);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, last_level);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    free(halved);
    return true;
}

GLuint framebuffer_create(gl_state *gl, const GLuint *colours, int count, GLuint depth) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    state_use_target(gl, (draw_target){framebuffer, gl->now.viewport});
    GLenum outputs[MOST_COLOURS] = {GL_NONE};
    for (int i = 0; i < count; i++) {
        outputs[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, outputs[i], GL_TEXTURE_2D, colours[i], 0);
    }
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glDrawBuffers(count > 0 ? count : 1, outputs);
    if (count == 0) {
        GLuint reading = framebuffer_read_from(framebuffer);
        glReadBuffer(GL_NONE);
        framebuffer_read_from(reading);
    }
    return framebuffer;
}

void framebuffer_delete(gl_state *gl, GLuint *framebuffer) {
    if (*framebuffer) {
        gl->now.framebuffer = 0;
        glDeleteFramebuffers(1, framebuffer);
        *framebuffer = 0;
    }
}

GLuint framebuffer_read_from(GLuint framebuffer) {
    GLint reading = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reading);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    return (GLuint)reading;
}
