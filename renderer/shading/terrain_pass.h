// How a batch of the terrain's mesh is set up, as a landscape or as a map.
#pragma once

#include "shading/pass.h"

/// The switches to draw the mesh with.
unsigned terrain_switches(const shading_context *ctx, const frame *frm);

/// How near to the eye any of a batch can come, which is nearer than its vertices.
static inline float terrain_near_m(const frame *frm, const batch *part) {
    return part == frm->mesh->batches ? 0 : 0.95F * part->near_m;
}

/// Puts the program in use, with more `features` than the batch's own.
void terrain_set_up(const shading_context *ctx, const frame *frm, const batch *part,
                    unsigned features, struct batch_block *block);
