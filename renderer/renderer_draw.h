// Draws what an update has prepared.
#pragma once

#include "renderer_internal.h"

/// Draws all of a frame into a target, with no antialiasing.
void renderer_draw_thumbnail(scarp_renderer *renderer, frame *frm, draw_target target);
