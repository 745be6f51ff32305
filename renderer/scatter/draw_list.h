// The scattered things that are in view, by the mesh that draws them. Calls no GL.
#pragma once

#include "base/projection.h"
#include "scatter/cells.h"

/// Two texels of a buffer texture: see shaders/scatter/scatter.vert.
typedef struct gpu_instance {
    vec3 foot_m; ///< From the eye.
    float height_m;
    float turn;
    float nearness; ///< 1 for the near form alone, and 0 for the far one.
    vec2 rise;
} gpu_instance;

/// Each form has a list, and then each far form. Together they fit the smallest buffer texture
/// that a driver may have.
enum { LIST_COUNT = KIND_COUNT + IMPOSTOR_COUNT, MOST_INSTANCES = 32768 };

typedef struct draw_list {
    gpu_instance lists[LIST_COUNT][MOST_INSTANCES]; ///< Roughly nearest first.
    int counts[LIST_COUNT], total;
} draw_list;

void draw_list_clear(draw_list *seen);

/// Adds what is in view within `reach_m`. `near_scale` scales how far near forms are drawn.
void draw_list_add(draw_list *seen, const cell_grid *grid, const projection *view, float reach_m,
                   float near_scale);
