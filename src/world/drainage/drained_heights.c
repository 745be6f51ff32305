// Fits the land to its drainage: a valley floor along each stream, and a flat in each hollow.
#include "base/land_cover.h"
#include "world/drainage/node_block.h"

#include <string.h>

enum { NODE_TEXELS = NODE_M / LAND_SPACING_M, BLOCK_TEXELS = BLOCK_NODES * NODE_TEXELS };

/// A valley is shaped out to this far from its stream, and by no more than this height.
#define VALLEY_M 110.0F
#define MOST_CARVED_M 90.0F

/// Valleys begin where so many nodes drain, and are whole at twice that.
#define LEAST_CATCHMENT 3.0F

/// Dry ground lies this far over the water beside it.
#define BANK_M 0.6F

typedef struct valley_sums {
    scarp_box box;
    float texel_m;
    float nearness[BLOCK_TEXELS * BLOCK_TEXELS]; ///< From 0 to 1, on the floor.
    float votes[BLOCK_TEXELS * BLOCK_TEXELS], levels_m[BLOCK_TEXELS * BLOCK_TEXELS];
} valley_sums;

/// Adds a straight part of a stream. Texels take the level of the nearest parts, whose fall
/// goes on past their ends, or it would make steps.
static void add_part(valley_sums *sums, scarp_vec3 from_m, scarp_vec3 to_m, float catchment) {
    double texel_m = sums->texel_m;
    scarp_area around_m = {{fmin(from_m.x, to_m.x) - VALLEY_M, fmin(from_m.z, to_m.z) - VALLEY_M},
                           {fmax(from_m.x, to_m.x) + VALLEY_M, fmax(from_m.z, to_m.z) + VALLEY_M}};
    scarp_box box = box_intersect(box_under(around_m, (scarp_vec2){texel_m, texel_m}), sums->box);
    float east_m = (float)(to_m.x - from_m.x);
    float south_m = (float)(to_m.z - from_m.z);
    float per_m2 = 1 / (east_m * east_m + south_m * south_m + 1e-3F);
    float floor_m = fminf(6 + 0.5F * sqrtf(catchment), 45);
    float level_m = (float)from_m.y;
    float fall_m = (float)(to_m.y - from_m.y);
    // A steep gully drains as it is.
    float steepness = fminf(fmaxf(-4 * fall_m * sqrtf(per_m2) - 1.4F, 0), 1);
    float strength = fminf(catchment / LEAST_CATCHMENT - 1, 1) *
                     (catchment < SPRING_CATCHMENT ? 1 - steepness : 1);
    scarp_texel anchor = {texel_floor(from_m.x / texel_m), texel_floor(from_m.z / texel_m)};
    float anchor_m = (float)((double)anchor.x * texel_m - from_m.x);
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        float off_z = (float)((double)z * texel_m - from_m.z);
        ptrdiff_t first = index_in(sums->box, box.min.x, z);
        int skipped = (int)(box.min.x - anchor.x);
        int count = (int)box_width(box);
#pragma omp simd
        for (int i = 0; i < count; i++) {
            float off_x = anchor_m + (float)(skipped + i) * sums->texel_m;
            float along = (off_x * east_m + off_z * south_m) * per_m2;
            float share = along < 0 ? 0 : along > 1 ? 1 : along;
            float across_x = off_x - share * east_m;
            float across_z = off_z - share * south_m;
            float apart_m2 = across_x * across_x + across_z * across_z;
            float near = (VALLEY_M - sqrtf(apart_m2)) / (VALLEY_M - floor_m);
            near = strength * (near < 0 ? 0 : near > 1 ? 1 : near);
            float vote = near / (apart_m2 + 100);
            vote = vote * vote * 1e4F;
            sums->nearness[first + i] =
                near > sums->nearness[first + i] ? near : sums->nearness[first + i];
            sums->votes[first + i] += vote;
            sums->levels_m[first + i] +=
                vote * (level_m + (share + 0.8F * (along - share)) * fall_m);
        }
    }
}

/// Higher ground is eased down to the floor. Lower ground beside it is filled, or it would hold
/// pools.
static void carve_valleys(const node_block *block, int level, scarp_box part, scarp_box box,
                          float *heights_m) {
    valley_sums sums;
    sums.box = part;
    sums.texel_m = (float)(LAND_SPACING_M << level);
    size_t bytes = (size_t)box_area(part) * sizeof(float);
    memset(sums.nearness, 0, bytes);
    memset(sums.votes, 0, bytes);
    memset(sums.levels_m, 0, bytes);
    scarp_box sources = box_grow(block->held, -2);
    for (int64_t i = 0; i < box_area(sources); i++) {
        scarp_texel from = {sources.min.x + i % box_width(sources),
                            sources.min.z + i / box_width(sources)};
        stream_reach reach;
        if (node_at(block, from.x, from.z)->catchment > LEAST_CATCHMENT &&
            node_block_reach(block, from, &reach)) {
            scarp_vec3 middle_m = reach_at_m(&reach, 0.5);
            add_part(&sums, reach_at_m(&reach, 0), middle_m, reach.catchment);
            add_part(&sums, middle_m, reach_at_m(&reach, 1), reach.catchment);
        }
    }
    for (int64_t z = part.min.z; z < part.max.z; z++) {
        float *row_m = heights_m + index_in(box, part.min.x, z);
        ptrdiff_t first = index_in(part, part.min.x, z);
#pragma omp simd
        for (int64_t i = 0; i < box_width(part); i++) {
            float near = sums.nearness[first + i];
            float rise_m =
                sums.levels_m[first + i] / (sums.votes[first + i] + 1e-30F) + BANK_M - row_m[i];
            rise_m = rise_m < -MOST_CARVED_M  ? -MOST_CARVED_M
                     : rise_m > MOST_CARVED_M ? MOST_CARVED_M
                                              : rise_m;
            float filled = 3 * near < 1 ? 3 * near : 1;
            float share = rise_m > 0 ? filled : near;
            row_m[i] += row_m[i] < -2 ? 0 : rise_m * share * share * (3 - 2 * share);
        }
    }
}

