// Ray casts. A ray walks the cells of a coarse level, and enters a cell's finer levels only if it
// comes within that level's error of the cell's highest corner.
#pragma once

#include <scarp/terrain.h>

/// `scarp_terrain_cast_ray` without the skipping: the twin that tests and benchmarks compare with.
bool cast_ray_cell_by_cell(scarp_terrain *terrain, scarp_vec3 from_m, scarp_vec3 direction,
                           double reach_m, scarp_hit *hit);
