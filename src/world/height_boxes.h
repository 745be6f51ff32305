// Rectangles of heights, north row first and with no padding, and the ground that they cover.
#pragma once

#include "base/box.h"

#include <scarp/source.h>

/// Fills any box of a source, with NaN outside its extent.
void read_padded(const scarp_source *source, int level, scarp_box box, float *heights_m);

/// The height of a level's triangles at a point; NaN where there is no data.
double read_surface_m(const scarp_source *source, int level, scarp_vec2 at_m);

/// Copies the texels that both boxes hold.
void copy_heights(float *to, scarp_box to_box, const float *from, scarp_box from_box);

/// Where a texel of `box` is in its array.
static inline ptrdiff_t index_in(scarp_box box, int64_t x, int64_t z) {
    return (z - box.min.z) * (box.max.x - box.min.x) + (x - box.min.x);
}

/// The texels in an area, and the next ones out.
scarp_box box_under(scarp_area area_m, scarp_vec2 spacing_m);

/// From the first texel of `box` to its last.
scarp_area area_of_box(scarp_box box, scarp_vec2 spacing_m);
scarp_area area_grow(scarp_area area_m, scarp_vec2 spacing_m, double texels);
