// The part of the batch block, and the textures, behind shaders/shading/lod.glsl.
#pragma once

#include "shading/pass.h"

bool lod_has_imagery(const frame *frm, const batch *part);

/// The levels to shade with: a coarser one stands in while a level's materials are not baked.
lod_stage lod_drawable(const shading_context *ctx, lod_stage wanted);

/// Binds a batch's levels of materials, and of imagery or else of heights. Returns WITH_BLEND if
/// any gives way to the next.
unsigned lod_bind_levels(const shading_context *ctx, const frame *frm, const batch *part,
                         bool with_heights, struct batch_block *block);
