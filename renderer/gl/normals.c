#include "gl/normals.h"

#include "box.h"
#include "gl/program.h"

scarp_status normals_init(normals *self, scarp_error *error) {
    *self = (normals){.levels.format = GL_RG8};
    self->program = program_create(
        &(program_desc){.vertex = "fullscreen.vert", .fragment = "bake_normals.frag"}, error);
    if (!self->program) {
        return SCARP_UNSUPPORTED;
    }
    self->window = glGetUniformLocation(self->program, "u_window");
    self->texels_per_m = glGetUniformLocation(self->program, "u_texels_per_m");
    return SCARP_OK;
}

void normals_free(normals *self) {
    baked_free(&self->levels);
    glDeleteProgram(self->program);
}

void normals_update(normals *self, const layer *heights, float exaggeration) {
    bool all = exaggeration != self->exaggeration;
    self->exaggeration = exaggeration;
    for (int i = 0; i < heights->map.level_count; i++) {
        const level *lv = &heights->map.levels[i];
        const scarp_box *boxes = all ? &lv->valid : lv->fresh;
        int count = all ? !box_is_empty(lv->valid) : lv->fresh_count;
        if (count == 0) {
            continue;
        }
        glUseProgram(self->program);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, heights->textures[i].name);
        bake_set_window(self->window, lv);
        glUniform2f(self->texels_per_m, exaggeration / (float)lv->spacing_m.x,
                    exaggeration / (float)lv->spacing_m.z);
        for (int box = 0; box < count; box++) {
            // The texels beside a box have a new neighbour.
            bake_box(&self->levels, heights, i, box_grow(boxes[box], 1));
        }
    }
}
