// Raises a track's lines out of a grid of heights, as a ridge on a print.
#pragma once

#include "app/common/scene/height_grid.h"
#include "app/common/scene/track.h"

/// The ridge is at least a sample wide. Returns false for lack of memory.
bool raise_track(height_grid *field, const track *route, double width_m, double rise_m);
