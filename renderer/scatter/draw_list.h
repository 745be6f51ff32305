// The scattered instances that may be in a view or cast a shadow, by the mesh that draws them.
// Calls no GL.
//
// A list is culled with a margin, and the vertex shader does all that varies with distance, so it
// stays on the GPU until the eye has moved or turned past that margin.
#pragma once

#include "scatter/cells.h"

/// Two texels of a buffer texture: see shaders/scatter/instance.glsl.
typedef struct gpu_instance {
    vec3 foot_m; ///< From the list's eye.
    float height_m;
    float turn;
    float reach_m; ///< The distance at which it has shrunk to nothing.
    vec2 rise;
} gpu_instance;

/// Each kind has a mesh, and then each impostor.
enum { MESH_COUNT = KIND_COUNT + IMPOSTOR_COUNT };

/// Its memory only grows. Starts as zeros.
typedef struct instance_array {
    gpu_instance *items;
    int count, capacity;
} instance_array;

typedef struct draw_list {
    projection view;           ///< What it was culled for, with the margins.
    int first[MESH_COUNT + 1]; ///< Of each mesh's instances, which are roughly nearest first.
    instance_array instances;
} draw_list;

/// Gathers the instances of one list at a time. Set `limit`, and leave the rest zeros.
typedef struct list_builder {
    int limit; ///< The most instances in a list.
    bool lacks_memory;
    projection view;
    instance_array meshes[MESH_COUNT];
    int total;
} list_builder;

void list_builder_start(list_builder *self, const projection *view);

/// Which of a grid's cells to take.
typedef struct cell_filter {
    scarp_box box;
    bool is_outside;
} cell_filter;

/// Adds the instances that may be in view. `mesh_scale` scales how far meshes are drawn.
void list_builder_add(list_builder *self, const cell_grid *grid, cell_filter cells,
                      float mesh_scale);

/// Where shadows are to fall: within a distance of the list's eye.
typedef struct caster_request {
    float radius_m;
    float shadow_heights; ///< A caster can be this many times its height further away.
    bool as_impostors;
} caster_request;

void list_builder_add_casters(list_builder *self, const cell_grid *grid, caster_request wanted);

void list_builder_finish(list_builder *self, draw_list *out);
void list_builder_free(list_builder *self);
