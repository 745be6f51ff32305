// The cells of one storey around the eye. They wrap like a level's texels, and are sown as they
// come near, and again when the ground under them is edited or arrives in finer detail.
#pragma once

#include "scatter/placement.h"

typedef struct plot {
    sprout sprouts[CELL_SLOTS];
    int count;
    float low_m, high_m; ///< Of the feet, and of the tops.
    float growth;        ///< From 0 to 1. What arrives late grows, and does not pop.
    bool is_current;
} plot;

typedef struct plots {
    storey which;
    scarp_bounds bounds;
    plot *cells;
    scarp_texel *outward; ///< Every offset from the window's centre, nearest first.
    int cell_count;
} plots;

/// Returns false if memory runs out. Free it even then.
bool plots_init(plots *field, storey which, double most_reach_m);
void plots_free(plots *field);

/// Has every cell sown again.
void plots_forget(plots *field);

/// Follows the eye, and sows some cells within `reach_m` of it, or with `wait` all. Call it after
/// every update of the levels, or else forget. Returns whether work is left.
bool plots_update(plots *field, const sowing *how, scarp_vec3 eye_m, double reach_m, bool wait);

/// The cell that is `index` places from the centre, or NULL if it and all that follow it are
/// beyond `reach_m`.
plot *plots_near(const plots *field, int index, double reach_m, scarp_texel *cell);
