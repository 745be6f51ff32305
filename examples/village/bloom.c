#include "bloom.h"

#include "blur_frag.h"
#include "display_frag.h"
#include "screen_vert.h"

bool bloom_init(bloom *self, scarp_error *error) {
    *self = (bloom){.blur = program_build(SCREEN_VERT, BLUR_FRAG, error)};
    self->display = self->blur ? program_build(SCREEN_VERT, DISPLAY_FRAG, error) : 0;
    GL(glGenVertexArrays)(1, &self->no_arrays);
    GL(glGenRenderbuffers)(1, &self->depth);
    GL(glGenTextures)(BLOOM_LEVELS, self->textures);
    GL(glGenFramebuffers)(BLOOM_LEVELS, self->framebuffers);
    return self->display != 0;
}

static int halved(int size_px, int times) {
    return SDL_max(size_px >> times, 1);
}

static void resize(bloom *self, int width_px, int height_px) {
    self->width_px = width_px;
    self->height_px = height_px;
    for (int i = BLOOM_LEVELS - 1; i >= 0; i--) {
        GL(glBindTexture)(GL_TEXTURE_2D, self->textures[i]);
        GL(glTexImage2D)
        (GL_TEXTURE_2D, 0, GL_RGBA16F, halved(width_px, i), halved(height_px, i), 0, GL_RGBA,
         GL_FLOAT, NULL);
        GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        GL(glBindFramebuffer)(GL_FRAMEBUFFER, self->framebuffers[i]);
        GL(glFramebufferTexture)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, self->textures[i], 0);
    }
    GL(glBindRenderbuffer)(GL_RENDERBUFFER, self->depth);
    GL(glRenderbufferStorage)(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width_px, height_px);
    GL(glFramebufferRenderbuffer)
    (GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, self->depth);
}

void bloom_begin(bloom *self, int width_px, int height_px) {
    if (width_px != self->width_px || height_px != self->height_px) {
        resize(self, width_px, height_px);
    }
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, self->framebuffers[0]);
}

static void draw_level(const bloom *self, int from, GLuint framebuffer, int to) {
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(glViewport)(0, 0, halved(self->width_px, to), halved(self->height_px, to));
    GL(glBindTexture)(GL_TEXTURE_2D, self->textures[from]);
    GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
}

// Blurs down the levels, and blends each into the next on the way back up. That gives a narrow
// peak with wide skirts, as a lens does, and needs no threshold.
void bloom_end(const bloom *self, scarp_renderer *renderer) {
    GL(glDisable)(GL_DEPTH_TEST);
    GL(glBindVertexArray)(self->no_arrays);
    GL(glActiveTexture)(GL_TEXTURE0);
    GL(glUseProgram)(self->blur);
    for (int i = 1; i < BLOOM_LEVELS; i++) {
        draw_level(self, i - 1, self->framebuffers[i], i);
    }
    GL(glEnable)(GL_BLEND);
    GL(glBlendFunc)(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--) {
        GL(glBlendColor)(0, 0, 0, i > 0 ? 0.65F : 0.1F);
        draw_level(self, i + 1, self->framebuffers[i], i);
    }
    GL(glDisable)(GL_BLEND);

    scarp_renderer_use_lighting(renderer, self->display);
    GL(glActiveTexture)(GL_TEXTURE0);
    draw_level(self, 0, 0, 0);
}
