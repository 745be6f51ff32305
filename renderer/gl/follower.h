// A layer on the grid of the heights, whose windows follow theirs. It may lack their finest levels.
#pragma once

#include "gl/layer.h"

/// Gives each level the window of the heights, if that comes near `area_m`.
void follower_select_levels(layer *self, const clipmap *heights, scarp_area area_m);

/// The texels of a level that are in an area, or that filtering there reads.
scarp_box follower_box(const level *lv, scarp_area area_m);

/// Finds the finest level that holds all that is drawn from level `index` of the heights: while one
/// lags, a coarser one stands in. Writes its `level_mapping`, and returns its texture, or 0.
GLuint follower_texture(const layer *self, const clipmap *heights, int index, scarp_vec3 eye_m,
                        float mapping[4]);
