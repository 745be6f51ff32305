// The cells of one layer around the eye. They wrap like a level's texels. Instances are placed in a
// cell as it comes near, and again when its ground is edited or arrives in finer detail.
#pragma once

#include "base/projection.h"
#include "scatter/placement.h"

#include <stdatomic.h>

typedef struct scatter_cell {
    scatter_instance *instances; ///< Room for CELL_SLOTS.
    int count;
    float low_m, high_m; ///< Of the feet, and of the tops.
    float growth;        ///< From 0 to 1. What arrives late grows, and does not pop.
    bool is_current;
} scatter_cell;

typedef struct cell_grid {
    scatter_layer which;
    scarp_bounds bounds;
    scatter_cell *cells;
    scatter_instance *instances;
    scarp_texel *outward; ///< Every offset from the window's centre, nearest first.
    int cell_count;
    uint64_t cover_revision;
    float reach_m;   ///< How far it is seen. Change it freely, up to what the grid was made for.
    bool is_due;     ///< Some cell has been invalidated since the last placing.
    bool is_behind;  ///< The last placing left cells in sight for later.
    bool is_growing; ///< It left some that are not full-grown.
} cell_grid;

/// Returns false if memory runs out. Free it even then.
bool cell_grid_init(cell_grid *grid, scatter_layer which, double most_reach_m);
void cell_grid_free(cell_grid *grid);

/// Has every cell placed again.
void cell_grid_invalidate(cell_grid *grid);

/// Has the cells placed again under what came into `map` in its last update.
void cell_grid_invalidate_fresh(cell_grid *grid, const clipmap *map, double margin_m);

/// Moves the window with the eye, and invalidates what has been edited in the cover of `heights`.
void cell_grid_follow(cell_grid *grid, const scarp_source *heights, scarp_vec3 eye_m);

/// Places the cells that are in reach, nearest first, until `is_awaited`. If that is NULL it places
/// all, full-grown. Returns the distance of the nearest change that could be seen, or infinity.
float cell_grid_place(cell_grid *grid, const placement *input, const projection *view,
                      const atomic_bool *is_awaited);

/// The cell that is `index` places from the centre, or NULL if it and all that follow it are
/// beyond `reach_m`.
scatter_cell *cell_grid_nth(const cell_grid *grid, int index, double reach_m, scarp_texel *cell);
