#include "plan/batches.h"

enum { STAGES_PER_LAYER = 2 * MAX_LEVELS };

void batcher_start(batcher *sorter, const plan_input *input) {
    sorter->heights = rings_make(input->heights, input->view);
    sorter->imagery = input->imagery ? rings_make(input->imagery, input->view) : (rings){0};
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
    int heights = rings_stage(&sorter->heights, near_m, far_m, sorter->current_m);
    int imagery = rings_stage(&sorter->imagery, near_m, far_m, sorter->current_m);
    int stages = heights * STAGES_PER_LAYER + imagery;
    int index = sorter->batch_count - 1;
    while (index >= 0 && sorter->stages[index] != stages) {
        index--;
    }
    if (index < 0 && sorter->batch_count < MAX_BATCHES) {
        index = sorter->batch_count++;
        sorter->stages[index] = stages;
        sorter->batches[index] = (batch){.heights = shade_of(&sorter->heights, heights),
                                         .imagery = shade_of(&sorter->imagery, imagery),
                                         .near_m = INFINITY};
    }
    sorter->current = index < 0 ? MAX_BATCHES - 1 : index;
}

void batcher_finish(const batcher *sorter, uint32_t (*sorted)[3], plan *out) {
    uint32_t next[MAX_BATCHES] = {0};
    for (int i = 0; i < sorter->batch_count; i++) {
        int place = 0;
        for (int other = 0; other < sorter->batch_count; other++) {
            if (sorter->stages[other] < sorter->stages[i]) {
                place++;
                next[i] += sorter->batches[other].triangle_count;
            }
        }
        out->batches[place] = sorter->batches[i];
        out->batches[place].first_triangle = next[i];
    }
    for (uint32_t i = 0; i < sorter->count; i++) {
        memcpy(sorted[next[sorter->found_in[i]]++], sorter->found[i], sizeof sorted[0]);
    }
    out->batch_count = sorter->batch_count;
    out->triangles = (const uint32_t(*)[3])sorted;
    out->triangle_count = sorter->count;
}
