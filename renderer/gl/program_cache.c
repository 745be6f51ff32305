#include "gl/program_cache.h"

#include "base/status.h"
#include "full_shading.h"
#include "gl/program.h"

#include <stdio.h>

static const program_desc sources[] = {
    [SHADER_GRAIN_PATTERN] = {.vertex = "gl/fullscreen.vert",
                              .fragment = "shading/detail_pattern.frag"},
    [SHADER_GRAIN_PACK] = {.vertex = "gl/fullscreen.vert", .fragment = "shading/detail_pack.frag"},
    [SHADER_WEATHER_TILE] = {.vertex = "gl/fullscreen.vert",
                             .fragment = "shading/weather_texture.frag"},
    [SHADER_CLOUDS] = {.vertex = "gl/fullscreen.vert", .fragment = "shading/clouds.frag"},
    [SHADER_SHELTER] = {.vertex = "gl/fullscreen.vert", .fragment = "shading/shadow_bake.frag"},
    [SHADER_SURFACE_BAKE] = {.vertex = "gl/fullscreen.vert",
                             .fragment = "shading/material_bake.frag"},
    [SHADER_SURFACE] = {.vertex = "shading/terrain.vert", .fragment = "shading/terrain.frag"},
    [SHADER_MAP] = {.vertex = "shading/terrain.vert", .fragment = "shading/map.frag"},
    [SHADER_WATER] = {.vertex = "shading/water.vert", .fragment = "shading/water.frag"},
    [SHADER_SKY] = {.vertex = "shading/sky.vert", .fragment = "shading/sky.frag"},
    [SHADER_FUEL] = {.vertex = "fire/fuel.vert", .fragment = "fire/fuel.frag"},
    [SHADER_GLOW] = {.vertex = "fire/glow.vert", .fragment = "fire/glow.frag"},
    [SHADER_FLAME] = {.vertex = "fire/flame.vert", .fragment = "fire/flame.frag"},
    [SHADER_SCATTER] = {.vertex = "scatter/scatter.vert", .fragment = "scatter/scatter.frag"},
};

static const char *const feature_names[] = {"BLEND",  "GRAIN", "DISC", "FIRE", "IMAGERY",
                                            "CLOUDS", "NIGHT", "FINE", "FIRES"};

typedef struct sampler {
    const char *name;
    unit slot;
} sampler;

static const sampler own_samplers[] = {
    {"u_heights", UNIT_HEIGHTS},     {"u_next_heights", UNIT_NEXT_HEIGHTS},
    {"u_ground", UNIT_GROUND},       {"u_next_ground", UNIT_NEXT_GROUND},
    {"u_light", UNIT_LIGHT},         {"u_next_light", UNIT_NEXT_LIGHT},
    {"u_image", UNIT_IMAGE},         {"u_next_image", UNIT_NEXT_IMAGE},
    {"u_shelter", UNIT_SHELTER},     {"u_noise", UNIT_NOISE},
    {"u_pattern", UNIT_PATTERN},     {"u_grain", UNIT_GRAIN},
    {"u_instances", UNIT_INSTANCES},

    {"u_weather", UNIT_WEATHER},     {"u_sky_table", UNIT_SKY},
    {"u_panorama", UNIT_PANORAMA},   {0},
};

static const sampler shared_samplers[] = {
    {"scarp_haze_table", UNIT_HAZE},
    {"scarp_near_shelter", UNIT_NEAR_SHELTER},
    {"scarp_far_shelter", UNIT_FAR_SHELTER},
    {0},
};

static void point_samplers(GLuint program, const sampler *each) {
    for (; each->name; each++) {
        glProgramUniform1i(program, glGetUniformLocation(program, each->name), (GLint)each->slot);
    }
}

void look_attach(GLuint program) {
    point_samplers(program, shared_samplers);
    GLuint block = glGetUniformBlockIndex(program, "scarp_scene");
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, block, SCENE_BLOCK_BINDING);
    }
}

static GLuint build(shader_kind kind, unsigned features, scarp_error *error) {
    char defines[256] = "";
    size_t length = 0;
    for (size_t i = 0; i < sizeof feature_names / sizeof *feature_names; i++) {
        if (features >> i & 1) {
            length += (size_t)snprintf(defines + length, sizeof defines - length, "#define %s\n",
                                       feature_names[i]);
        }
    }
    program_desc desc = sources[kind];
    desc.defines = defines;
    GLuint program = program_create(&desc, error);
    if (program) {
        point_samplers(program, own_samplers);
        look_attach(program);
    }
    return program;
}

bool shaders_use(shaders *set, shader_kind kind, unsigned features, scarp_error *error) {
    shader *found = set->all;
    while (found < set->all + set->count && (found->kind != kind || found->features != features)) {
        found++;
    }
    if (found == set->all + MAX_SHADERS) {
        fail(error, SCARP_UNSUPPORTED, "the look needs more than %d programs", MAX_SHADERS);
        return false;
    }
    if (found == set->all + set->count) {
        *found = (shader){.kind = kind, .features = features};
        found->program = build(kind, features, error);
        if (!found->program) {
            return false;
        }
        set->count++;
    }
    set->current = found;
    glUseProgram(found->program);
    return true;
}

void shaders_free(shaders *set) {
    for (int i = 0; i < set->count; i++) {
        glDeleteProgram(set->all[i].program);
    }
    set->count = 0;
}

GLint uniform(shaders *set, const char *name) {
    shader *own = set->current;
    for (int i = 0; i < own->name_count; i++) {
        if (own->names[i] == name) {
            return own->locations[i];
        }
    }
    GLint location = glGetUniformLocation(own->program, name);
    if (own->name_count < MAX_UNIFORMS) {
        own->names[own->name_count] = name;
        own->locations[own->name_count++] = location;
    }
    return location;
}
