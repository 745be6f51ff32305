// Draws the sea over the terrain, as one ring for each level.
#pragma once

#include "shading/shading_context.h"

/// How far the sea is drawn above its level, for each metre of distance.
double water_lift(const projection *view);
bool water_is_drawn(const shading_context *ctx, const frame *frm);

/// Whether the sea or any lake may show.
bool water_is_in_view(const shading_context *ctx, const frame *frm);

bool water_prepare(shading_context *ctx, const frame *frm, scarp_error *error);
int water_draw(shading_context *ctx, const frame *frm);
