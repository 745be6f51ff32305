#include "gl/program_cache.h"

#include "base/status.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

program_cache *program_cache_acquire(program_cache *shared, const char *folder) {
    size_t folder_bytes = folder ? strlen(folder) + 1 : 0;
    program_cache *cache = shared ? shared : calloc(1, sizeof *cache + folder_bytes);
    if (cache && cache->user_count++ == 0) {
        cache->folder = folder ? memcpy(cache + 1, folder, folder_bytes) : NULL;
        if (GLAD_GL_KHR_parallel_shader_compile) {
            glMaxShaderCompilerThreadsKHR(UINT32_MAX);
        }
    }
    return cache;
}

void program_cache_release(program_cache *cache) {
    if (cache && --cache->user_count == 0) {
        program_cache_finish(cache, NULL);
        while (cache->programs) {
            cached_program *first = cache->programs;
            cache->programs = first->next;
            glDeleteProgram(first->name);
            free(first);
        }
        free(cache);
    }
}

static scarp_error *first_failure(program_cache *cache) {
    return cache->failure.status == SCARP_OK ? &cache->failure : NULL;
}

cached_program *program_cache_start(program_cache *cache, const program_desc *desc,
                                    unsigned features) {
    cached_program **link = &cache->programs;
    while (*link && ((*link)->build.desc != desc || (*link)->build.features != features)) {
        link = &(*link)->next;
    }
    if (!*link && (*link = calloc(1, sizeof **link))) {
        (*link)->build = program_start(desc, features, cache->folder);
    } else if (!*link) {
        fail(first_failure(cache), SCARP_NO_MEMORY, "not enough memory for a program");
    }
    return *link;
}

static void finish(program_cache *cache, cached_program *own) {
    if (own && !own->is_finished) {
        own->name = program_finish(&own->build, cache->folder, first_failure(cache));
        own->is_finished = true;
    }
}

cached_program *program_cache_get(program_cache *cache, const program_desc *desc,
                                  unsigned features) {
    cached_program *found = program_cache_start(cache, desc, features);
    finish(cache, found);
    return found && found->name ? found : NULL;
}

scarp_status program_cache_finish(program_cache *cache, scarp_error *error) {
    for (cached_program *each = cache->programs; each; each = each->next) {
        finish(cache, each);
    }
    if (cache->failure.status != SCARP_OK && error) {
        *error = cache->failure;
    }
    return cache->failure.status;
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

// Stores a value, and returns whether GL needs it. A long array is always sent.
static bool changes(cached_uniform *own, const void *values, int words) {
    size_t bytes = (size_t)words * sizeof(float);
    size_t kept_bytes = bytes < MAX_UNIFORM_BYTES ? bytes : MAX_UNIFORM_BYTES;
    bool differs = bytes > kept_bytes || memcmp(own->value, values, bytes) != 0;
    memcpy(own->value, values, kept_bytes);
    return own->location >= 0 && differs;
}

void program_set_uniform(cached_program *program, const char *name, GLenum type, int count,
                         const void *values) {
    cached_uniform *own = find_uniform(program, name);
    GLint at = own->location;
    if (type == GL_FLOAT && changes(own, values, count)) {
        glUniform1fv(at, count, values);
    } else if (type == GL_FLOAT_VEC2 && changes(own, values, 2 * count)) {
        glUniform2fv(at, count, values);
    } else if (type == GL_FLOAT_VEC3 && changes(own, values, 3 * count)) {
        glUniform3fv(at, count, values);
    } else if (type == GL_FLOAT_VEC4 && changes(own, values, 4 * count)) {
        glUniform4fv(at, count, values);
    } else if (type == GL_INT && changes(own, values, count)) {
        glUniform1iv(at, count, values);
    } else if (type == GL_INT_VEC4 && changes(own, values, 4 * count)) {
        glUniform4iv(at, count, values);
    }
}
