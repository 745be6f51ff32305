#include "shading/plain_light.h"

#include "base/box.h"
#include "gl/bake.h"

static const program_desc BAKE_PROGRAM = {.vertex = "shading/plain_light.vert",
                                          .fragment = "shading/plain_light.frag"};

void plain_light_free(plain_light *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(MAX_LEVELS, self->textures);
}

static void attach_level(plain_light *self, program_cache *programs, int index, int size_texels,
                         bool has_corners) {
    if (!self->framebuffer) {
        glGenFramebuffers(1, &self->framebuffer);
    }
    if (self->sizes_texels[index] != size_texels) {
        glDeleteTextures(1, &self->textures[index]);
        self->textures[index] =
            bake_create_texture(programs, UNIT_LIGHT, has_corners ? GL_RGBA8 : GL_R8, size_texels,
                                size_texels, has_corners ? GL_NEAREST : GL_LINEAR);
        self->sizes_texels[index] = size_texels;
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->framebuffer);
    bake_attach(self->textures[index], 0);
}

bool plain_light_update(plain_light *self, program_cache *programs, const frame *frm,
                        scarp_error *error) {
    const layer *heights = frm->heights;
    float exaggeration = projection_steepening(&frm->view);
    bool all = exaggeration != self->exaggeration;
    for (int i = 0; i < heights->map.level_count; i++) {
        const level *lv = &heights->map.levels[i];
        if (lv->bounds.size_texels == 0 && self->textures[i]) {
            glDeleteTextures(1, &self->textures[i]);
            self->textures[i] = 0;
            self->sizes_texels[i] = 0;
        }
        const scarp_box *boxes = all ? &lv->valid : lv->fresh;
        int count = all ? !box_is_empty(lv->valid) : lv->fresh_count;
        if (count == 0) {
            continue;
        }
        if (!program_use(programs, &BAKE_PROGRAM, 0, error)) {
            return false;
        }
        int size_texels = lv->bounds.size_texels;
        attach_level(self, programs, i, size_texels, frm->avoids_filtering);
        bind_texture(programs, UNIT_HEIGHTS, heights->textures[i].name);
        bake_set_window(programs, "u_window", lv->valid, size_texels);
        set_vec2(programs, "u_texels_per_m", exaggeration / lv->spacing_m.x,
                 exaggeration / lv->spacing_m.z);
        for (int box = 0; box < count; box++) {
            // The cells beside a box have corners with a new neighbour.
            bake_wrapped(box_intersect(box_grow(boxes[box], 2), lv->valid), size_texels);
        }
    }
    self->exaggeration = exaggeration;
    return true;
}
