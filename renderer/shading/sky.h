// What other passes need to know of the sky and its clouds.
#pragma once

#include "shading/pass.h"

bool sky_has_clouds(const shading_context *ctx, const frame *frm);

/// Whether the panorama holds what water would reflect.
static inline bool sky_reflects_clouds(const shading_context *ctx, const frame *frm) {
    return sky_has_clouds(ctx, frm) && ctx->panorama.layout.is_whole;
}

/// Zeros if there are no clouds.
cloud_layer sky_cloud_layer(const shading_context *ctx, const frame *frm);

/// Binds the cloud panorama, and sets its uniforms in the current program, to show it or not.
void sky_bind_clouds(const shading_context *ctx, const frame *frm, bool shows);

/// Whether a plain lies past the edge of the data, and hides the sky under the horizon.
static inline bool has_surroundings(const frame *frm) {
    return frm->heights->map.source.cols > 0 && frm->view.orthographic_m == 0;
}
