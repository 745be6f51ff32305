// Collects a plan's triangles as they are found, and sorts them into batches.
#pragma once

#include "mesh/roam/roam.h"

typedef struct batcher {
    const rings *heights, *imagery;
    uint32_t (*found)[3]; ///< In the order found.
    uint8_t *found_in;    ///< The batch of each.
    uint32_t count;

    batch batches[MAX_BATCHES]; ///< In the order found.
    int stages[MAX_BATCHES];
    int batch_count;
    int current;
    float current_m[2]; ///< Any triangle within these distances belongs to the current batch.
} batcher;

/// Starts a frame. The caller owns `found` and `found_in`, and keeps them large enough.
void batcher_start(batcher *sorter, const rings *heights, const rings *imagery);

/// Makes the batch for these distances the current one.
void batcher_switch(batcher *sorter, float near_m, float far_m);

/// Writes the triangles of several batchers to `sorted`, batch by batch, and the batches to the
/// plan.
void batchers_join(const batcher *const *sorters, const uint32_t *first_vertices, int count,
                   uint32_t (*sorted)[3], plan *out);

static inline void batcher_add(batcher *sorter, const uint32_t vertices[3], float near_m,
                               float far_m) {
    if (near_m < sorter->current_m[0] || far_m > sorter->current_m[1]) {
        batcher_switch(sorter, near_m, far_m);
    }
    batch *own = &sorter->batches[sorter->current];
    own->triangle_count++;
    own->near_m = near_m < own->near_m ? near_m : own->near_m;
    own->far_m = far_m > own->far_m ? far_m : own->far_m;
    memcpy(sorter->found[sorter->count], vertices, sizeof sorter->found[0]);
    sorter->found_in[sorter->count++] = (uint8_t)sorter->current;
}
