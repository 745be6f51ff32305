#include "post/temporal_aa.h"

#include "gl/texture.h"
#include "gl/uniforms.h"

#include <math.h>

const program_desc TEMPORAL_AA_PROGRAM = {
    "post/temporal_aa.vert", "post/temporal_aa.frag", .variants = {WITH_TONE_MAP},
    .samplers = {{"u_frame", UNIT_LIGHT}, {"u_history", UNIT_NEXT_GROUND}}};

/// A frame at rest has one part in this many of the picture.
enum { HISTORY_FRAMES = 20 };

/// A history is resampled in each frame, which widens the filter, so its jitter spans less than a
/// pixel.
#define MOVING_SPAN_PX 0.7

// A rank-1 lattice: seven points, of which no two share a row or a column.
void temporal_aa_jitter(const temporal_aa *self, bool is_still, vec2 jitter_px) {
    int step = (int)(self->jitter_index % JITTER_COUNT) + 1;
    double span_px = is_still ? 1 : MOVING_SPAN_PX;
    put2(jitter_px, span_px * remainder(2.0 * step / JITTER_COUNT, 1),
         span_px * remainder(4.0 * step / JITTER_COUNT, 1));
}

static bool fits(const temporal_aa *self, const frame *frm) {
    return frm->view.viewport.width_px == self->last.viewport.width_px &&
           frm->view.viewport.height_px == self->last.viewport.height_px &&
           frm->is_linear == self->is_linear;
}

bool temporal_aa_has_history(const temporal_aa *self, const frame *frm) {
    bool has = self->blended > 0 && fits(self, frm);
    for (int i = 0; i < 2; i++) {
        has = has &&
              frm->view.edges[i][0] < self->last.edges[i][1] - projection_pixel(&frm->view, i) &&
              self->last.edges[i][0] < frm->view.edges[i][1] - projection_pixel(&frm->view, i);
    }
    return has;
}

void temporal_aa_reset(temporal_aa *self) {
    self->blended = 0;
    self->jitter_index = 0;
}

void temporal_aa_free(temporal_aa *self, gl_state *gl) {
    for (int i = 0; i < 2; i++) {
        framebuffer_delete(gl, &self->framebuffers[i]);
        texture_delete(gl, &self->histories[i]);
    }
}

static void resize(temporal_aa *self, const frame *frm) {
    temporal_aa_free(self, frm->gl);
    self->is_linear = frm->is_linear;
    self->blended = 0;
    for (int i = 0; i < 2; i++) {
        self->histories[i] =
            texture_create(frm->gl, (texture_desc){frm->is_linear ? GL_RGBA16F : GL_RGB10_A2,
                                                   frm->view.viewport.width_px,
                                                   frm->view.viewport.height_px, .clamps = true});
        self->framebuffers[i] = framebuffer_create(frm->gl, &self->histories[i], 1, 0);
    }
}

/// Gives the matrix from (x, y, 1) in clip space to the last frame's pixel, and what that gains
/// with 1 / depth. Over one step, a round world moves as a rigid one does.
static void reproject(const projection *now, const projection *last, mat3 to_last, vec3 parallax) {
    mat3 to_pixel;
    projection_rays(last, (vec2){0}, to_pixel);
    glm_mat3_inv(to_pixel, to_pixel);
    vec2 half_px = {0.5F * (float)last->viewport.width_px, 0.5F * (float)last->viewport.height_px};
    glm_mat3_mul((mat3){{half_px[0], 0, 0}, {0, half_px[1], 0}, {half_px[0], half_px[1], 1}},
                 to_pixel, to_pixel);
    projection_rays(now, (vec2){0}, to_last);
    glm_mat3_mul(to_pixel, to_last, to_last);
    vec3 step_m;
    put3(step_m, now->eye_m.x - last->eye_m.x, now->eye_m.y - last->eye_m.y,
         now->eye_m.z - last->eye_m.z);
    curvature_to_drawn(&last->curve, step_m, step_m);
    glm_mat3_mulv(to_pixel, step_m, parallax);
}

frame_image temporal_aa_blend(temporal_aa *self, const frame *frm, frame_image image,
                              bool is_still) {
    gl_state *gl = frm->gl;
    if (!fits(self, frm)) {
        resize(self, frm);
    }
    mat3 to_last = GLM_MAT3_ZERO_INIT; // Puts every pixel outside the last frame.
    vec3 parallax = {0};
    if (self->blended > 0) {
        reproject(&frm->view, &self->last, to_last, parallax);
    }
    self->last = frm->view;
    self->blended += self->blended < HISTORY_FRAMES;
    self->jitter_index++;

    state_use_program(gl, &TEMPORAL_AA_PROGRAM, image.needs_tone_map ? WITH_TONE_MAP : 0);
    state_bind_block(gl, BLOCK_SCENE);
    bind_texture(gl, UNIT_LIGHT, image.texture);
    bind_texture(gl, UNIT_DEPTH, frm->targets->textures[FRAME_DEPTH]);
    bind_texture(gl, UNIT_NEXT_GROUND, self->histories[self->newest]);
    scarp_rect rect = {0, 0, frm->view.viewport.width_px, frm->view.viewport.height_px};
    set_vec2(gl, "u_size", rect.width_px, rect.height_px);
    set_vec3s(gl, "u_to_last", 3, to_last[0]);
    set_vec3s(gl, "u_parallax", 1, parallax);
    set_vec2(gl, "u_blend", 1.0 / self->blended, is_still ? 1e4 : 0);
    depth_set_uniforms(gl, &frm->depth);
    self->newest = !self->newest;
    state_use_target(gl, (draw_target){self->framebuffers[self->newest], rect});
    state_switch(gl, 0);
    state_draw_fullscreen(gl);
    return (frame_image){.texture = self->histories[self->newest]};
}
