// The debug view of the wrapping textures, with the strips that came into them.
#pragma once

#include "app/common/gl/canvas.h"

#include <scarp/renderer.h>

/// Shows each active level's texture as it is stored, along the bottom of the screen.
void level_textures_draw(canvas *ui, const scarp_renderer *renderer);
