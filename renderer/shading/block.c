// Draws the cut sides of a terrain that is shown as a block, and the floor that it stands on.

#include "base/status.h"
#include "gl/texture.h"
#include "gl/uniforms.h"
#include "shading/block_shape.h"
#include "shading/pass.h"

#include <stdlib.h>

static const program_desc SIDES_PROGRAM = {.vertex = "shading/block_side.vert",
                                           .fragment = "shading/block_side.frag"};
static const program_desc FLOOR_PROGRAM = {.vertex = "shading/block_floor.vert",
                                           .fragment = "shading/block_floor.frag",
                                           .samplers = {{"u_shadow", UNIT_OWN}}};

typedef struct block {
    GLuint arrays, sides, shade;
    int side_count;
    int64_t frame_number; ///< With the next three, what the sides and the shade were made for.
    int level_index;
    double floor_m;
    scarp_vec2 shadow_run;
    scarp_area floor_area_m;
} block;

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

static bool send_sides(block *self, gl_state *gl, const level *lv, scarp_area data_m) {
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
    state_use_arrays(gl, self->arrays);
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

static bool send_shade(block *self, gl_state *gl, const level *lv, scarp_area data_m) {
    block_floor *made = malloc(sizeof *made);
    if (!made) {
        return false;
    }
    block_shade_floor(made, lv, data_m, self->floor_m, self->shadow_run);
    self->floor_area_m = made->area_m;
    texture_delete(gl, &self->shade);
    self->shade =
        texture_create(gl, (texture_desc){GL_RGBA16, FLOOR_TEXELS, .height = FLOOR_TEXELS});
    texture_upload(gl, FLOOR_TEXELS, FLOOR_TEXELS, GL_FLOAT, made->shade);
    free(made);
    return true;
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    block *self = state;
    const clipmap *map = &frm->heights->map;
    int index = whole_level_index(ctx, map);
    const level *lv = &map->levels[index];
    scarp_vec3 key = ctx->light.sky.now.day.key;
    double per_rise = -frm->view.exaggeration / fmax(key.y, 0.05);
    scarp_vec2 run = {key.x * per_rise, key.z * per_rise};
    double floor_m = ctx->land.low_m - frm->look.block_m;
    bool has_sides = self->arrays && self->frame_number + 1 == frm->number &&
                     index == self->level_index && lv->fresh_count == 0;
    bool has_shade = has_sides && floor_m == self->floor_m && run.x == self->shadow_run.x &&
                     run.z == self->shadow_run.z;
    self->level_index = index;
    self->floor_m = floor_m;
    self->shadow_run = run;
    if ((!has_sides && !send_sides(self, frm->gl, lv, data_area_m(map))) ||
        (!has_shade && !send_shade(self, frm->gl, lv, data_area_m(map)))) {
        return failed(error, SCARP_NO_MEMORY, "not enough memory for the block's sides");
    }
    self->frame_number = frm->number;
    return true;
}

static void draw_floor(const block *self, const frame *frm) {
    gl_state *gl = frm->gl;
    state_switch(gl, SWITCH_DEPTH_TEST);
    frame_use_background(frm);
    state_use_program(gl, &FLOOR_PROGRAM, 0);
    set_area(gl, "u_floor_area_m", self->floor_area_m, frm->view.eye_m);
    set_float(gl, "u_floor_m", self->floor_m - frm->view.eye_m.y);
    bind_texture(gl, UNIT_OWN, self->shade);
    state_draw_fullscreen(gl);
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    const block *self = state;
    draw_floor(self, frm);
    gl_state *gl = frm->gl;
    scarp_vec3 eye_m = frm->view.eye_m;
    state_use_program(gl, &SIDES_PROGRAM, 0);
    set_vec3(gl, "u_eye_m", eye_m.x, eye_m.y, eye_m.z);
    set_vec4(gl, "u_block_m", self->floor_m, ctx->land.high_m, ctx->land.sea_level_m,
             frm->view.error_px / (frm->view.focal_px * frm->view.exaggeration));
    state_use_arrays(gl, self->arrays);
    state_switch(gl, SWITCH_DEPTH_TEST | SWITCH_CULL | SWITCH_BLEND);
    for (int slice = frm->depth.count - 1; slice >= 0; slice--) {
        frame_use_slice(frm, slice, true);
        state_draw(gl, GL_TRIANGLE_STRIP, 0, 4, self->side_count);
    }
}

static void free_block(void *state, gl_state *gl) {
    block *self = state;
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(1, &self->sides);
    texture_delete(gl, &self->shade);
}

const render_pass BLOCK_PASS = {
    SCARP_PASS_SKY, {&SIDES_PROGRAM, &FLOOR_PROGRAM}, sizeof(block),
    update,         .draw[STAGE_OPAQUE] = draw,       .free = free_block};
