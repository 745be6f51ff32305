#include "gl/bake.h"

#include "base/box.h"

void baked_free(baked *derived) {
    glDeleteFramebuffers(MAX_LEVELS, derived->framebuffers);
    glDeleteTextures(MAX_LEVELS, derived->textures);
    *derived = (baked){.format = derived->format, .unfiltered = derived->unfiltered};
}

static void allocate(baked *derived, int index, int size_texels) {
    if (!derived->textures[index]) {
        glGenTextures(1, &derived->textures[index]);
        glGenFramebuffers(1, &derived->framebuffers[index]);
    }
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glBindTexture(GL_TEXTURE_2D, derived->textures[index]);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)derived->format, size_texels, size_texels, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    GLint filter = derived->unfiltered ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, derived->framebuffers[index]);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           derived->textures[index], 0);
    derived->sizes_texels[index] = size_texels;
}

void bake_box(baked *derived, const layer *source, int index, scarp_box box) {
    const level *lv = &source->map.levels[index];
    if (derived->sizes_texels[index] != lv->bounds.size_texels) {
        allocate(derived, index, lv->bounds.size_texels);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, derived->framebuffers[index]);
    scarp_regions wrapped = scarp_bounds_wrap(&lv->bounds, box_intersect(box, lv->valid));
    for (int i = 0; i < wrapped.count; i++) {
        scarp_box rect = wrapped.regions[i].texture;
        glViewport((GLint)rect.min.x, (GLint)rect.min.z, (GLsizei)box_width(rect),
                   (GLsizei)box_height(rect));
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void bake_set_window(GLint location, const level *lv) {
    int64_t size = lv->bounds.size_texels;
    glUniform4i(location, (GLint)floor_mod(lv->valid.min.x, size),
                (GLint)floor_mod(lv->valid.min.z, size), (GLint)box_width(lv->valid) - 1,
                (GLint)box_height(lv->valid) - 1);
}
