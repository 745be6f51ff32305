// Works out what a brush adds to the layers of heights, as tiles of offsets, and changes nothing.
#pragma once

#include "world/terrain_internal.h"

/// The brush has its defaults, and the editing lock is held. The caller frees `offsets`.
scarp_status find_offsets(scarp_terrain *terrain, const scarp_brush *brush, edit_tiles *offsets,
                          scarp_error *error);
