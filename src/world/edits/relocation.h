// Moves stored edits onto a grid that starts elsewhere.
#pragma once

#include "world/edits/edit_site.h"

/// Replaces the tiles. A layer whose texels do not line up is interpolated bilinearly.
scarp_status relocate_tiles(edit_tiles *tiles, const edit_placement *placement, scarp_error *error);

/// Adds the decals of `from` to `to`.
scarp_status relocate_decals(const decal_list *from, const edit_placement *placement,
                             decal_list *to, scarp_error *error);
