#include "mesh/patch_selection.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 13 };

/// A node of the bisection. Its corners run counter-clockwise from above: the apex, the apex plus
/// `leg`, and the apex plus `leg` turned left.
typedef struct node {
    int32_t x, z;
    int32_t leg_x, leg_z;
} node;

void patch_selection_free(patch_selection *self) {
    free(self->patches);
    free(self->found);
}

static bool reserve(patch_selection *self, uint32_t capacity) {
    patch_selection_free(self);
    self->patches = malloc(capacity * sizeof *self->patches);
    self->found = malloc(capacity * sizeof *self->found);
    self->capacity = self->patches && self->found ? capacity : 0;
    return self->capacity > 0;
}

/// `heights` encloses the patch's surface.
static void add_patch(patch_selection *self, node leaf, float morph, const patch_split *heights) {
    if (self->count++ >= self->capacity) {
        return;
    }
    patch_lod *lod = &self->lod;
    vec3 centre_m = {0};
    patch_lod_position(lod, heights->x, heights->z, centre_m);
    float radius =
        (float)(abs(leaf.leg_x) | abs(leaf.leg_z)) * (leaf.leg_x && leaf.leg_z ? 1 : GLM_SQRT1_2f);
    int range = patch_lod_range(lod, lod_distance_m(&lod->ranges.metric, centre_m) -
                                         radius * lod->lod_per_unit);

    // The levels that shade it go by the cylinder around it.
    const lod_metric *metric = &self->sorting.selection->heights.metric;
    float below_m = heights->low_m - metric->focus_m[1];
    float above_m = heights->high_m - metric->focus_m[1];
    centre_m[1] = metric->focus_m[1] + max_of_3(below_m, -above_m, 0);
    float near_m = lod_distance_m(metric, centre_m) - radius * self->shading_per_unit;
    centre_m[1] = metric->focus_m[1] + larger(-below_m, above_m);
    float far_m = lod_distance_m(metric, centre_m) + radius * self->shading_per_unit;

    int bits = lod->cell_bits;
    self->found[self->count - 1] =
        (found_patch){{leaf.x, leaf.z, leaf.leg_x >> bits, leaf.leg_z >> bits, smaller(morph, 1)},
                      batcher_add(&self->sorting, larger(near_m, 0), far_m, range)};
}

static int test_node(const patch_selection *self, node own, const patch_split *heights,
                     int crosses) {
    float slack_m = 0.5F * (heights->high_m - heights->low_m);
    vec3 corners_m[3];
    patch_lod_position(&self->lod, own.x, own.z, corners_m[0]);
    patch_lod_position(&self->lod, own.x + own.leg_x, own.z + own.leg_z, corners_m[1]);
    patch_lod_position(&self->lod, own.x + own.leg_z, own.z - own.leg_x, corners_m[2]);
    corners_m[0][1] = corners_m[1][1] = corners_m[2][1] = heights->low_m + slack_m;
    return frustum_test(&self->limits, (const vec3 *)corners_m, slack_m, crosses);
}

/// `parent` is the split that made the node.
static void visit(patch_selection *self, node own, const patch_split *parent, int crosses) {
    patch_lod *lod = &self->lod;
    // From the apex to the middle of the hypotenuse.
    int32_t in_x = (own.leg_x + own.leg_z) >> 1;
    int32_t in_z = (own.leg_z - own.leg_x) >> 1;
    patch_split split = {own.x + in_x, own.z + in_z, 0, parent->low_m, parent->high_m};
    if (parent->morph > 1 && (abs(in_x) | abs(in_z)) >> lod->cell_bits) {
        const patch_split *found = patch_lod_split(lod, split.x, split.z);
        split.morph = found->morph;
        split.low_m = larger(found->low_m, split.low_m);
        split.high_m = smaller(found->high_m, split.high_m);
    }
    crosses = crosses ? test_node(self, own, &split, crosses) : 0;
    if (!(split.low_m <= split.high_m) || crosses == CULLED) {
        return;
    }
    if (!(split.morph > 0)) {
        add_patch(self, own, parent->morph, &split);
        return;
    }
    // The first child lies along the first leg. The one on the eye's side goes first.
    const node children[] = {{split.x, split.z, -in_x, -in_z}, {split.x, split.z, in_z, -in_x}};
    bool is_second_nearer =
        (float)(lod->eye_x - own.x) * (float)in_z - (float)(lod->eye_z - own.z) * (float)in_x > 0;
    visit(self, children[is_second_nearer], &split, crosses);
    visit(self, children[!is_second_nearer], &split, crosses);
}

static void visit_roots(patch_selection *self, const mesh_selection *selection) {
    const patch_lod *lod = &self->lod;
    scarp_box valid = lod->levels[lod->ranges.count - 1].valid;
    patch_split all = {.morph = 2, .low_m = selection->low_m, .high_m = selection->high_m};
    int32_t side = 2 * lod->root_half;
    self->count = 0;
    batcher_start(&self->sorting, selection);
    for (int32_t z = 0; z < valid.max.z - 1; z += side) {
        for (int32_t x = 0; x < valid.max.x - 1; x += side) {
            // Neighbouring squares are cut along opposite diagonals, as the source's cells are.
            if ((x ^ z) & side) {
                visit(self, (node){x, z, 0, side}, &all, CROSSES_ALL);
                visit(self, (node){x + side, z + side, 0, -side}, &all, CROSSES_ALL);
            } else {
                visit(self, (node){x + side, z, -side, 0}, &all, CROSSES_ALL);
                visit(self, (node){x, z + side, side, 0}, &all, CROSSES_ALL);
            }
        }
    }
}

bool patch_select(patch_selection *self, const mesh_input *input, const patch_errors *errors,
                  mesh_selection *out) {
    self->count = 0;
    if (!mesh_selection_start(out, input)) {
        return true;
    }
    patch_lod_start(&self->lod, input, errors, out);
    self->limits = frustum_make(input->view, out->drawn_m, 0, 1);
    self->shading_per_unit = lod_most_change_m(
        &out->heights.metric, (scarp_vec2){self->lod.unit_m[0], self->lod.unit_m[1]});
    for (visit_roots(self, out); self->count > self->capacity; visit_roots(self, out)) {
        if (!reserve(self, self->count > FIRST_CAPACITY / 2 ? 2 * self->count : FIRST_CAPACITY)) {
            return false;
        }
    }
    batchers_join((batcher *[]){&self->sorting}, 1, out);
    for (size_t i = 0; i < self->count; i++) {
        const found_patch *each = &self->found[i];
        self->patches[batcher_next_place(&self->sorting, each->batch)] = each->instance;
    }
    out->triangle_count = (int64_t)self->count << 2 * self->lod.cell_bits;
    return true;
}
