// Works out what a brush that follows a path does to the heights. It edits the finest layer, and
// only the tiles along the path, so a road is exact however long it is.
#pragma once

#include "world/edits/edit_tiles.h"

#include <scarp/terrain.h>

/// Fills the empty `offsets` with what to add to the tiles of the same keys, given the heights as
/// they are. The brush has been checked and has its defaults. Free the tiles even on failure.
scarp_status path_find_offsets(const scarp_brush *brush, const scarp_source *heights,
                               edit_tiles *offsets, scarp_error *error);