/// The least that the ground may be at a node. Around a hollow that is a rim, which holds its
/// water.
static float floor_at_m(const node_block *block, int64_t x, int64_t z) {
    const drained_node *own = node_at(block, x, z);
    if (own->is_filled) {
        return own->height_m + (own->is_lake ? (float)-LAKE_DEPTH_M : BANK_M);
    }
    float rim_m = own->height_m - 4 * MOST_CARVED_M;
    for (int flow = 0; flow < 8; flow++) {
        const drained_node *next = node_at(block, x + FLOW_X[flow], z + FLOW_Z[flow]);
        rim_m =
            next->is_filled ? fmaxf(rim_m, fminf(next->height_m, own->height_m) + BANK_M) : rim_m;
    }
    return rim_m;
}

static void fill_floors(const node_block *block, int level, scarp_box part, scarp_box box,
                        float *heights_m) {
    int64_t side = NODE_TEXELS >> level;
    scarp_box corners = {block->inner.min, {block->inner.max.x + 1, block->inner.max.z + 1}};
    float floors_m[HELD_NODES * HELD_NODES];
    for (int64_t z = corners.min.z; z < corners.max.z; z++) {
        for (int64_t x = corners.min.x; x < corners.max.x; x++) {
            floors_m[index_in(corners, x, z)] = floor_at_m(block, x, z);
        }
    }
    float per_side = 1.0F / (float)side;
    for (int64_t z = part.min.z; z < part.max.z; z++) {
        float south_share = (float)(z & (side - 1)) * per_side;
        const float *north_m = floors_m + index_in(corners, corners.min.x, floor_div(z, side));
        const float *south_m = north_m + box_width(corners);
        float *row_m = heights_m + index_in(box, part.min.x, z);
        for (int64_t x = part.min.x; x < part.max.x; x++, row_m++) {
            int64_t cell = (x >> (FILLED_LEVEL - level)) - corners.min.x;
            float west_m = north_m[cell] + (south_m[cell] - north_m[cell]) * south_share;
            float east_m =
                north_m[cell + 1] + (south_m[cell + 1] - north_m[cell + 1]) * south_share;
            float floor_m = west_m + (east_m - west_m) * (float)(x & (side - 1)) * per_side;
            *row_m = floor_m > *row_m ? floor_m : *row_m;
        }
    }
}

static scarp_box nodes_under(int level, scarp_box box) {
    int64_t side = NODE_TEXELS >> level;
    return (scarp_box){{floor_div(box.min.x, side), floor_div(box.min.z, side)},
                       {ceil_div(box.max.x, side), ceil_div(box.max.z, side)}};
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    drainage *self = user;
    self->undrained.fill(self->undrained.user, level, box, texels);
    node_block block;
    block.inner = (scarp_box){0};
    while (level <= FILLED_LEVEL &&
           node_block_next(&block, self, nodes_under(level, box), level <= CARVED_LEVEL)) {
        int64_t side = NODE_TEXELS >> level;
        scarp_box part =
            box_intersect(box, (scarp_box){{block.inner.min.x * side, block.inner.min.z * side},
                                           {block.inner.max.x * side, block.inner.max.z * side}});
        if (level <= CARVED_LEVEL) {
            carve_valleys(&block, level, part, box, texels);
        }
        fill_floors(&block, level, part, box, texels);
    }
}

/// A small box asks its nodes how high it may be filled.
static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    drainage *self = user;
    self->undrained.range(self->undrained.user, level, box, found);
    scarp_box nodes = level <= FILLED_LEVEL ? nodes_under(level, box) : (scarp_box){0};
    bool is_small =
        !box_is_empty(nodes) && max_i64(box_width(nodes), box_height(nodes)) <= BLOCK_NODES;
    node_block block;
    block.inner = (scarp_box){0};
    found->max_m += MOST_CARVED_M + (is_small ? 0 : (float)DEEPEST_FILL_M);
    for (int64_t i = 0; is_small && (i > 0 || node_block_next(&block, self, nodes, false)) &&
                        i < box_area(block.held);
         i++) {
        found->max_m = fmaxf(found->max_m, block.nodes[i].height_m + BANK_M);
    }
    found->min_m -= MOST_CARVED_M;
    found->error_m +=
        level == 0 ? 0 : 2 * MOST_CARVED_M + (level > FILLED_LEVEL ? (float)DEEPEST_FILL_M : 0);
    return true;
}

scarp_source drainage_source(drainage *self) {
    return (scarp_source){fill, self, self->undrained.spacing_m, .range = range};
}
