#include "world/drainage/node_block.h"

bool node_block_next(node_block *block, drainage *from, scarp_box nodes, bool with_catchments) {
    scarp_box last = block->inner;
    scarp_texel first = box_is_empty(last)         ? nodes.min
                        : last.max.x < nodes.max.x ? (scarp_texel){last.max.x, last.min.z}
                                                   : (scarp_texel){nodes.min.x, last.max.z};
    block->inner =
        box_intersect(nodes, (scarp_box){first, {first.x + BLOCK_NODES, first.z + BLOCK_NODES}});
    block->held = box_grow(block->inner, BLOCK_MARGIN);
    if (!box_is_empty(block->inner)) {
        drainage_read(from, block->held, with_catchments, block->nodes);
    }
    return !box_is_empty(block->inner);
}

/// Nodes are jittered, so that streams do not follow the grid. The jitter repeats with the land.
static scarp_vec3 node_point_m(const node_block *block, scarp_texel at) {
    uint32_t bits =
        ((uint32_t)at.x << 10) * 0x9e3779b1U ^ (uint32_t)(at.z & 0x3fffff) * 0x85ebca77U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return (scarp_vec3){((double)at.x + ((bits >> 24) - 127.5) / 450) * NODE_M,
                        node_at(block, at.x, at.z)->height_m,
                        ((double)at.z + ((bits >> 16 & 255) - 127.5) / 450) * NODE_M};
}

static scarp_texel next_node(const node_block *block, scarp_texel at) {
    int flow = node_at(block, at.x, at.z)->flow;
    return (scarp_texel){at.x + FLOW_X[flow], at.z + FLOW_Z[flow]};
}

static scarp_vec3 between(scarp_vec3 a, scarp_vec3 b, double share) {
    return (scarp_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                        a.z + (b.z - a.z) * share};
}

bool node_block_reach(const node_block *block, scarp_texel from, stream_reach *reach) {
    const drained_node *own = node_at(block, from.x, from.z);
    scarp_texel past = next_node(block, from);
    scarp_texel to = next_node(block, past);
    if (own->flow == NO_FLOW || (own->is_lake && node_at(block, past.x, past.z)->is_lake &&
                                 node_at(block, to.x, to.z)->is_lake)) {
        return false;
    }
    scarp_vec3 middle_m = node_point_m(block, past);
    *reach = (stream_reach){{between(node_point_m(block, from), middle_m, 0.5), middle_m,
                             between(middle_m, node_point_m(block, to), 0.5)},
                            own->catchment};
    return true;
}

scarp_vec3 reach_at_m(const stream_reach *reach, double share) {
    const scarp_vec3 *points_m = reach->points_m;
    scarp_vec3 at_m = between(between(points_m[0], points_m[1], share),
                              between(points_m[1], points_m[2], share), share);
    at_m.y = fmax(at_m.y, 0);
    return at_m;
}
