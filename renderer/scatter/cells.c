#include "scatter/cells.h"

#include "base/box.h"
#include "base/cover_source.h"

#include <stdlib.h>

/// About a millisecond's work.
enum { CELLS_PER_UPDATE = 48 };

#define GROWTH_PER_UPDATE 0.0625F

/// The eye is within this many cells of the corner of the window's middle cell, and so is all of
/// that cell.
#define SLACK_CELLS 3.6

static int64_t distance_squared(scarp_texel offset) {
    return offset.x * offset.x + offset.z * offset.z;
}

static int nearest_first(const void *a, const void *b) {
    int64_t first = distance_squared(*(const scarp_texel *)a);
    int64_t second = distance_squared(*(const scarp_texel *)b);
    return (first > second) - (first < second);
}

bool cell_grid_init(cell_grid *grid, scatter_layer which, double most_reach_m) {
    double cell_m = scatter_cell_m(which);
    int side = 2 * (int)ceil(most_reach_m / cell_m + 2);
    *grid = (cell_grid){.which = which,
                        .bounds = scarp_bounds_make(
                            &(scarp_bounds_desc){.size_texels = side, .metres_per_texel = cell_m}),
                        .cell_count = side * side};
    grid->cells = calloc((size_t)grid->cell_count, sizeof *grid->cells);
    grid->outward = calloc((size_t)grid->cell_count, sizeof *grid->outward);
    if (!grid->cells || !grid->outward) {
        return false;
    }
    for (int i = 0; i < grid->cell_count; i++) {
        grid->outward[i] = (scarp_texel){i % side - side / 2, i / side - side / 2};
    }
    qsort(grid->outward, (size_t)grid->cell_count, sizeof *grid->outward, nearest_first);
    return true;
}

void cell_grid_free(cell_grid *grid) {
    free(grid->cells);
    free(grid->outward);
}

static void invalidate(cell_grid *grid, scarp_regions where, bool is_new_place) {
    for (int i = 0; i < where.count; i++) {
        scarp_box box = where.regions[i].texture;
        for (int64_t z = box.min.z; z < box.max.z; z++) {
            for (int64_t x = box.min.x; x < box.max.x; x++) {
                scatter_cell *own = &grid->cells[z * grid->bounds.size_texels + x];
                own->is_current = grid->is_settled = false;
                if (is_new_place) {
                    own->count = 0;
                    own->growth = 0;
                }
            }
        }
    }
}

void cell_grid_invalidate(cell_grid *grid) {
    invalidate(grid, scarp_bounds_wrap(&grid->bounds, scarp_bounds_window(&grid->bounds)), false);
}

static void follow(cell_grid *grid, const clipmap *map, scarp_vec3 eye_m) {
    scarp_strips strips = scarp_bounds_move_m(&grid->bounds, (scarp_vec2){eye_m.x, eye_m.z});
    grid->has_changed = strips.count > 0;
    for (int i = 0; i < strips.count; i++) {
        invalidate(grid, scarp_bounds_wrap(&grid->bounds, strips.boxes[i]), true);
    }
    const scarp_source *control = map->source.cover ? &map->source.cover->control : NULL;
    scarp_area changed_m;
    if (control && control->changed(control->user, &grid->cover_revision, &changed_m)) {
        invalidate(grid, scarp_bounds_wrap_m(&grid->bounds, changed_m), false);
    }
}

void cell_grid_invalidate_fresh(cell_grid *grid, const clipmap *map, double margin_m) {
    for (const level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        int64_t margin = 1 + texel_ceil(margin_m / fmin(lv->spacing_m.x, lv->spacing_m.z));
        for (int i = 0; i < lv->fresh_count; i++) {
            scarp_area fresh_m = level_area_m(lv, box_grow(lv->fresh[i], margin));
            invalidate(grid, scarp_bounds_wrap_m(&grid->bounds, fresh_m), false);
        }
    }
}

scatter_cell *cell_grid_nth(const cell_grid *grid, int index, double reach_m, scarp_texel *cell) {
    double reach_cells = reach_m / grid->bounds.metres_per_texel + SLACK_CELLS;
    if (index >= grid->cell_count ||
        (double)distance_squared(grid->outward[index]) > reach_cells * reach_cells) {
        return NULL;
    }
    scarp_texel offset = grid->outward[index];
    *cell = (scarp_texel){grid->bounds.centre.x + offset.x, grid->bounds.centre.z + offset.z};
    int64_t side = grid->bounds.size_texels;
    return &grid->cells[floor_mod(cell->z, side) * side + floor_mod(cell->x, side)];
}

static bool place_cell(scatter_cell *own, const placement *input, scatter_layer which,
                       scarp_texel cell) {
    int count = place_instances(input, which, cell, own->instances);
    if (count < 0) {
        return false;
    }
    own->count = count;
    own->is_current = true;
    own->low_m = INFINITY;
    own->high_m = -INFINITY;
    for (const scatter_instance *each = own->instances; each < own->instances + count; each++) {
        own->low_m = fminf(own->low_m, each->foot_m[1]);
        own->high_m = fmaxf(own->high_m, each->foot_m[1] + each->height_m);
    }
    return true;
}

bool cell_grid_update(cell_grid *grid, const placement *input, scarp_vec3 eye_m, double reach_m,
                      bool wait) {
    follow(grid, &input->ground->heights.map, eye_m);
    if (grid->is_settled) {
        return false;
    }
    grid->is_settled = true;
    int placed = 0;
    bool is_behind = false;
    scarp_texel cell;
    scatter_cell *own = NULL;
    for (int i = 0; (own = cell_grid_nth(grid, i, reach_m, &cell)); i++) {
        if (!own->is_current && (wait || placed < CELLS_PER_UPDATE)) {
            placed += place_cell(own, input, grid->which, cell);
        } else if (!own->is_current) {
            is_behind = true;
        }
        if (own->is_current && own->growth < 1) {
            own->growth = wait || own->count == 0 ? 1 : own->growth + GROWTH_PER_UPDATE;
            is_behind = is_behind || own->growth < 1;
            grid->has_changed = true;
        }
        grid->is_settled &= own->is_current && own->growth >= 1;
    }
    grid->has_changed |= placed > 0;
    return is_behind;
}
