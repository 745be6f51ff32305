#include "scatter/cells.h"

#include "base/angles.h"
#include "base/box.h"
#include "base/cover_source.h"

#include <stdlib.h>
#include <string.h>

/// These many are placed even if the next update is waiting.
enum { LEAST_CELLS = 8 };

/// An instance that moves by less than this share of its distance is not seen to.
#define UNSEEN_RAD 3e-4F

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
                        .cell_count = side * side,
                        .reach_m = (float)most_reach_m};
    grid->cells = calloc((size_t)grid->cell_count, sizeof *grid->cells);
    grid->outward = calloc((size_t)grid->cell_count, sizeof *grid->outward);
    grid->instances = malloc((size_t)grid->cell_count * CELL_SLOTS * sizeof *grid->instances);
    if (!grid->cells || !grid->outward || !grid->instances) {
        return false;
    }
    for (int i = 0; i < grid->cell_count; i++) {
        grid->cells[i].instances = grid->instances + (size_t)i * CELL_SLOTS;
        grid->outward[i] = (scarp_texel){i % side - side / 2, i / side - side / 2};
    }
    qsort(grid->outward, (size_t)grid->cell_count, sizeof *grid->outward, nearest_first);
    return true;
}

void cell_grid_free(cell_grid *grid) {
    free(grid->cells);
    free(grid->instances);
    free(grid->outward);
}

static void invalidate(cell_grid *grid, scarp_regions where, bool is_new_place) {
    for (int i = 0; i < where.count; i++) {
        scarp_box box = where.regions[i].texture;
        for (int64_t z = box.min.z; z < box.max.z; z++) {
            for (int64_t x = box.min.x; x < box.max.x; x++) {
                scatter_cell *own = &grid->cells[z * grid->bounds.size_texels + x];
                own->is_current = false;
                grid->is_due = true;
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

void cell_grid_follow(cell_grid *grid, const scarp_source *heights, scarp_vec3 eye_m) {
    scarp_strips strips = scarp_bounds_move_m(&grid->bounds, (scarp_vec2){eye_m.x, eye_m.z});
    grid->is_behind |= box_is_empty(strips.untouched);
    for (int i = 0; i < strips.count; i++) {
        invalidate(grid, scarp_bounds_wrap(&grid->bounds, strips.boxes[i]), true);
    }
    const scarp_source *control = heights->cover ? &heights->cover->control : NULL;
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

/// Returns whether an instance has come, gone, or moved by more than `unseen_m`.
static bool place_cell(scatter_cell *own, const placement *input, scatter_layer which,
                       scarp_texel cell, float unseen_m) {
    scatter_instance placed[CELL_SLOTS];
    int count = place_instances(input, which, cell, placed);
    if (count < 0) {
        return false;
    }
    bool has_changed = count != own->count;
    own->low_m = INFINITY;
    own->high_m = -INFINITY;
    for (int i = 0; i < count; i++) {
        const scatter_instance *had = &own->instances[i];
        has_changed = has_changed || had->kind != placed[i].kind ||
                      had->height_m != placed[i].height_m ||
                      fabsf(had->foot_m[1] - placed[i].foot_m[1]) > unseen_m;
        own->low_m = fminf(own->low_m, placed[i].foot_m[1]);
        own->high_m = fmaxf(own->high_m, placed[i].foot_m[1] + placed[i].height_m);
    }
    memcpy(own->instances, placed, (size_t)count * sizeof *placed);
    own->count = count;
    own->is_current = true;
    return has_changed;
}

/// How near to the eye anything in a cell may be, as shown.
static float nearest_m(const cell_grid *grid, const site *ground, scarp_texel cell,
                       const projection *view) {
    double cell_m = grid->bounds.metres_per_texel;
    scarp_vec2 at_m = {((double)cell.x + 0.5) * cell_m, ((double)cell.z + 0.5) * cell_m};
    double apart_m = fabs(level_surface_at(ground->heights.lv, at_m).height_m - view->eye_m.y);
    double rise_m =
        fmax(apart_m - cell_m - ground->heights.lv->spacing_m.x, 0) * view->exaggeration;
    scarp_vec3 to_m = {at_m.x - view->eye_m.x, rise_m, at_m.z - view->eye_m.z};
    return (float)fmax(sqrt(vec3_dot(to_m, to_m)) - cell_m, 0);
}

float cell_grid_place(cell_grid *grid, const placement *input, const projection *view,
                      const atomic_bool *is_awaited) {
    grid->is_due = grid->is_behind = grid->is_growing = false;
    float changed_m = INFINITY;
    int placed = 0;
    scarp_texel cell;
    scatter_cell *own = NULL;
    for (int i = 0; (own = cell_grid_nth(grid, i, grid->reach_m, &cell)); i++) {
        if (own->is_current && own->growth >= 1) {
            continue;
        }
        float away_m = nearest_m(grid, input->ground, cell, view);
        bool is_in_sight = away_m < grid->reach_m;
        bool has_changed = false;
        if (!own->is_current && away_m < grid->reach_m + 2 * grid->bounds.metres_per_texel) {
            if (placed++ >= LEAST_CELLS && is_awaited && atomic_load(is_awaited)) {
                grid->is_behind |= is_in_sight;
                break;
            }
            has_changed =
                place_cell(own, input, grid->which, cell, is_awaited ? UNSEEN_RAD * away_m : 0);
        }
        if (own->is_current && own->growth < 1) {
            bool grows = is_awaited && is_in_sight && own->count > 0;
            own->growth = grows ? fminf(own->growth + GROWTH_PER_UPDATE, 1) : 1;
            grid->is_growing |= own->growth < 1;
            has_changed = own->count > 0;
        }
        changed_m =
            has_changed && (is_in_sight || !is_awaited) ? fminf(changed_m, away_m) : changed_m;
    }
    return changed_m;
}
