// The debug view of the wrapping textures, with the strips that came into them.
#pragma once

#include "app/overlay/canvas.h"

#include <scarp/renderer.h>

/// Shows each active level's texture as it is stored, along the bottom of the screen.
void levels_draw(canvas *on, const scarp_renderer *renderer);
