// A smooth map from the terrain to other coordinates, such as longitude and latitude, kept as a
// Lagrange polynomial through a few points so that using it needs no projection library.
#pragma once

#include <scarp/base.h>

enum { PROJECTION_SIDE = 9, PROJECTION_NODES = PROJECTION_SIDE * PROJECTION_SIDE };

/// A point of the terrain is given as `uv`, which runs from 0 to 1 eastward and southward.
typedef struct local_projection {
    scarp_vec2 nodes[PROJECTION_NODES];
} local_projection;

/// The point whose value belongs in `nodes[node]`.
scarp_vec2 projection_node_uv(int node);

/// Whether a point is near enough to the terrain for the polynomial to hold.
bool projection_covers(scarp_vec2 uv);

scarp_vec2 projection_forward(const local_projection *map, scarp_vec2 uv);

/// Finds the point that has `value`, by Broyden's method. False if it is not on or near the
/// terrain.
bool projection_inverse(const local_projection *map, scarp_vec2 value, scarp_vec2 *uv);
