#include "gl/program_cache.h"

#include "base/status.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const feature_names[] = {
    "BLEND", "DETAIL",     "DISC",        "FIRE",    "IMAGERY",      "CLOUDS", "NIGHT",
    "FINE",  "FIRES",      "PATCHES",     "CORNERS", "SCARP_LINEAR", "COVER",  "HOLES",
    "LAKE",  "SUN_SHADOW", "FIRE_SHADOW", "CASTER",  "ROUND",        "CANOPY", "BILLBOARDS"};

typedef struct sampler {
    const char *name;
    texture_unit unit;
} sampler;

static const sampler own_samplers[] = {
    {"u_heights", UNIT_HEIGHTS},
    {"u_next_heights", UNIT_NEXT_HEIGHTS},
    {"u_patch_heights", UNIT_PATCH_HEIGHTS},
    {"u_next_patch_heights", UNIT_NEXT_PATCH_HEIGHTS},
    {"u_ground", UNIT_GROUND},
    {"u_next_ground", UNIT_NEXT_GROUND},
    {"u_light", UNIT_LIGHT},
    {"u_next_light", UNIT_NEXT_LIGHT},
    {"u_image", UNIT_IMAGE},
    {"u_next_image", UNIT_NEXT_IMAGE},
    {"u_control", UNIT_CONTROL},
    {"u_next_control", UNIT_NEXT_CONTROL},
    {"u_paints", UNIT_PAINTS},
    {"u_lake_mask", UNIT_IMAGE},
    {"u_shadow", UNIT_SHADOW},
    {"u_noise", UNIT_NOISE},
    {"u_pattern", UNIT_PATTERN},
    {"u_detail", UNIT_DETAIL},
    {"u_instances", UNIT_INSTANCES},
    {"u_weather", UNIT_WEATHER},
    {"u_sky_table", UNIT_SKY},
    {"u_panorama", UNIT_PANORAMA},
    {"u_frame", UNIT_FRAME},
    {"u_frame_depth", UNIT_FRAME_DEPTH},
    {"u_history", UNIT_HISTORY},
    {0},
};

static const sampler lighting_samplers[] = {
    {"scarp_haze_table", UNIT_HAZE},
    {"scarp_near_shadow", UNIT_NEAR_SHADOW},
    {"scarp_far_shadow", UNIT_FAR_SHADOW},
    {"scarp_shadow_atlas", UNIT_SHADOW_ATLAS},
    {0},
};

static void assign_units(GLuint program, const sampler *each) {
    for (; each->name; each++) {
        glProgramUniform1i(program, glGetUniformLocation(program, each->name), (GLint)each->unit);
    }
}

void program_attach_lighting(GLuint program) {
    assign_units(program, lighting_samplers);
    GLuint block = glGetUniformBlockIndex(program, "scarp_scene");
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, block, SCENE_BLOCK_BINDING);
    }
}

static GLuint build(const program_desc *source, unsigned features, scarp_error *error) {
    char defines[512] = "";
    size_t length = 0;
    for (size_t i = 0; i < sizeof feature_names / sizeof *feature_names; i++) {
        if (features >> i & 1) {
            length += (size_t)snprintf(defines + length, sizeof defines - length, "#define %s\n",
                                       feature_names[i]);
        }
    }
    program_desc desc = *source;
    desc.defines = defines;
    GLuint program = program_create(&desc, error);
    if (program) {
        assign_units(program, own_samplers);
        program_attach_lighting(program);
    }
    return program;
}

cached_program *program_prepare(program_cache *cache, const program_desc *desc, unsigned features,
                                scarp_error *error) {
    program_store *store = cache->store;
    features |= cache->is_linear ? WITH_SCARP_LINEAR : 0U;
    for (int i = 0; i < store->count; i++) {
        if (store->programs[i].desc == desc && store->programs[i].features == features) {
            return &store->programs[i];
        }
    }
    if (store->count == MAX_PROGRAMS) {
        fail(error, SCARP_UNSUPPORTED, "the look needs more than %d programs", MAX_PROGRAMS);
        return NULL;
    }
    cached_program *added = &store->programs[store->count];
    *added = (cached_program){desc, features, .name = build(desc, features, error)};
    store->count += added->name != 0;
    return added->name ? added : NULL;
}

