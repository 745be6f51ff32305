#include "gl/temporal_aa.h"

#include "gl/bake.h"
#include "gl/state.h"

static const program_desc BLEND_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                           .fragment = "gl/temporal_blend.frag"};
static const program_desc OUTPUT_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                            .fragment = "gl/temporal_output.frag"};

void temporal_aa_free(temporal_aa *self) {
    GLuint textures[] = {self->colour, self->depth, self->histories[0], self->histories[1]};
    glDeleteTextures(4, textures);
    glDeleteFramebuffers(1, &self->framebuffer);
}

static GLuint create_texture(temporal_aa *self, GLenum format, scarp_rect rect) {
    GLuint texture = bake_create_texture(&self->programs, UNIT_FRAME, format, rect.width_px,
                                         rect.height_px, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static void resize(temporal_aa *self, const frame *frm) {
    scarp_rect rect = frm->view.viewport;
    temporal_aa_free(self);
    glGenFramebuffers(1, &self->framebuffer);
    self->colour = create_texture(self, frm->is_linear ? GL_RGBA16F : GL_RGBA8, rect);
    self->depth = create_texture(self, GL_DEPTH_COMPONENT32F, rect);
    self->histories[0] = create_texture(self, GL_RGBA16F, rect);
    self->histories[1] = create_texture(self, GL_RGBA16F, rect);
    self->programs.is_linear = frm->is_linear;
}

// From (pixel, 1) to the ray through it, in the space that is shown, with a depth of 1.
static void to_ray(const projection *view, mat3 out) {
    const double(*edges)[2] = view->edges;
    glm_vec3_scale((float *)view->right,
                   (float)((edges[0][1] - edges[0][0]) / view->viewport.width_px), out[0]);
    glm_vec3_scale((float *)view->up,
                   (float)((edges[1][1] - edges[1][0]) / view->viewport.height_px), out[1]);
    glm_vec3_copy((float *)view->ahead, out[2]);
    glm_vec3_muladds((float *)view->right, (float)edges[0][0], out[2]);
    glm_vec3_muladds((float *)view->up, (float)edges[1][0], out[2]);
}

// Over one step, a round world moves as a rigid one does.
static void reprojection(const projection *now, const projection *last, mat4 out) {
    vec3 columns[4];
    to_ray(now, columns);
    vec3 step_m = {(float)(now->eye_m.x - last->eye_m.x), (float)(now->eye_m.y - last->eye_m.y),
                   (float)(now->eye_m.z - last->eye_m.z)};
    curvature_to_drawn(&last->curve, step_m, columns[3]);
    columns[3][1] *= now->exaggeration;
    mat3 to_pixel;
    to_ray(last, to_pixel);
    glm_mat3_inv(to_pixel, to_pixel);
    for (int i = 0; i < 4; i++) {
        vec3 pixel;
        glm_mat3_mulv(to_pixel, columns[i], pixel);
        glm_vec4_copy((vec4){pixel[0], pixel[1], 0, pixel[2]}, out[i]);
    }
}

static void set_depth_slices(program_cache *programs, const depth_slices *all) {
    float lines[2][2] = {{0}};
    for (int i = 0; i < all->count; i++) {
        const depth_slice *own = &all->slices[i];
        lines[i][0] = (1 / own->near_m - 1 / own->far_m) / (own->high - own->low);
        lines[i][1] = 1 / own->far_m - lines[i][0] * own->low;
    }
    set_vec4s(programs, "u_slices", 1, lines[0]);
    set_float(programs, "u_split", all->slices[0].low);
}

static void copy_frame(temporal_aa *self, texture_unit unit, GLuint texture, scarp_rect rect) {
    bind_texture(&self->programs, unit, texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, rect.x_px, rect.y_px, rect.width_px,
                        rect.height_px);
}

bool temporal_aa_apply(temporal_aa *self, const frame *frm, scarp_error *error) {
    program_cache *programs = &self->programs;
    program_cache_forget_bindings(programs);
    scarp_rect rect = frm->view.viewport;
    mat4 to_last = GLM_MAT4_ZERO_INIT; // Puts every pixel outside the last frame.
    if (rect.width_px != self->last.viewport.width_px ||
        rect.height_px != self->last.viewport.height_px || frm->is_linear != programs->is_linear) {
        resize(self, frm);
        program_cache_forget_bindings(programs);
    } else {
        reprojection(&frm->view, &self->last, to_last);
    }
    if (!program_prepare(programs, &OUTPUT_PROGRAM, 0, error) ||
        !program_use(programs, &BLEND_PROGRAM, 0, error)) {
        return false;
    }
    self->last = frm->view;
    copy_frame(self, UNIT_FRAME, self->colour, rect);
    copy_frame(self, UNIT_FRAME_DEPTH, self->depth, rect);
    bind_texture(programs, UNIT_HISTORY, self->histories[0]);
    set_mat4(programs, "u_to_last", to_last[0]);
    set_depth_slices(programs, &frm->depth);
    GLuint newest = self->histories[1];
    self->histories[1] = self->histories[0];
    self->histories[0] = newest;
    state_target target = state_save_target();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->framebuffer);
    bake_attach(newest, 0);
    bake_rect(0, 0, rect.width_px, rect.height_px);
    state_restore_target(&target);

    program_use(programs, &OUTPUT_PROGRAM, 0, NULL);
    bind_texture(programs, UNIT_HISTORY, newest);
    set_float(programs, "u_dither", frm->is_linear ? 0 : 1.0 / 255);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    bake_rect(rect.x_px, rect.y_px, rect.width_px, rect.height_px);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return true;
}
