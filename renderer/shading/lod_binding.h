// The uniforms and textures of shaders/shading/lod.glsl, which the terrain and the sea share.
#pragma once

#include "shading/shading_context.h"

bool lod_has_imagery(const frame *frm, const batch *part);

/// The levels to lod_stage with: a coarser one stands in while a level's materials are not baked.
lod_stage lod_drawable(const shading_context *ctx, lod_stage wanted);

/// Binds a batch's levels of materials and imagery, and perhaps of heights, for the current
/// program.
void lod_bind_levels(shading_context *ctx, const frame *frm, const batch *part, bool with_heights);