bool program_use(program_cache *cache, const program_desc *desc, unsigned features,
                 scarp_error *error) {
    cached_program *found = program_prepare(cache, desc, features, error);
    if (found && found != cache->current) {
        cache->current = found;
        glUseProgram(found->name);
    }
    return found;
}

program_store *program_store_acquire(program_store *shared) {
    program_store *store = shared ? shared : calloc(1, sizeof *store);
    if (store) {
        store->user_count++;
    }
    return store;
}

void program_store_release(program_store *store) {
    if (store && --store->user_count == 0) {
        for (int i = 0; i < store->count; i++) {
            glDeleteProgram(store->programs[i].name);
        }
        free(store);
    }
}

void program_cache_forget_bindings(program_cache *cache) {
    cache->current = NULL;
    cache->active_unit = 0;
    memset(cache->textures, 0, sizeof cache->textures);
    for (int i = 0; i < cache->store->count; i++) {
        cache->store->programs[i].has_frame_uniforms = false;
    }
}

bool program_needs_frame_uniforms(program_cache *cache) {
    bool had = cache->current->has_frame_uniforms;
    cache->current->has_frame_uniforms = true;
    return !had;
}

void bind_texture_to(program_cache *cache, texture_unit unit, GLenum target, GLuint texture) {
    if (texture && cache->textures[unit] == texture) {
        return;
    }
    if (cache->active_unit != GL_TEXTURE0 + unit) {
        cache->active_unit = GL_TEXTURE0 + unit;
        glActiveTexture(cache->active_unit);
    }
    cache->textures[unit] = texture;
    glBindTexture(target, texture);
}

// Locations are kept because glGetUniformLocation waits for a threaded driver.
static cached_uniform *find_uniform(cached_program *program, const char *name) {
    for (int i = 0; i < program->uniform_count; i++) {
        if (strcmp(program->uniforms[i].name, name) == 0) {
            return &program->uniforms[i];
        }
    }
    assert(program->uniform_count < MAX_UNIFORMS);
    cached_uniform *added = &program->uniforms[program->uniform_count++];
    added->name = name;
    added->location = glGetUniformLocation(program->name, name);
    return added;
}

// Stores a value, and returns whether GL needs it.
static bool changes(cached_uniform *own, const void *values, int words) {
    size_t bytes = (size_t)words * sizeof(float);
    assert(bytes <= MAX_UNIFORM_BYTES);
    bool differs = own->location >= 0 && memcmp(own->value, values, bytes) != 0;
    memcpy(own->value, values, bytes);
    return differs;
}

void set_uniform(program_cache *cache, const char *name, GLenum type, int count,
                 const void *values) {
    cached_uniform *own = find_uniform(cache->current, name);
    GLint at = own->location;
    if (type == GL_FLOAT && changes(own, values, count)) {
        glUniform1fv(at, count, values);
    } else if (type == GL_FLOAT_VEC2 && changes(own, values, 2 * count)) {
        glUniform2fv(at, count, values);
    } else if (type == GL_FLOAT_VEC3 && changes(own, values, 3 * count)) {
        glUniform3fv(at, count, values);
    } else if (type == GL_FLOAT_VEC4 && changes(own, values, 4 * count)) {
        glUniform4fv(at, count, values);
    } else if (type == GL_FLOAT_MAT4 && changes(own, values, 16 * count)) {
        glUniformMatrix4fv(at, count, GL_FALSE, values);
    } else if (type == GL_INT && changes(own, values, count)) {
        glUniform1iv(at, count, values);
    } else if (type == GL_INT_VEC2 && changes(own, values, 2 * count)) {
        glUniform2iv(at, count, values);
    } else if (type == GL_INT_VEC4 && changes(own, values, 4 * count)) {
        glUniform4iv(at, count, values);
    }
}
