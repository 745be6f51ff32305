#include "shading/plain_light.h"

#include "base/box.h"
#include "gl/program.h"

scarp_status sunlight_init(sunlight *self, scarp_error *error) {
    *self = (sunlight){.levels = {.format = GL_RGBA8, .unfiltered = true}};
    self->program = program_create(&(program_desc){.vertex = "shading/plain_light.vert",
                                                   .fragment = "shading/plain_light.frag"},
                                   error);
    if (!self->program) {
        return SCARP_UNSUPPORTED;
    }
    self->window = glGetUniformLocation(self->program, "u_window");
    self->texels_per_m = glGetUniformLocation(self->program, "u_texels_per_m");
    return SCARP_OK;
}

void sunlight_free(sunlight *self) {
    baked_free(&self->levels);
    glDeleteProgram(self->program);
}

void sunlight_update(sunlight *self, const layer *heights, float exaggeration) {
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
            // The cells beside a box have corners with a new neighbour.
            bake_box(&self->levels, heights, i, box_grow(boxes[box], 2));
        }
    }
}
