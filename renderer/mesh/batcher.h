// Sorts a mesh's items, its triangles or its patches, into batches: a counting sort, which keeps
// the order in which they were found.
#pragma once

#include "mesh/mesh_selection.h"

typedef uint16_t batch_id;

typedef struct batcher {
    const mesh_selection *selection;
    batch batches[MAX_BATCHES]; ///< In the order found, and with LOD distances.
    int keys[MAX_BATCHES];
    int batch_count;
    batch_id current;
    float current_m[2]; ///< Any item within these LOD distances has the current batch's stages.
} batcher;

void batcher_start(batcher *self, const mesh_selection *selection);

/// Makes the batch for these LOD distances the current one.
void batcher_switch(batcher *self, float near_m, float far_m, int variant);

/// Counts an item, and returns its batch. Items that differ in `variant`, which is below
/// MAX_LEVELS, never share one.
static inline batch_id batcher_add(batcher *self, float near_m, float far_m, int variant) {
    if (near_m < self->current_m[0] || far_m > self->current_m[1] ||
        variant != self->batches[self->current].variant) {
        batcher_switch(self, near_m, far_m, variant);
    }
    batch *own = &self->batches[self->current];
    own->count++;
    own->near_m = near_m < own->near_m ? near_m : own->near_m;
    own->far_m = far_m > own->far_m ? far_m : own->far_m;
    return self->current;
}

/// Merges several batchers' batches into the selection's, and returns the number of items.
uint32_t batchers_join(batcher *const *each, int count, mesh_selection *out);

/// After the join: where the next item of a batch goes, among all the sorted items.
static inline uint32_t batcher_next_place(batcher *self, batch_id id) {
    return self->batches[id].first++;
}
