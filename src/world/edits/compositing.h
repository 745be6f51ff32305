// What the layers of edits add to each level. A level takes every layer's value at its own texels:
// straight from a layer as fine as itself, and by Catmull-Rom interpolation from a coarser one.
#pragma once

#include "world/edits/edit_tiles.h"

#include <scarp/source.h>

enum { COMPOSITE_BLOCK = 64 };

/// Adds the layers from `first_layer` up to `block`, which is a part of `box` and at most
/// `COMPOSITE_BLOCK` a side. `heights_m` holds `box`.
void composite_edits(const edit_tiles *tiles, int first_layer, int level, scarp_box block,
                     scarp_box box, float *heights_m);

/// Widens the ground's range by what the edits can add.
void composite_range(const edit_tiles *tiles, int level, scarp_box box, scarp_range *range);

/// The ground that texels of `layer` affect.
scarp_area composite_footprint_m(const scarp_source *ground, int layer, scarp_box texels);
