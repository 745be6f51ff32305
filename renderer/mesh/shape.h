// Small generated meshes. Calls no GL.
#pragma once

#include "base/random.h"

#include <cglm/cglm.h>

enum { SHAPE_VERTICES = 768, SHAPE_TRIANGLES = 1280 };

/// See shaders/mesh/shape.glsl.
typedef struct shape_vertex {
    vec3 place;
    float shade; ///< Ambient occlusion: 1 is fully lit.
    vec3 normal;
    float part; ///< What it is made of; each shader has its own list.
    vec2 uv;
} shape_vertex;

/// Starts as zeros.
typedef struct shape {
    shape_vertex vertices[SHAPE_VERTICES];
    uint16_t triangles[SHAPE_TRIANGLES][3];
    int vertex_count, triangle_count;
} shape;

/// Adds a convex polygon. Like all that adds to a shape, it adds nothing if the shape is full.
void shape_add_polygon(shape *into, const shape_vertex *corners, int count);

typedef struct lathe_ring {
    float along; ///< 0 at `from`, and 1 at `to`.
    float radius;
    float shade;
} lathe_ring;

typedef struct lathe {
    vec3 from, to;
    const lathe_ring *rings;
    int ring_count, sides;
    float part;
    float lumps;   ///< How far each vertex may stray, as a share of its ring's radius.
    uint64_t seed; ///< Of the lumps.
} lathe;

#define LATHE_RINGS(array) .rings = (array), .ring_count = sizeof(array) / sizeof(array)[0]

/// Adds a surface of revolution that faces outward. `uv` runs from 0 to 1 around it and along it.
void shape_add_lathe(shape *into, const lathe *turned);
