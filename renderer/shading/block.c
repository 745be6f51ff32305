#include "shading/block.h"

#include "base/status.h"
#include "gl/bake.h"
#include "shading/block_shape.h"

#include <stdlib.h>

static const program_desc SIDES_PROGRAM = {.vertex = "shading/block_side.vert",
                                           .fragment = "shading/block_side.frag"};
static const program_desc FLOOR_PROGRAM = {.vertex = "shading/block_floor.vert",
                                           .fragment = "shading/block_floor.frag"};

// The finest level that holds the whole terrain, or else the coarsest.
static int whole_level_index(const shading_context *ctx, const clipmap *map) {
    int index = ctx->materials.finest;
    while (index < ctx->materials.coarsest &&
           !box_equals(map->levels[index].valid, map->levels[index].extent)) {
        index++;
    }
    return index;
}

static scarp_area data_area_m(const clipmap *map) {
    level data = level_make(&map->source, 0);
    return level_area_m(&data, data.extent);
}

static bool send_sides(block *self, const level *lv, scarp_area data_m) {
    self->side_count = block_trace_outline(lv, data_m, NULL, 0);
    block_side *sides = calloc((size_t)self->side_count + 1, sizeof *sides);
    if (!sides) {
        return false;
    }
    block_trace_outline(lv, data_m, sides, self->side_count);
    if (!self->arrays) {
        glGenVertexArrays(1, &self->arrays);
        glGenBuffers(1, &self->sides);
    }
    glBindVertexArray(self->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->sides);
    glBufferData(GL_ARRAY_BUFFER, self->side_count * (GLsizeiptr)sizeof *sides, sides,
                 GL_STATIC_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof *sides, NULL);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof *sides,
                          (void *)offsetof(block_side, tops_m));
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
    }
    free(sides);
    return true;
}

static bool send_shade(block *self, program_cache *programs, const level *lv, scarp_area data_m) {
    block_floor *made = malloc(sizeof *made);
    if (!made) {
        return false;
    }
    block_shade_floor(made, lv, data_m, self->floor_m, self->shadow_run);
    self->floor_area_m = made->area_m;
    glDeleteTextures(1, &self->shade);
    self->shade = bake_create_texture(programs, UNIT_SHADOW, GL_RGBA16, FLOOR_TEXELS, FLOOR_TEXELS,
                                      GL_LINEAR);
    bake_upload(FLOOR_TEXELS, FLOOR_TEXELS, GL_FLOAT, made->shade);
    free(made);
    return true;
}

bool block_prepare(block *self, shading_context *ctx, const frame *frm, scarp_error *error) {
    const clipmap *map = &frm->heights->map;
    if (!is_block(frm) || !has_ground(ctx)) {
        self->is_current = false;
        return true;
    }
    int index = whole_level_index(ctx, map);
    const level *lv = &map->levels[index];
    scarp_vec3 key = ctx->light.day.key;
    double per_rise = -frm->view.exaggeration / fmax(key.y, 0.05);
    scarp_vec2 run = {key.x * per_rise, key.z * per_rise};
    double floor_m = ctx->land.low_m - frm->look.block_m;
    bool has_sides = self->is_current && index == self->level_index && lv->fresh_count == 0;
    bool has_shade = has_sides && floor_m == self->floor_m && run.x == self->shadow_run.x &&
                     run.z == self->shadow_run.z;
    self->level_index = index;
    self->floor_m = floor_m;
    self->shadow_run = run;
    self->is_current = (has_sides || send_sides(self, lv, data_area_m(map))) &&
                       (has_shade || send_shade(self, &ctx->programs, lv, data_area_m(map)));
    if (!self->is_current) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for the block's sides");
    }
    return self->is_current && program_prepare(&ctx->programs, &SIDES_PROGRAM, 0, error) &&
           program_prepare(&ctx->programs, &FLOOR_PROGRAM, 0, error);
}

static void draw_floor(const block *self, shading_context *ctx, const frame *frm) {
    program_cache *programs = &ctx->programs;
    mat4 to_clip;
    depth_use_background(&frm->depth, &frm->view, to_clip);
    program_use(programs, &FLOOR_PROGRAM, 0, NULL);
    set_mat4(programs, "u_to_clip", to_clip[0]);
    set_area(programs, "u_floor_area_m", self->floor_area_m, frm->view.eye_m);
    set_float(programs, "u_floor_m", self->floor_m - frm->view.eye_m.y);
    bind_texture(programs, UNIT_SHADOW, self->shade);
    glBindVertexArray(ctx->empty_arrays);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int block_draw(const block *self, shading_context *ctx, const frame *frm) {
    draw_floor(self, ctx, frm);
    program_cache *programs = &ctx->programs;
    scarp_vec3 eye_m = frm->view.eye_m;
    program_use(programs, &SIDES_PROGRAM, 0, NULL);
    set_vec3(programs, "u_eye_m", eye_m.x, eye_m.y, eye_m.z);
    set_vec4(programs, "u_block_m", self->floor_m, ctx->land.high_m, ctx->land.sea_level_m,
             frm->view.error_px / (frm->view.focal_px * frm->view.exaggeration));
    glBindVertexArray(self->arrays);
    glEnable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (int slice = frm->depth.count - 1; slice >= 0; slice--) {
        mat4 to_clip;
        depth_use(&frm->depth, slice, &frm->view, to_clip);
        set_mat4(programs, "u_to_clip", to_clip[0]);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, self->side_count);
    }
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    return 1 + frm->depth.count;
}

void block_free(block *self) {
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(1, &self->sides);
    glDeleteTextures(1, &self->shade);
}
