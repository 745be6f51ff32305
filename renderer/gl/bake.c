#include "gl/bake.h"

#include "base/box.h"
#include "gl/state.h"

#include <stdlib.h>
#include <string.h>

GLuint bake_create_texture(program_cache *programs, texture_unit unit, GLenum format, int width,
                           int height, GLenum filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    // The name may be that of a deleted texture, which the cache believes to be bound.
    memset(programs->textures, 0, sizeof programs->textures);
    bind_texture(programs, unit, texture);
    bool is_depth = format == GL_DEPTH_COMPONENT16 || format == GL_DEPTH_COMPONENT32F;
    GLenum layout = is_depth ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, layout, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, (GLint)filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    return texture;
}

void bake_upload(int width, int height, GLenum type, const void *texels) {
    state_reset_unpack(4);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, type, texels);
}

bool bake_upload_mipmaps(int width, int height, const uint8_t *texels, int last_level) {
    uint8_t *halved = malloc((size_t)width * (size_t)height);
    if (!halved) {
        return false;
    }
    bake_upload(width, height, GL_UNSIGNED_BYTE, texels);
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

void bake_attach(GLuint first, GLuint second) {
    static const GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, outputs[0], GL_TEXTURE_2D, first, 0);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, outputs[1], GL_TEXTURE_2D, second, 0);
    glDrawBuffers(second ? 2 : 1, outputs);
}

void bake_rect(int x, int y, int width, int height) {
    glViewport(x, y, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void bake_wrapped(scarp_box box, int size_texels) {
    const scarp_box texture = {{0, 0}, {size_texels, size_texels}};
    for (int piece = 0; piece < 4; piece++) {
        int64_t x = floor_mod(box.min.x, size_texels) - (piece & 1 ? size_texels : 0);
        int64_t z = floor_mod(box.min.z, size_texels) - (piece & 2 ? size_texels : 0);
        scarp_box rect =
            box_intersect(texture, (scarp_box){{x, z}, {x + box_width(box), z + box_height(box)}});
        if (!box_is_empty(rect)) {
            bake_rect((int)rect.min.x, (int)rect.min.z, (int)box_width(rect),
                      (int)box_height(rect));
        }
    }
}

void window_of(scarp_box valid, int size_texels, int window[4]) {
    window[0] = (int)floor_mod(valid.min.x, size_texels);
    window[1] = (int)floor_mod(valid.min.z, size_texels);
    window[2] = (int)box_width(valid) - 1;
    window[3] = (int)box_height(valid) - 1;
}

void bake_set_window(program_cache *programs, const char *name, scarp_box valid, int size_texels) {
    int window[4];
    window_of(valid, size_texels, window);
    set_uniform(programs, name, GL_INT_VEC4, 1, window);
}
