// Draws the sky wherever nothing else was drawn.
#pragma once

#include "shading/shading_context.h"

bool sky_has_clouds(const shading_context *ctx, const frame *frm);

/// Whether the panorama holds what water would reflect.
static inline bool sky_reflects_clouds(const shading_context *ctx, const frame *frm) {
    return sky_has_clouds(ctx, frm) && ctx->panorama.layout.is_whole;
}

/// Zeros if there are no clouds.
cloud_layer sky_cloud_layer(const shading_context *ctx, const frame *frm);

/// Binds the cloud panorama, and sets its uniforms in the current program.
void sky_bind_clouds(shading_context *ctx, const frame *frm);

/// `is_reflected` says that water may show the clouds.
bool sky_prepare(shading_context *ctx, const frame *frm, bool is_reflected, scarp_error *error);
int sky_draw(shading_context *ctx, const frame *frm);

/// Blends the clouds over the terrain, if the eye is among or above them.
int sky_draw_near_clouds(shading_context *ctx, const frame *frm);
