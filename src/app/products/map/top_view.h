// An orthographic view from straight above, with north up.
#pragma once

#include "app/common/scene/height_grid.h"
#include "app/common/scene/scene.h"

typedef struct top_view {
    scarp_vec2 corner_m; ///< The ground at the picture's top left corner.
    scarp_vec2 pixel_m;  ///< The two differ where the terrain's metres are not true.
    /// The mapped area's heights, on a level of some hundreds of texels a side.
    height_grid grid;
    float projection[16]; ///< The view points to it.
} top_view;

/// Sets the scene's view up to show `area_m`, and what else its size holds. A map's colours get the
/// range of that area, and a landscape with no time the usual light of a map. Free it also if this
/// fails.
bool top_view_place(top_view *self, scene *world, scarp_area area_m, scarp_vec2 corner_m,
                    scarp_vec2 pixel_m, scarp_error *error);
void top_view_free(top_view *self);

/// The ground at a point of the picture, in pixels from its top left corner.
scarp_vec2 top_view_ground_m(const top_view *self, double x_px, double y_px);
