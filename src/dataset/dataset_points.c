// Reads the heights of many points, in the order that decodes each tile once.
#include "base/status.h"
#include "dataset/dataset_internal.h"

#include <math.h>
#include <stdlib.h>

typedef struct placed_point {
    double tile_row, x_m; ///< Never NaN, which cannot be sorted.
    size_t index;
} placed_point;

static int by_tile_row_then_east(const void *left, const void *right) {
    const placed_point *a = left;
    const placed_point *b = right;
    int order = (a->tile_row > b->tile_row) - (a->tile_row < b->tile_row);
    return order ? order : (a->x_m > b->x_m) - (a->x_m < b->x_m);
}

/// The caller frees them. NULL for lack of memory.
static placed_point *sort_points(const scarp_vec2 *points_m, size_t count, double tile_m) {
    placed_point *sorted = calloc(count, sizeof *sorted);
    if (!sorted) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (placed_point){fmax(floor(points_m[i].z / tile_m), -INFINITY),
                                   fmax(points_m[i].x, -INFINITY), i};
    }
    qsort(sorted, count, sizeof *sorted, by_tile_row_then_east);
    return sorted;
}

scarp_status scarp_dataset_sample_points(const scarp_dataset *dataset, const scarp_vec2 *points_m,
                                         size_t count, double *heights_m, scarp_error *error) {
    placed_point *sorted = NULL;
    if (count > 1 && !dataset->grid.samples.heights_m) { // In memory, any order is as fast.
        sorted = sort_points(points_m, count, TILE_CELLS * dataset->metadata.info.spacing_m.z);
        if (!sorted) {
            return fail(error, SCARP_NO_MEMORY, "out of memory for %zu points", count);
        }
    }
    scarp_status status = SCARP_OK;
    for (size_t i = 0; status == SCARP_OK && i < count; i++) {
        size_t index = sorted ? sorted[i].index : i;
        status = scarp_dataset_sample(dataset, points_m[index], &heights_m[index], error);
    }
    free(sorted);
    return status;
}
