#include "app/common/gl/target.h"

#include "base/status.h"

#include <stdlib.h>

static GLuint attach(GLenum attachment, GLenum format, int width_px, int height_px) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width_px, height_px);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool allocate(target *into, int width_px, int height_px, scarp_error *error) {
    GLint most_px = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &most_px);
    if (width_px < 1 || height_px < 1 || width_px > most_px || height_px > most_px) {
        return failed(error, SCARP_UNSUPPORTED,
                      "cannot draw %dx%d pixels; the driver's limit is %d a side", width_px,
                      height_px, most_px);
    }
    glGenFramebuffers(1, &into->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, into->framebuffer);
    into->colour = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, width_px, height_px);
    into->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, width_px, height_px);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        fail(error, SCARP_NO_MEMORY, "the driver has no room for %dx%d pixels; try a smaller size",
             width_px, height_px);
        target_destroy(into);
        return false;
    }
    into->width_px = width_px;
    into->height_px = height_px;
    return true;
}

bool target_use(target *into, int width_px, int height_px, scarp_error *error) {
    if (!into->framebuffer || width_px != into->width_px || height_px != into->height_px) {
        target_destroy(into);
        if (!allocate(into, width_px, height_px, error)) {
            return false;
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, into->framebuffer);
    glViewport(0, 0, width_px, height_px);
    return true;
}

void target_destroy(target *into) {
    if (into->framebuffer) {
        glDeleteFramebuffers(1, &into->framebuffer);
        glDeleteRenderbuffers(1, &into->colour);
        glDeleteRenderbuffers(1, &into->depth);
    }
    *into = (target){0};
}

uint8_t *target_read_rgb(int width_px, int height_px) {
    size_t row_bytes = (size_t)width_px * 3;
    uint8_t *rgb = calloc((size_t)height_px, row_bytes);
    if (!rgb) {
        return NULL;
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width_px, height_px, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    for (size_t row = 0; row < (size_t)height_px / 2; row++) {
        uint8_t *top = rgb + row * row_bytes;
        uint8_t *bottom = rgb + ((size_t)height_px - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    }
    return rgb;
}

void target_write_rgb(const uint8_t *rgb, int width_px, int height_px) {
    GLint bound = 0;
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width_px, height_px, 0, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBlitFramebuffer(0, 0, width_px, height_px, 0, height_px, width_px, 0, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)bound);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
}
