// Draws the buildings of a map that are near the eye.
#pragma once

#include "shading/pass.h"

/// Starts as zeros.
typedef struct buildings {
    GLuint arrays, buffer;
    int64_t serial; ///< Of the neighbourhood that was sent, or 0 if it has no building.
    int vertex_count;
    scarp_vec2 centre_m;
} buildings;

extern const program_desc BUILDING_PROGRAM, BUILDING_CASTER_PROGRAM;

void buildings_update(buildings *self, const frame *frm);
void buildings_free(buildings *self);

/// With the view that was last sent.
void buildings_draw(const buildings *self, const frame *frm, const program_desc *program,
                    unsigned features);
