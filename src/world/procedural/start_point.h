// Chooses where in a seed's noise the world's origin lies, which is where the viewer starts.
#pragma once

#include "world/procedural/land.h"

/// Moves the origin to a gentle knoll that looks north over water to high peaks.
void land_choose_start_point(land *world);
