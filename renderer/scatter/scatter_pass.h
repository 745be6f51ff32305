// Draws the trees, bushes, stones and grass around the eye.
#pragma once

#include "shading/shading_context.h"

typedef struct scatter scatter;

/// Call it for every update, whatever the shading. Makes `*handle` when there is first a need.
bool scatter_update(scatter **handle, shading_context *ctx, const frame *frm, bool wait,
                    scarp_error *error);

/// Builds its program, once it is known what shadows there are.
bool scatter_prepare(const scatter *self, shading_context *ctx, const frame *frm,
                     scarp_error *error);
void scatter_destroy(scatter *self);

/// Whether some are still to be placed, or to grow.
bool scatter_is_behind(const scatter *self);

/// Lists the trees, bushes and stones for one view of the shadow maps, and returns a hash of them:
/// 0 if there are none. Then they can be drawn, with that view in use.
uint64_t scatter_list_casters(scatter *self, const frame *frm, const shadow_view *target,
                              bool as_impostors);
bool scatter_draw_casters(const scatter *self, shading_context *ctx, const frame *frm,
                          const shadow_view *target, scarp_error *error);

/// Returns the number of draw calls.
int scatter_draw(const scatter *self, shading_context *ctx, const frame *frm);
