// Draws the sky wherever nothing else was drawn.
#pragma once

#include "shading/shading_context.h"

bool sky_has_clouds(const shading_context *ctx, const frame *frm);

/// Binds the cloud panorama, and sets `u_clouds` in the current program.
void sky_bind_clouds(shading_context *ctx, const frame *frm);

bool sky_prepare(shading_context *ctx, const frame *frm, scarp_error *error);
int sky_draw(shading_context *ctx, const frame *frm);
