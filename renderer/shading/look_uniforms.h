// Fills the look block, and says where the detail that it turns on may show.
#pragma once

#include "shading/pass.h"

bool has_canopy(const shading_context *ctx, const frame *frm, const batch *part);

/// Whether a batch is near enough for its grass and pebbles to stand up.
bool has_billboards(const shading_context *ctx, const frame *frm, const batch *part);

/// Also bakes the billboards, if they are needed for the first time.
void look_uniforms_send(shading_context *ctx, const frame *frm);
