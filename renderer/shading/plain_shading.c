#include "shading/plain_shading.h"

#include "base/box.h"
#include "gl/program.h"

static const float SKY[] = {0.56F, 0.69F, 0.84F, 1};
static const vec3 GROUND = {0.86F, 0.78F, 0.66F};
static const vec3 LINES = {0.12F, 0.12F, 0.16F};
static const vec3 LEVEL_COLOURS[] = {{1.0F, 0.45F, 0.4F}, {1.0F, 0.8F, 0.35F},
                                     {0.5F, 0.9F, 0.45F}, {0.4F, 0.85F, 0.9F},
                                     {0.5F, 0.55F, 1.0F}, {0.9F, 0.55F, 0.95F}};
enum { LEVEL_COLOUR_COUNT = sizeof LEVEL_COLOURS / sizeof LEVEL_COLOURS[0] };

static scarp_status compile(plain *pass, scarp_error *error) {
    for (int blends = 0; blends < 2; blends++) {
        if (pass->programs[blends].name) {
            continue;
        }
        GLuint name = program_create(&(program_desc){"shading/plain.vert", "shading/plain.frag",
                                                     blends ? "#define BLEND" : NULL},
                                     error);
        if (!name) {
            return SCARP_UNSUPPORTED;
        }
        pass->programs[blends] = (plain_program){
            .name = name,
            .mesh = mesh_uniforms_find(name),
            .mappings = {glGetUniformLocation(name, "u_mapping"),
                         glGetUniformLocation(name, "u_next_mapping")},
            .sizes = glGetUniformLocation(name, "u_sizes"),
            .colour = glGetUniformLocation(name, "u_colour"),
            .blend = glGetUniformLocation(name, "u_blend"),
        };
        glProgramUniform1i(name, glGetUniformLocation(name, "u_next_sunlight"), 1);
    }
    return pass->light.program ? SCARP_OK : sunlight_init(&pass->light, error);
}

scarp_status plain_update(plain *pass, const frame *now, scarp_error *error) {
    scarp_status status = compile(pass, error);
    if (status == SCARP_OK) {
        sunlight_update(&pass->light, now->heights, now->view.exaggeration);
    }
    return status;
}

void plain_rest(plain *pass) {
    pass->light.exaggeration = 0;
}

void plain_free(plain *pass) {
    sunlight_free(&pass->light);
    glDeleteProgram(pass->programs[0].name);
    glDeleteProgram(pass->programs[1].name);
}

static void set_colour(const plain *pass, const frame *now, const batch *part, GLint location) {
    vec3 colour;
    memcpy(colour, pass->as_lines ? LINES : GROUND, sizeof colour);
    if (now->look.shading == SCARP_SHADING_LEVELS) {
        int number = now->heights->map.levels[part->heights.ring.index].number;
        const float *own = LEVEL_COLOURS[floor_mod(number, LEVEL_COLOUR_COUNT)];
        const float *next =
            LEVEL_COLOURS[floor_mod(number + part->heights.blends, LEVEL_COLOUR_COUNT)];
        for (int i = 0; i < 3; i++) {
            colour[i] = 0.5F * (own[i] + next[i]);
        }
    }
    glUniform3fv(location, 1, colour);
}

static mesh_uniforms set_up(void *user, const frame *now, const batch *part) {
    const plain *pass = user;
    const plain_program *program = &pass->programs[part->heights.blends];
    ring own = part->heights.ring;
    glUseProgram(program->name);
    set_colour(pass, now, part, program->colour);
    float sizes[] = {1, 1};
    for (int i = 0; i <= part->heights.blends; i++) {
        const level *lv = &now->heights->map.levels[own.index + i];
        float mapping[4];
        level_mapping(lv, now->mesh->eye_m, mapping);
        glUniform4fv(program->mappings[i], 1, mapping);
        sizes[i] = (float)lv->bounds.size_texels;
        glActiveTexture(GL_TEXTURE0 + (GLenum)i);
        glBindTexture(GL_TEXTURE_2D, pass->light.levels.textures[own.index + i]);
    }
    glUniform2fv(program->sizes, 1, sizes);
    if (part->heights.blends) {
        glUniform3f(program->blend, own.blend_m, 1 / fmaxf(own.end_m - own.blend_m, 1e-6F),
                    now->view.exaggeration);
    }
    return program->mesh;
}

int plain_draw(plain *pass, const frame *now) {
    frame_clear(now, SKY);
    int calls = frame_draw_mesh(now, set_up, pass);
    if (now->look.shading == SCARP_SHADING_WIREFRAME) {
        pass->as_lines = true;
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glEnable(GL_POLYGON_OFFSET_LINE);
        glPolygonOffset(1, 2);
        calls += frame_draw_mesh(now, set_up, pass);
        glDisable(GL_POLYGON_OFFSET_LINE);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        pass->as_lines = false;
    }
    return calls;
}
