// Plain shading, and the debug views that are built on it.
#pragma once

#include "gl/frame.h"

typedef struct plain_program {
    GLuint name;
    mesh_uniforms mesh;
    GLint mappings[2], colours[2], blend;
} plain_program;

typedef struct plain {
    plain_program programs[2]; ///< For one level, and for a blend of two.
    bool as_lines;
} plain;

/// Compiles the programs, the first time that it is called.
scarp_status plain_prepare(plain *pass, scarp_error *error);
void plain_free(plain *pass);

/// Returns the number of draw calls.
int plain_draw(plain *pass, const frame *now);
