// Builds GL programs from the shaders that are embedded at build time.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Returns the text of a file in shaders/ with its #include lines expanded, or NULL.
const char *shader_text(const char *name);

typedef struct program_desc {
    const char *vertex, *fragment; ///< File names in shaders/.
    const char *defines;           ///< Optional lines that go before both.
} program_desc;

/// Returns 0 on failure, with the driver's log in the error.
GLuint program_create(const program_desc *desc, scarp_error *error);
