// The triangles of the finest surface, cut as scarp/source.h says.
#pragma once

#include "world/queries/query_cache.h"

/// A triangle's plane at a point. The height is NaN if a corner has no data.
typedef struct facet {
    double height_m;
    double rise_u_m, rise_v_m; ///< Over one cell, eastward and southward.
} facet;

/// Changes sign on a cell's diagonal; positive south of it. `u` and `v` run from 0 to 1 in a cell.
static inline double diagonal_side(scarp_texel cell, double u, double v) {
    return (cell.x + cell.z) & 1 ? u + v - 1 : v - u;
}

/// The plane of a cell's northern or southern triangle. `corner` is from `query_tile_corner`.
facet facet_in_cell(const float *corner, scarp_texel cell, bool south, double u, double v);

facet facet_at(tile_cache *cache, scarp_vec2 at_m);

/// Straight up if there is no data.
scarp_vec3 facet_normal(facet plane, const scarp_source *source);

/// The cells between the texels of a level.
scarp_box cells_of_level(const scarp_source *source, int level);
