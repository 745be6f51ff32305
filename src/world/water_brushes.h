// Fits the brushes for lakes and rivers to the ground, by giving them a path.
#pragma once

#include "world/edits/decals.h"

#include <scarp/terrain.h>

/// Turns a SCARP_BRUSH_FILL into a lake with its outline, or gives a river its falling heights.
/// `path_m` has room for PATH_POINT_LIMIT points, and becomes the brush's.
scarp_status fit_water_brush(scarp_terrain *terrain, scarp_brush *brush, scarp_vec3 *path_m,
                             scarp_error *error);
