// The plain that lies past the edge of the data, in the colours of the ground along that edge.
#pragma once

#include "shading/shading_context.h"

bool surroundings_are_drawn(const frame *frm);
bool surroundings_prepare(shading_context *ctx, const frame *frm, scarp_error *error);

/// Draws over the sky, behind all else.
int surroundings_draw(shading_context *ctx, const frame *frm);
