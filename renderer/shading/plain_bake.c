#include "shading/plain_bake.h"

#include "gl/bake.h"
#include "gl/texture.h"
#include "gl/uniforms.h"

const program_desc PLAIN_BAKE_PROGRAM = {"gl/bake.vert", .fragment = "shading/plain_bake.frag"};

static void resize(plain_bake *self, gl_state *gl, int index, int size) {
    framebuffer_delete(gl, &self->framebuffers[index]);
    texture_delete(gl, &self->textures[index]);
    self->sizes_texels[index] = size;
    if (size > 0) {
        self->textures[index] =
            texture_create(gl, (texture_desc){gl->is_software ? GL_RGBA8 : GL_R8, size, size,
                                              .is_unfiltered = gl->is_software});
        self->framebuffers[index] = framebuffer_create(gl, &self->textures[index], 1, 0);
    }
}

void plain_bake_free(plain_bake *self, gl_state *gl) {
    for (int i = 0; i < MAX_LEVELS; i++) {
        resize(self, gl, i, 0);
    }
}

void plain_bake_update(plain_bake *self, const frame *frm) {
    gl_state *gl = frm->gl;
    const layer *heights = frm->heights;
    float exaggeration = projection_steepening(&frm->view);
    bool all = exaggeration != self->exaggeration || self->frame_number + 1 != frm->number;
    self->exaggeration = exaggeration;
    self->frame_number = frm->number;
    for (int i = 0; i < heights->map.level_count; i++) {
        const level *lv = &heights->map.levels[i];
        int size = lv->bounds.size_texels;
        const scarp_box *boxes = all ? &lv->valid : lv->fresh;
        int count = all ? !box_is_empty(lv->valid) : lv->fresh_count;
        if (self->sizes_texels[i] != size && (size == 0 || count > 0)) {
            resize(self, gl, i, size);
        }
        if (count == 0) {
            continue;
        }
        state_use_program(gl, &PLAIN_BAKE_PROGRAM, 0);
        bind_texture(gl, UNIT_HEIGHTS, heights->textures[i].name);
        int window[4];
        window_of(lv->valid, size, window);
        set_uniform(gl, "u_window", GL_INT_VEC4, 1, window);
        set_vec2(gl, "u_texels_per_m", exaggeration / lv->spacing_m.x,
                 exaggeration / lv->spacing_m.z);
        bake_batch rects = {gl, self->framebuffers[i], .size_texels = size};
        for (int box = 0; box < count; box++) {
            // The cells beside a box have corners with a new neighbour.
            bake_add_wrapped(&rects, box_intersect(box_grow(boxes[box], 2), lv->valid));
        }
        bake_flush(&rects);
    }
}
