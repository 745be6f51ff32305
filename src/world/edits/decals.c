#include "world/edits/decals.h"

#include "base/status.h"
#include "world/edits/polyline.h"

#include <stdlib.h>

/// The dabs of a stroke lie together, so one box around a run of them rules most out at once.
enum { RUN_LENGTH = 64 };

static size_t points_used(const decal_list *list) {
    const decal *last = list->count ? &list->items[list->count - 1] : NULL;
    return last ? last->first_point + last->point_count : 0;
}

static int lakes_with(const decal_list *list, const decal *next) {
    return (list->count ? list->items[list->count - 1].lake_count : 0) + (next->kind == DECAL_LAKE);
}

/// Returns the array, or NULL if it had to grow and could not.
static void *with_room(void *items, size_t *capacity, size_t count, size_t item_bytes) {
    if (count <= *capacity) {
        return items;
    }
    items = realloc(items, 2 * count * item_bytes);
    *capacity = items ? 2 * count : *capacity;
    return items;
}

scarp_status decals_reserve(decal_list *list, const decal *next, scarp_error *error) {
    size_t point_count = points_used(list) + next->point_count;
    if (lakes_with(list, next) > LAKE_LIMIT) {
        return fail(error, SCARP_NO_MEMORY, "the edits have reached their limit of %d lakes",
                    LAKE_LIMIT);
    }
    if (list->count >= DECAL_LIMIT || point_count > DECAL_POINT_LIMIT) {
        return fail(error, SCARP_NO_MEMORY,
                    "the edits have reached their limit of %d dabs of cover, or of %d points",
                    DECAL_LIMIT, DECAL_POINT_LIMIT);
    }
    decal *items = with_room(list->items, &list->capacity, list->count + 1, sizeof *items);
    list->items = items ? items : list->items;
    scarp_vec2 *points_m =
        with_room(list->points_m, &list->point_capacity, point_count, sizeof *points_m);
    list->points_m = points_m ? points_m : list->points_m;
    return items && points_m ? SCARP_OK : fail(error, SCARP_NO_MEMORY, "out of memory for an edit");
}

scarp_vec2 *decals_next_points(const decal_list *list) {
    return list->points_m + points_used(list);
}

const decal *decals_add(decal_list *list, decal added) {
    const scarp_vec2 *points_m = decals_next_points(list);
    added.area_m = NO_AREA;
    added.first_point = points_used(list);
    added.lake_count = lakes_with(list, &added);
    for (size_t i = 0; i < added.point_count; i++) {
        scarp_area around_m =
            segment_bounds_m(points_m[i], points_m[i], added.radius_m + HOLE_MARGIN_M);
        added.area_m = area_enclose(added.area_m, around_m);
    }
    added.run_m = added.area_m;
    list->items[list->count] = added;
    decal *first = &list->items[list->count / RUN_LENGTH * RUN_LENGTH];
    first->run_m = area_enclose(first->run_m, added.area_m);
    return &list->items[list->count++];
}

const decal *decals_next(const decal_list *list, scarp_area area_m, size_t *next) {
    while (*next < list->count) {
        const decal *own = &list->items[*next];
        bool skips_run = *next % RUN_LENGTH == 0 && !areas_touch(own->run_m, area_m);
        *next += skips_run ? RUN_LENGTH : 1;
        if (areas_touch(own->area_m, area_m)) {
            return own;
        }
    }
    return NULL;
}

void decals_free(decal_list *list) {
    free(list->items);
    free(list->points_m);
    *list = (decal_list){0};
}
