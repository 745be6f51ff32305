#include "shading/plain_shading.h"

#include "gl/uniforms.h"

#include <string.h>

static const program_desc PLAIN_PROGRAM = {"shading/plain.vert", "shading/plain.frag",
                                           WITH_DISPLAY | WITH_ROUND | WITH_BLEND,
                                           .variants = {WITH_COVER | WITH_HOLES}};

static const vec3 SKY = {0.56F, 0.69F, 0.84F};
static const vec3 GROUND = {0.86F, 0.78F, 0.66F};
static const vec3 LINES = {0.12F, 0.12F, 0.16F};
static const vec3 LEVEL_COLOURS[] = {{1.0F, 0.45F, 0.4F}, {1.0F, 0.8F, 0.35F},
                                     {0.5F, 0.9F, 0.45F}, {0.4F, 0.85F, 0.9F},
                                     {0.5F, 0.55F, 1.0F}, {0.9F, 0.55F, 0.95F}};
enum { LEVEL_COLOUR_COUNT = sizeof LEVEL_COLOURS / sizeof LEVEL_COLOURS[0] };

typedef struct plain {
    const plain_bake *light;
    bool as_lines;
} plain;

void plain_start_programs(gl_state *gl) {
    state_start_programs(gl, &PLAIN_BAKE_PROGRAM);
    state_start_programs(gl, &PLAIN_PROGRAM);
}

static void set_colour(const plain *pass, const frame *frm, const batch *part) {
    vec3 colour;
    memcpy(colour, pass->as_lines ? LINES : GROUND, sizeof colour);
    if (frm->look.shading == SCARP_SHADING_LEVELS) {
        int number = frm->heights->map.levels[part->heights.range.index].number;
        const float *own = LEVEL_COLOURS[floor_mod(number, LEVEL_COLOUR_COUNT)];
        const float *next =
            LEVEL_COLOURS[floor_mod(number + part->heights.blends, LEVEL_COLOUR_COUNT)];
        for (int i = 0; i < 3; i++) {
            colour[i] = 0.5F * (own[i] + next[i]);
        }
    }
    set_vec3s(frm->gl, "u_colour", 1, colour);
}

static void set_up(const void *user, const frame *frm, const batch *part,
                   struct batch_block *block) {
    const plain *pass = user;
    state_use_program(frm->gl, &PLAIN_PROGRAM,
                      frame_clip_features(frm) | cover_layer_features(frm->cover, 0, INFINITY) |
                          (part->heights.blends ? WITH_BLEND : 0U));
    set_colour(pass, frm, part);
    for (int next = 0; next < 2; next++) {
        int index = frame_place_level(frm, frm->heights, part->heights, next, block);
        bind_texture(frm->gl, next ? UNIT_NEXT_LIGHT : UNIT_LIGHT, pass->light->textures[index]);
    }
}

void plain_draw(const plain_bake *light, const frame *frm) {
    gpu_timers_mark(frm->timers, SCARP_PASS_TERRAIN);
    vec3 sky;
    glm_vec3_mul((float *)SKY, frm->is_linear ? (float *)SKY : GLM_VEC3_ONE, sky);
    frame_clear(frm, sky);
    state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_CULL | SWITCH_CLIP_EDGES);
    frame_draw_mesh(frm, (mesh_pass){set_up, &(plain){light, false}});
    if (frm->look.shading == SCARP_SHADING_WIREFRAME) {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glEnable(GL_POLYGON_OFFSET_LINE);
        glPolygonOffset(1, 2);
        frame_draw_mesh(frm, (mesh_pass){set_up, &(plain){light, true}});
        glDisable(GL_POLYGON_OFFSET_LINE);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}
