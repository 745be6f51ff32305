#include "scatter/cells.h"

#include "base/box.h"

#include <stdlib.h>

/// About a millisecond's work.
enum { SOWN_PER_UPDATE = 48 };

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

bool plots_init(plots *field, storey which, double most_reach_m) {
    double cell_m = storey_cell_m(which);
    int side = 2 * (int)ceil(most_reach_m / cell_m + 2);
    *field = (plots){.which = which,
                     .bounds = scarp_bounds_make(
                         &(scarp_bounds_desc){.size_texels = side, .metres_per_texel = cell_m}),
                     .cell_count = side * side};
    field->cells = calloc((size_t)field->cell_count, sizeof *field->cells);
    field->outward = calloc((size_t)field->cell_count, sizeof *field->outward);
    if (!field->cells || !field->outward) {
        return false;
    }
    for (int i = 0; i < field->cell_count; i++) {
        field->outward[i] = (scarp_texel){i % side - side / 2, i / side - side / 2};
    }
    qsort(field->outward, (size_t)field->cell_count, sizeof *field->outward, nearest_first);
    return true;
}

void plots_free(plots *field) {
    free(field->cells);
    free(field->outward);
}

static void outdate(plots *field, scarp_regions where, bool is_other_ground) {
    for (int i = 0; i < where.count; i++) {
        scarp_box box = where.regions[i].texture;
        for (int64_t z = box.min.z; z < box.max.z; z++) {
            for (int64_t x = box.min.x; x < box.max.x; x++) {
                plot *own = &field->cells[z * field->bounds.size_texels + x];
                own->is_current = false;
                if (is_other_ground) {
                    own->count = 0;
                    own->growth = 0;
                }
            }
        }
    }
}

void plots_forget(plots *field) {
    outdate(field, scarp_bounds_wrap(&field->bounds, scarp_bounds_window(&field->bounds)), false);
}

static void follow(plots *field, const clipmap *map, scarp_vec3 eye_m) {
    scarp_strips strips = scarp_bounds_move_m(&field->bounds, (scarp_vec2){eye_m.x, eye_m.z});
    for (int i = 0; i < strips.count; i++) {
        outdate(field, scarp_bounds_wrap(&field->bounds, strips.boxes[i]), true);
    }
    for (const level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        for (int i = 0; i < lv->fresh_count; i++) {
            scarp_area fresh_m = level_area_m(lv, box_grow(lv->fresh[i], 1));
            outdate(field, scarp_bounds_wrap_m(&field->bounds, fresh_m), false);
        }
    }
}

plot *plots_near(const plots *field, int index, double reach_m, scarp_texel *cell) {
    double reach_cells = reach_m / field->bounds.metres_per_texel + SLACK_CELLS;
    if (index >= field->cell_count ||
        (double)distance_squared(field->outward[index]) > reach_cells * reach_cells) {
        return NULL;
    }
    scarp_texel offset = field->outward[index];
    *cell = (scarp_texel){field->bounds.centre.x + offset.x, field->bounds.centre.z + offset.z};
    int64_t side = field->bounds.size_texels;
    return &field->cells[floor_mod(cell->z, side) * side + floor_mod(cell->x, side)];
}

static bool sow_plot(plot *own, const sowing *how, storey which, scarp_texel cell) {
    int count = sow(how, which, cell, own->sprouts);
    if (count < 0) {
        return false;
    }
    own->count = count;
    own->is_current = true;
    own->low_m = INFINITY;
    own->high_m = -INFINITY;
    for (const sprout *each = own->sprouts; each < own->sprouts + count; each++) {
        own->low_m = fminf(own->low_m, each->foot_m[1]);
        own->high_m = fmaxf(own->high_m, each->foot_m[1] + each->height_m);
    }
    return true;
}

bool plots_update(plots *field, const sowing *how, scarp_vec3 eye_m, double reach_m, bool wait) {
    follow(field, how->ground.map, eye_m);
    int sown = 0;
    bool is_behind = false;
    scarp_texel cell;
    plot *own = NULL;
    for (int i = 0; (own = plots_near(field, i, reach_m, &cell)); i++) {
        if (!own->is_current && (wait || sown < SOWN_PER_UPDATE)) {
            sown += sow_plot(own, how, field->which, cell);
        } else if (!own->is_current) {
            is_behind = true;
        }
        if (own->is_current && own->growth < 1) {
            own->growth = wait || own->count == 0 ? 1 : own->growth + GROWTH_PER_UPDATE;
            is_behind = is_behind || own->growth < 1;
        }
    }
    return is_behind;
}
