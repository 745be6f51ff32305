// Plain shading, and the debug views that are built on it.
#pragma once

#include "gl/frame.h"
#include "shading/plain_light.h"

/// Starts as zeros.
typedef struct plain {
    plain_light light;
    bool as_lines;
    program_cache programs;
} plain;

/// Bakes what is fresh. The first call compiles the programs.
scarp_status plain_update(plain *pass, const frame *frm, scarp_error *error);

/// Call instead of an update while the shading is another.
void plain_invalidate(plain *pass);
void plain_free(plain *pass);

/// Returns the number of draw calls.
int plain_draw(plain *pass, const frame *frm);
