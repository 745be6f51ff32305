// What the layers of edits add to each level. A level takes every layer's value at its own texels:
// straight from a layer as fine as itself, and by Catmull-Rom interpolation from a coarser one.
#pragma once

#include "world/edits/edit_tiles.h"

#include <scarp/source.h>

enum { OVERLAY_BLOCK = 64 };

/// Adds the layers from `first_layer` up to `block`, which is a part of `box` and at most
/// `OVERLAY_BLOCK` a side. `heights_m` holds `box`.
void overlay_add(const edit_tiles *tiles, int first_layer, int level, scarp_box block,
                 scarp_box box, float *heights_m);

/// Widens the ground's range by what the edits can add.
void overlay_widen(const edit_tiles *tiles, int level, scarp_box box, scarp_range *range);

/// The ground that texels of `layer` have a say in.
scarp_area overlay_reach_m(const scarp_source *ground, int layer, scarp_box texels);
