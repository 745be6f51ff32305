#include "gl/frame_targets.h"

#include "gl/texture.h"

void frame_targets_resize(frame_targets *self, gl_state *gl, int width_px, int height_px) {
    if (width_px == self->width_px && height_px == self->height_px) {
        return;
    }
    for (int i = 0; i < FRAME_FRAMEBUFFER_COUNT; i++) {
        framebuffer_delete(gl, &self->framebuffers[i]);
    }
    for (int i = 0; i < FRAME_TEXTURE_COUNT; i++) {
        texture_delete(gl, &self->textures[i]);
    }
    self->width_px = width_px;
    self->height_px = height_px;
}

GLuint frame_targets_texture(frame_targets *self, gl_state *gl, frame_texture which) {
    GLenum format = which == FRAME_DEPTH   ? GL_DEPTH_COMPONENT32F
                    : which == FRAME_LIGHT ? GL_RGBA16F
                                           : GL_RGBA8;
    if (!self->textures[which]) {
        self->textures[which] =
            texture_create(gl, (texture_desc){format, self->width_px, self->height_px,
                                              .clamps = true, .is_unfiltered = true});
    }
    return self->textures[which];
}

void frame_targets_use(frame_targets *self, gl_state *gl, frame_framebuffer which) {
    if (!self->framebuffers[which]) {
        frame_texture first = which == DRAW_GBUFFER ? FRAME_ALBEDO : FRAME_LIGHT;
        int count = which == DRAW_GBUFFER ? FRAME_LIGHT : 1;
        for (int i = 0; i < count; i++) {
            frame_targets_texture(self, gl, (frame_texture)((int)first + i));
        }
        GLuint depth = which == DRAW_LIGHT_ALONE ? 0 : frame_targets_texture(self, gl, FRAME_DEPTH);
        self->framebuffers[which] = framebuffer_create(gl, &self->textures[first], count, depth);
    }
    state_use_target(
        gl, (draw_target){self->framebuffers[which], {0, 0, self->width_px, self->height_px}});
}
