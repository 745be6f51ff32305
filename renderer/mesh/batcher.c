#include "mesh/batcher.h"

#include <string.h>

enum { STAGES_PER_LAYER = 2 * MAX_LEVELS };

void batcher_start(batcher *self, const mesh_selection *selection) {
    self->selection = selection;
    self->batch_count = 0;
    self->current_m[0] = INFINITY;
    self->current_m[1] = 0;
}

static lod_stage stage_of(const lod_ranges *all, int stage) {
    return all->count > 0 ? (lod_stage){all->ranges[stage / 2], stage % 2}
                          : (lod_stage){.range.index = -1};
}

void batcher_switch(batcher *self, float near_m, float far_m, int variant) {
    const mesh_selection *selection = self->selection;
    self->current_m[0] = 0;
    self->current_m[1] = INFINITY;
    int heights = lod_stage_of(&selection->heights, near_m, far_m, self->current_m);
    int imagery = lod_stage_of(&selection->imagery, near_m, far_m, self->current_m);
    int key = (heights * STAGES_PER_LAYER + imagery) * MAX_LEVELS + variant;
    int index = self->batch_count - 1;
    while (index >= 0 && self->keys[index] != key) {
        index--;
    }
    if (index < 0 && self->batch_count < MAX_BATCHES) {
        index = self->batch_count++;
        self->keys[index] = key;
        self->batches[index] = (batch){.heights = stage_of(&selection->heights, heights),
                                       .imagery = stage_of(&selection->imagery, imagery),
                                       .near_m = INFINITY,
                                       .variant = variant};
    }
    self->current = (batch_id)(index < 0 ? MAX_BATCHES - 1 : index);
}

/// Where a key is, or belongs, among the selection's batches, which are in the order of `keys`.
static int place_of(const mesh_selection *out, const int *keys, int key) {
    int place = 0;
    while (place < out->batch_count && place < MAX_BATCHES - 1 && keys[place] < key) {
        place++;
    }
    return place;
}

static void merge(mesh_selection *out, int keys[MAX_BATCHES], const batch *part, int key) {
    int place = place_of(out, keys, key);
    batch *same = &out->batches[place];
    if (out->batch_count < MAX_BATCHES && (place == out->batch_count || keys[place] != key)) {
        size_t later = (size_t)(out->batch_count++ - place);
        memmove(same + 1, same, later * sizeof *same);
        memmove(&keys[place + 1], &keys[place], later * sizeof *keys);
        *same = *part;
        keys[place] = key;
        return;
    }
    same->count += part->count;
    same->near_m = fminf(same->near_m, part->near_m);
    same->far_m = fmaxf(same->far_m, part->far_m);
}

/// Turns a batch's LOD distances into distances from the eye that enclose them.
static void measure_from_eye(batch *part, const mesh_selection *selection) {
    const lod_metric *metric = &selection->heights.metric;
    const curvature *curve = &selection->curve;
    float lead = hypotf(metric->lead[0], metric->lead[1]);
    float slid_m = hypotf(hypotf(metric->focus_m[0], metric->focus_m[2]),
                          metric->focus_m[1] * metric->scale[1] / metric->scale[0]);
    part->near_m = fmaxf(part->near_m * (1 - lead) - slid_m, 0) * curve->least_scale;
    float far_m = part->far_m * (1 + lead) + slid_m;
    float ground_m =
        far_m * curve->most_scale * (1 + curve->skew_per_m * fminf(far_m, curve->terms.limit_m));
    float drop_m = curve->terms.drop_per_m * ground_m * ground_m;
    part->far_m = ground_m + drop_m * metric->scale[1] / metric->scale[0];
}

uint32_t batchers_join(batcher *const *each, int count, mesh_selection *out) {
    int keys[MAX_BATCHES] = {0};
    for (int i = 0; i < count; i++) {
        for (int own = 0; own < each[i]->batch_count; own++) {
            merge(out, keys, &each[i]->batches[own], each[i]->keys[own]);
        }
    }
    uint32_t next[MAX_BATCHES] = {0};
    uint32_t total = 0;
    for (int place = 0; place < out->batch_count; place++) {
        next[place] = out->batches[place].first = total;
        total += out->batches[place].count;
        measure_from_eye(&out->batches[place], out);
    }
    for (int i = 0; i < count; i++) {
        for (int own = 0; own < each[i]->batch_count; own++) {
            uint32_t *place = &next[place_of(out, keys, each[i]->keys[own])];
            each[i]->batches[own].first = *place;
            *place += each[i]->batches[own].count;
        }
    }
    return total;
}
