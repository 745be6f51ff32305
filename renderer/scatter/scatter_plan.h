// Keeps the cells placed and the draw lists current, mostly on a worker. Calls no GL.
#pragma once

#include "scatter/draw_list.h"
#include "shading/pass.h"

/// The distant trees have a list of their own, as they are many and seldom need culling again. The
/// lists of casters follow: one for each cascade, and one for the cube around a fire.
enum { LIST_NEAR, LIST_FAR, LIST_CASTERS, LIST_CUBE = LIST_CASTERS + CASCADES, LIST_COUNT };

typedef struct planned_list {
    draw_list list;
    int64_t serial; ///< Another for each list that is built; 0 before the first.
    caster_request built, wanted;
    bool is_dirty; ///< Some cell in it has changed.
    int age;       ///< In updates.
} planned_list;

/// Starts as zeros.
typedef struct scatter_plan {
    cell_grid grids[LAYER_COUNT];
    site ground;
    biome land;
    placement input;
    float mesh_scale;
    scarp_vec3 fire_m;
    int64_t frame_number; ///< Of the last update that it took part in.

    list_builder builder;
    scarp_box near_cells; ///< Those of the trees that are in the near list.
    planned_list lists[LIST_COUNT];
    int64_t serial;
} scatter_plan;

/// `limit` is the most instances in a list. Returns false if memory runs out; free it even then.
bool scatter_plan_init(scatter_plan *self, const frame *frm, int limit);
void scatter_plan_free(scatter_plan *self);

/// Leaves every list fit for the frame. It builds one only if the worker's does not serve.
bool scatter_plan_update(scatter_plan *self, shading_context *ctx, const frame *frm,
                         scarp_error *error);

void scatter_plan_ahead(scatter_plan *self, const plan_request *next);
