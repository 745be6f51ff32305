// Triangles, built from quads, boxes and logs.
#pragma once

#include "vec.h"

#include <scarp/props.h>

enum { MOST_VERTICES = 3 << 13 };

typedef struct material {
    float red, green, blue; ///< Linear albedo.
    float glow;             ///< Light of its own, as if this much fell on it.
} material;

typedef struct mesh {
    scarp_vertex vertices[MOST_VERTICES];
    int count;
    uint32_t random;
} mesh;

/// From -1 to 1.
double mesh_random(mesh *into);

/// The same material, a little lighter or darker.
material mesh_weathered(mesh *into, material surface);

/// Corners go around the edge. Both sides show.
void mesh_quad(mesh *into, material surface, const scarp_vec3 corners[4]);

void mesh_box(mesh *into, material surface, scarp_vec3 centre, scarp_vec3 half_size);

/// A prism with closed ends.
void mesh_log(mesh *into, material surface, scarp_vec3 from, scarp_vec3 to, double radius,
              int sides);
