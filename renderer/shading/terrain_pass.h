// Draws the terrain's mesh, as a landscape or as a map, and antialiases its ridges.
#pragma once

#include "shading/shading_context.h"

/// Whether any ground is near enough for its grass and pebbles to stand up.
bool terrain_has_billboard_detail(const shading_context *ctx, const frame *frm);

bool terrain_prepare(shading_context *ctx, const frame *frm, scarp_error *error);
int terrain_draw(shading_context *ctx, const frame *frm);

/// Edge antialiasing. Blending must be on.
int terrain_draw_silhouette(shading_context *ctx, const frame *frm);
