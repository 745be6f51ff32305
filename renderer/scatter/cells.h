// The cells of one layer around the eye. They wrap like a level's texels. Instances are placed in a
// cell as it comes near, and again when its ground is edited or arrives in finer detail.
#pragma once

#include "scatter/placement.h"

typedef struct scatter_cell {
    scatter_instance instances[CELL_SLOTS];
    int count;
    float low_m, high_m; ///< Of the feet, and of the tops.
    float growth;        ///< From 0 to 1. What arrives late grows, and does not pop.
    bool is_current;
} scatter_cell;

typedef struct cell_grid {
    scatter_layer which;
    scarp_bounds bounds;
    scatter_cell *cells;
    scarp_texel *outward; ///< Every offset from the window's centre, nearest first.
    int cell_count;
    uint64_t cover_revision;
    bool is_settled;  ///< Every cell within reach is placed and grown.
    bool has_changed; ///< In the last update, so draw lists are out of date.
} cell_grid;

/// Returns false if memory runs out. Free it even then.
bool cell_grid_init(cell_grid *grid, scatter_layer which, double most_reach_m);
void cell_grid_free(cell_grid *grid);

/// Has every cell placed again. Call it too when the reach changes.
void cell_grid_invalidate(cell_grid *grid);

/// Has the cells placed again under what came into `map` in its last update.
void cell_grid_invalidate_fresh(cell_grid *grid, const clipmap *map, double margin_m);

/// Follows the eye, and places some cells within `reach_m` of it, or with `wait` all.
/// Returns whether work is left.
bool cell_grid_update(cell_grid *grid, const placement *input, scarp_vec3 eye_m, double reach_m,
                      bool wait);

/// The cell that is `index` places from the centre, or NULL if it and all that follow it are
/// beyond `reach_m`.
scatter_cell *cell_grid_nth(const cell_grid *grid, int index, double reach_m, scarp_texel *cell);
