// Builds GL programs from the shaders that are embedded at build time.
#pragma once

#include "gl/bindings.h"

#include <glad/gl.h>
#include <scarp/base.h>

/// Returns the text of a file in shaders/ with its #include lines expanded, or NULL.
const char *shader_text(const char *name);

typedef struct sampler_unit {
    const char *name;
    texture_unit unit;
} sampler_unit;

typedef struct program_desc {
    const char *vertex, *fragment; ///< File names in shaders/.
    unsigned always;               ///< The features that it has on a GPU, whatever a draw asks for.
    /// The other sets of features that a GPU has a program for, smallest first. A draw gets the
    /// first that has all that it asks for.
    unsigned variants[2];
    sampler_unit samplers[4]; ///< Those that the shared shader files do not declare.
} program_desc;

/// A program that the driver may still be compiling.
typedef struct program_build {
    const program_desc *desc;
    unsigned features;
    GLuint name;
    GLuint shaders[2]; ///< Zeros if it came from a binary.
    uint64_t slot, source_hash;
} program_build;

/// Waits for nothing, so that several can compile at once. Binaries are kept in `cache_folder`,
/// which may be NULL.
program_build program_start(const program_desc *desc, unsigned features, const char *cache_folder);

/// Returns the program with its samplers and blocks bound, or 0 with the driver's log in the error.
GLuint program_finish(const program_build *build, const char *cache_folder, scarp_error *error);

/// Connects any program that includes lighting.glsl to its uniform block and texture units.
void program_attach_lighting(GLuint program);
