// Draws the trees, bushes, stones and grass around the eye.
#pragma once

#include "shading/shading_context.h"

typedef struct scatter scatter;

/// Call it for every update, whatever the shading. Makes `*handle` when there is first a need.
bool scatter_update(scatter **handle, shading_context *ctx, const frame *frm, bool wait,
                    scarp_error *error);
void scatter_destroy(scatter *self);

/// Whether some are still to be placed, or to grow.
bool scatter_is_behind(const scatter *self);

/// Returns the number of draw calls.
int scatter_draw(const scatter *self, shading_context *ctx, const frame *frm);
