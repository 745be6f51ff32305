#include "shading/plain_shading.h"

#include "base/box.h"

#include <string.h>

static const program_desc PLAIN_PROGRAM = {.vertex = "shading/plain.vert",
                                           .fragment = "shading/plain.frag"};

static const float SKY[] = {0.56F, 0.69F, 0.84F, 1};
static const vec3 GROUND = {0.86F, 0.78F, 0.66F};
static const vec3 LINES = {0.12F, 0.12F, 0.16F};
static const vec3 LEVEL_COLOURS[] = {{1.0F, 0.45F, 0.4F}, {1.0F, 0.8F, 0.35F},
                                     {0.5F, 0.9F, 0.45F}, {0.4F, 0.85F, 0.9F},
                                     {0.5F, 0.55F, 1.0F}, {0.9F, 0.55F, 0.95F}};
enum { LEVEL_COLOUR_COUNT = sizeof LEVEL_COLOURS / sizeof LEVEL_COLOURS[0] };

static unsigned features_of(const frame *frm) {
    return frame_mesh_features(frm) | cover_layer_features(frm->cover, 0, INFINITY) |
           (frm->avoids_filtering ? WITH_CORNERS : 0U);
}

scarp_status plain_update(plain *pass, const frame *frm, scarp_error *error) {
    program_cache *programs = &pass->programs;
    program_cache_forget_bindings(programs);
    programs->is_linear = frm->is_linear;
    unsigned features = features_of(frm);
    bool ready = program_prepare(programs, &PLAIN_PROGRAM, features, error) &&
                 program_prepare(programs, &PLAIN_PROGRAM, features | WITH_BLEND, error) &&
                 plain_light_update(&pass->light, programs, frm, error);
    return ready ? SCARP_OK : SCARP_UNSUPPORTED;
}

void plain_invalidate(plain *pass) {
    pass->light.exaggeration = 0;
}

void plain_free(plain *pass) {
    plain_light_free(&pass->light);
}

static void set_colour(plain *pass, const frame *frm, const batch *part) {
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
    set_vec3s(&pass->programs, "u_colour", 1, colour);
}

static void set_up(void *user, const frame *frm, const batch *part) {
    plain *pass = user;
    program_cache *programs = &pass->programs;
    lod_range own = part->heights.range;
    program_use(programs, &PLAIN_PROGRAM,
                features_of(frm) | (part->heights.blends ? WITH_BLEND : 0U), NULL);
    set_colour(pass, frm, part);
    int sizes[] = {1, 1};
    for (int next = 0; next <= part->heights.blends; next++) {
        const level *lv = &frm->heights->map.levels[own.index + next];
        float mapping[4];
        level_mapping(lv, frm->mesh->eye_m, mapping);
        set_vec4s(programs, next ? "u_next_mapping" : "u_mapping", 1, mapping);
        sizes[next] = lv->bounds.size_texels;
        bind_texture(programs, next ? UNIT_NEXT_LIGHT : UNIT_LIGHT,
                     pass->light.textures[own.index + next]);
    }
    set_vec2(programs, "u_sizes", sizes[0], sizes[1]);
    if (part->heights.blends) {
        set_vec2(programs, "u_blend", own.blend_m, 1 / fmaxf(own.end_m - own.blend_m, 1e-6F));
        frame_set_lod_metric(frm, programs);
    }
}

int plain_draw(plain *pass, const frame *frm) {
    program_cache_forget_bindings(&pass->programs);
    mesh_pass drawing = {&pass->programs, set_up, pass};
    gpu_timers_mark(frm->timers, SCARP_PASS_TERRAIN);
    frame_clear(frm, SKY);
    int calls = frame_draw_mesh(frm, drawing);
    if (frm->look.shading == SCARP_SHADING_WIREFRAME) {
        pass->as_lines = true;
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glEnable(GL_POLYGON_OFFSET_LINE);
        glPolygonOffset(1, 2);
        calls += frame_draw_mesh(frm, drawing);
        glDisable(GL_POLYGON_OFFSET_LINE);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        pass->as_lines = false;
    }
    return calls;
}
