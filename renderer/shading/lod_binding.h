// The uniforms and textures of shaders/shading/lod.glsl, which the terrain and the sea share.
#pragma once

#include "shading/shading_context.h"

bool lod_has_imagery(const frame *frm, const batch *part);

/// The levels to shade with: a coarser one stands in while a level's materials are not baked.
shade lod_drawable(const shading_context *ctx, shade wanted);

/// Binds a batch's levels of heights, materials and imagery for the current program.
void lod_bind_levels(shading_context *ctx, const frame *frm, const batch *part);
