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

/// Binds the overlay layer's levels for a batch to `first` and the next unit. They take the place
/// of the imagery in the block. Returns whether they have arrived.
bool terrain_bind_overlay(const shading_context *ctx, const frame *frm, const batch *part,
                          texture_unit first, struct batch_block *block);

/// For the range of heights that the ground is drawn with.
scarp_legend terrain_legend(const shading_context *ctx, const frame *frm);

/// Sets the uniforms of shaders/shading/contours.glsl. An interval of 0 gives no lines.
void terrain_set_contours(const frame *frm, double contour_m);
