#include "mesh/roam/batches.h"

enum { STAGES_PER_LAYER = 2 * MAX_LEVELS };

void batcher_start(batcher *sorter, const rings *heights, const rings *imagery) {
    sorter->heights = heights;
    sorter->imagery = imagery;
    sorter->count = 0;
    sorter->batch_count = 0;
    sorter->current_m[0] = INFINITY;
    sorter->current_m[1] = 0;
}

static shade shade_of(const rings *all, int stage) {
    return all->count > 0 ? (shade){all->rings[stage / 2], stage % 2} : (shade){.ring.index = -1};
}

void batcher_switch(batcher *sorter, float near_m, float far_m) {
    sorter->current_m[0] = 0;
    sorter->current_m[1] = INFINITY;
    int heights = lod_stage_of(sorter->heights, near_m, far_m, sorter->current_m);
    int imagery = lod_stage_of(sorter->imagery, near_m, far_m, sorter->current_m);
    int stages = heights * STAGES_PER_LAYER + imagery;
    int index = sorter->batch_count - 1;
    while (index >= 0 && sorter->stages[index] != stages) {
        index--;
    }
    if (index < 0 && sorter->batch_count < MAX_BATCHES) {
        index = sorter->batch_count++;
        sorter->stages[index] = stages;
        sorter->batches[index] = (batch){.heights = shade_of(sorter->heights, heights),
                                         .imagery = shade_of(sorter->imagery, imagery),
                                         .near_m = INFINITY};
    }
    sorter->current = index < 0 ? MAX_BATCHES - 1 : index;
}

/// Adds a batch to the plan's, which are kept in the order of `stages`.
static void merge(plan *out, int stages[MAX_BATCHES], const batch *part, int own_stages) {
    int place = 0;
    while (place < out->batch_count && stages[place] < own_stages) {
        place++;
    }
    if (out->batch_count < MAX_BATCHES &&
        (place == out->batch_count || stages[place] != own_stages)) {
        size_t later = (size_t)(out->batch_count++ - place);
        memmove(&out->batches[place + 1], &out->batches[place], later * sizeof *part);
        memmove(&stages[place + 1], &stages[place], later * sizeof *stages);
        out->batches[place] = *part;
        stages[place] = own_stages;
        return;
    }
    batch *same = &out->batches[place < MAX_BATCHES ? place : MAX_BATCHES - 1];
    same->triangle_count += part->triangle_count;
    same->near_m = fminf(same->near_m, part->near_m);
    same->far_m = fmaxf(same->far_m, part->far_m);
}

void batchers_join(const batcher *const *sorters, const uint32_t *first_vertices, int count,
                   uint32_t (*sorted)[3], plan *out) {
    int stages[MAX_BATCHES] = {0};
    for (int i = 0; i < count; i++) {
        for (int own = 0; own < sorters[i]->batch_count; own++) {
            merge(out, stages, &sorters[i]->batches[own], sorters[i]->stages[own]);
        }
    }
    uint32_t next[MAX_BATCHES] = {0};
    for (int place = 0; place < out->batch_count; place++) {
        next[place] = out->batches[place].first_triangle = out->triangle_count;
        out->triangle_count += out->batches[place].triangle_count;
    }
    for (int i = 0; i < count; i++) {
        const batcher *sorter = sorters[i];
        uint8_t places[MAX_BATCHES] = {0};
        for (int own = 0; own < sorter->batch_count; own++) {
            while (places[own] < out->batch_count - 1 &&
                   stages[places[own]] < sorter->stages[own]) {
                places[own]++;
            }
        }
        for (uint32_t found = 0; found < sorter->count; found++) {
            uint32_t *corners = sorted[next[places[sorter->found_in[found]]]++];
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] = first_vertices[i] + sorter->found[found][corner];
            }
        }
    }
    out->triangles = (const uint32_t(*)[3])sorted;
}
