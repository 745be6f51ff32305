// The surface between height texels: two triangles a cell, cut as scarp/source.h says.
#pragma once

#include <scarp/base.h>

/// A triangle's plane at a point. The height is NaN if one of its corners has no data.
typedef struct triangle_plane {
    double height_m;
    double rise_u_m, rise_v_m; ///< Over one cell, eastward and southward.
} triangle_plane;

/// Changes sign on a cell's diagonal; positive south of it. `u` and `v` run from 0 to 1 in a cell.
static inline double diagonal_side(scarp_texel cell, double u, double v) {
    return (cell.x + cell.z) & 1 ? u + v - 1 : v - u;
}

/// The plane of a cell's northern or southern triangle. The corners are north-west, north-east,
/// south-west and south-east.
static inline triangle_plane triangle_in_cell(const float corners_m[4], scarp_texel cell,
                                              bool south, double u, double v) {
    bool east = (bool)((cell.x + cell.z) & 1) == south; // Where the triangle's right angle is.
    const float *row = corners_m + (south ? 2 : 0);
    double rise_u_m = (double)row[1] - row[0];
    double rise_v_m = (double)corners_m[2 + east] - corners_m[east];
    return (triangle_plane){row[east] + rise_u_m * (u - east) + rise_v_m * (v - south), rise_u_m,
                            rise_v_m};
}

/// The plane of whichever triangle holds the point.
static inline triangle_plane triangle_at(const float corners_m[4], scarp_texel cell, double u,
                                         double v) {
    return triangle_in_cell(corners_m, cell, diagonal_side(cell, u, v) > 0, u, v);
}
