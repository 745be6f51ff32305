// The triangles of a source's finest level, read through the query cache.
#pragma once

#include "base/triangle.h"
#include "world/queries/query_cache.h"

/// All NaN off the terrain.
triangle_plane surface_at(query_cache *cache, scarp_vec2 at_m);

/// Straight up if there is no data.
scarp_vec3 surface_normal(triangle_plane plane, const scarp_source *source);

/// The cells between the texels of a level.
scarp_box cells_of_level(const scarp_source *source, int level);
