// The programs that have been built, with the last values of their uniforms. The renderers of one
// context can share it.
#pragma once

#include "gl/program.h"

enum { MAX_UNIFORMS = 16, MAX_UNIFORM_BYTES = 96 };

typedef struct cached_uniform {
    const char *name;
    GLint location;
    unsigned char value[MAX_UNIFORM_BYTES]; ///< GL too starts with zeros.
} cached_uniform;

typedef struct cached_program {
    struct cached_program *next;
    program_build build;
    bool is_finished;
    GLuint name; ///< 0 until it is finished, or if that failed.
    int uniform_count;
    cached_uniform uniforms[MAX_UNIFORMS];
} cached_program;

typedef struct program_cache {
    int user_count;
    cached_program *programs;
    char *folder;        ///< Of the binaries, or NULL.
    scarp_error failure; ///< The first. Its status is SCARP_OK while there has been none.
} program_cache;

/// Returns `shared` with one more user, or if that is NULL a new cache. NULL if memory runs out.
program_cache *program_cache_acquire(program_cache *shared, const char *folder);
void program_cache_release(program_cache *cache);

/// Starts to build a program, unless it has. The address of `desc` is its key.
cached_program *program_cache_start(program_cache *cache, const program_desc *desc,
                                    unsigned features);

/// The same, and waits for it. Returns NULL on failure.
cached_program *program_cache_get(program_cache *cache, const program_desc *desc,
                                  unsigned features);

/// Waits for all that were started, and reports the first failure that there ever was.
scarp_status program_cache_finish(program_cache *cache, scarp_error *error);

/// Sets a uniform of a program that is in use, unless it has that value. `type` is such as
/// GL_FLOAT_VEC4, and `name` must be static.
void program_set_uniform(cached_program *program, const char *name, GLenum type, int count,
                         const void *values);
