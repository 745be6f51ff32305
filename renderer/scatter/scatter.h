// Draws the trees, bushes, stones and grass around the eye.
#pragma once

#include "full_shading.h"

typedef struct scatter scatter;

/// Call it for every update, whatever the shading. Makes `*things` when there is first a need.
bool scatter_update(scatter **things, full_look *owner, const frame *now, bool wait,
                    scarp_error *error);
void scatter_destroy(scatter *things);

/// Whether some are still to be sown, or to grow.
bool scatter_is_behind(const scatter *things);

/// Returns the number of draw calls.
int scatter_draw(const scatter *things, full_look *owner, const frame *now);
