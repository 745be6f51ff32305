// A few drained nodes at a time, and the streams' courses between them.
#pragma once

#include "world/drainage/drainage.h"
#include "world/height_boxes.h"

/// A block is for so many nodes a side, and holds a margin around them.
enum { BLOCK_NODES = 12, BLOCK_MARGIN = 5, HELD_NODES = BLOCK_NODES + 2 * BLOCK_MARGIN };

/// Water shows where so many nodes drain: two thirds of a square kilometre.
#define SPRING_CATCHMENT 40.0F

typedef struct node_block {
    scarp_box inner, held;
    drained_node nodes[HELD_NODES * HELD_NODES];
} node_block;

/// Reads the next block of `nodes`, or the first if `inner` is empty. Returns false after the last.
bool node_block_next(node_block *block, drainage *from, scarp_box nodes, bool with_catchments);

static inline const drained_node *node_at(const node_block *block, int64_t x, int64_t z) {
    return &block->nodes[index_in(block->held, x, z)];
}

/// A stream's course past a node: a quadratic Bézier curve from half way to the node before, to
/// half way to the next. Heights are the water's, and never rise.
typedef struct stream_reach {
    scarp_vec3 points_m[3];
    float catchment;
} stream_reach;

/// For the water that leaves a node. False if there is none, or it stays within a lake.
bool node_block_reach(const node_block *block, scarp_texel from, stream_reach *reach);

scarp_vec3 reach_at_m(const stream_reach *reach, double share);
