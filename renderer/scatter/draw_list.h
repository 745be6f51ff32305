// The scattered instances that may be in view, by the mesh that draws them. Calls no GL.
//
// It is culled with a margin, and the vertex shader does all that varies with distance, so a list
// stays on the GPU until the eye has moved or turned past that margin.
#pragma once

#include "base/projection.h"
#include "scatter/cells.h"
#include "shading/shadow_maps.h"

/// Two texels of a buffer texture: see shaders/scatter/scatter.vert.
typedef struct gpu_instance {
    vec3 foot_m; ///< From the list's eye.
    float height_m;
    float turn;
    float reach_m; ///< The distance at which it has shrunk to nothing.
    vec2 rise;
} gpu_instance;

/// Each kind has a list, and then each impostor. Together they fit the smallest buffer texture
/// that a driver may have.
enum { LIST_COUNT = KIND_COUNT + IMPOSTOR_COUNT, MOST_INSTANCES = 32768 };

typedef struct draw_list {
    projection view; ///< What it was culled for.
    int counts[LIST_COUNT], total;
    gpu_instance lists[LIST_COUNT][MOST_INSTANCES]; ///< Roughly nearest first.
} draw_list;

/// Empties the list for a new view.
void draw_list_reset(draw_list *seen, const projection *view);

/// Adds a layer's instances within `reach_m`. `mesh_scale` scales how far meshes are drawn.
void draw_list_add(draw_list *seen, const cell_grid *grid, float reach_m, float mesh_scale);

/// Adds a layer's instances that may cast a shadow in `target`, and returns a hash of them that
/// does not depend on the eye. The layer is seen up to `reach_m`.
uint64_t draw_list_add_casters(draw_list *seen, const cell_grid *grid, float reach_m,
                               const shadow_view *target, bool as_impostors);

/// Whether another view is within the list's margin.
bool draw_list_covers(const draw_list *seen, const projection *view);
