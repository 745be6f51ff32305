// Plain shading, and the debug views that are built on it.
#pragma once

#include "gl/frame.h"
#include "shading/plain_light.h"

typedef struct plain_program {
    GLuint name;
    mesh_uniforms mesh;
    GLint mappings[2], sizes, colour, blend;
} plain_program;

typedef struct plain {
    plain_program programs[2]; ///< For one level, and for a blend of two.
    sunlight light;
    bool as_lines;
} plain;

/// Bakes what is fresh. The first call compiles the programs.
scarp_status plain_update(plain *pass, const frame *now, scarp_error *error);

/// Call instead of an update while the shading is another.
void plain_rest(plain *pass);
void plain_free(plain *pass);

/// Returns the number of draw calls.
int plain_draw(plain *pass, const frame *now);
