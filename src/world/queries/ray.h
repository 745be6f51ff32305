// Ray casts. A ray walks the cells of a coarse level, and enters a cell's finer levels only if it
// comes within that level's error of the cell's highest corner.
#pragma once

#include "world/queries/query_cache.h"

#include <scarp/terrain.h>

enum { REACH_LIMIT_M = 1000000 };

/// As `scarp_terrain_cast_ray`. Without `skips` it visits every cell of the finest level.
bool cast_ray(query_cache *cache, scarp_vec3 from_m, scarp_vec3 direction, double reach_m,
              bool skips, scarp_hit *hit);
