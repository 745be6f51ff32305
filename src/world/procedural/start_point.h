// Chooses where in a seed's patterns the world's origin lies: the first thing that anybody sees.
#pragma once

#include "world/procedural/land.h"

/// Moves the origin to a gentle knoll that looks north over water to high peaks.
void land_move_to_vantage(land *world);
