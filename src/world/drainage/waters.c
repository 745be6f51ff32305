// The streams and lakes of world 2, as map features.
#include "world/drainage/node_block.h"

enum { REACH_VERTICES = 13 };

/// How far a stream swings to each side of its valley's middle: on a slope, and on a flat.
#define MEANDER_M 5.0
#define FLAT_MEANDER_M 19.0

/// A river's width grows with the root of its flow (Leopold and Maddock 1953).
static float width_m(float catchment) {
    return 0.5F + 0.19F * sqrtf(catchment);
}

static void visit_reach(const node_block *block, scarp_texel from, const scarp_feature_query *query,
                        scarp_feature_visitor *take, void *context) {
    stream_reach reach;
    if (node_at(block, from.x, from.z)->catchment < SPRING_CATCHMENT ||
        !node_block_reach(block, from, &reach)) {
        return;
    }
    static const float SWINGS[REACH_VERTICES] = {0,      0.18F, 0.6F,   0.95F, 1,      0.62F, 0,
                                                 -0.62F, -1,    -0.95F, -0.6F, -0.18F, 0};
    scarp_vec3 first_m = reach.points_m[0];
    scarp_vec2 chord_m = {reach.points_m[2].x - first_m.x, reach.points_m[2].z - first_m.z};
    double swing = (first_m.y == reach.points_m[2].y ? FLAT_MEANDER_M : MEANDER_M) / NODE_M;
    int flow = node_at(block, from.x, from.z)->flow; // Streams that have joined swing as one.
    swing *=
        (double)floor_mod(3 * (from.x + FLOW_X[flow]) + 5 * (from.z + FLOW_Z[flow]), 8) / 3.5 - 1;
    scarp_feature_vertex vertices[REACH_VERTICES];
    scarp_feature stream = {
        1,        {first_m.x, first_m.z}, NO_AREA,
        vertices, REACH_VERTICES,         .size_m = fminf(width_m(reach.catchment), 60)};
    for (int i = 0; i < REACH_VERTICES; i++) {
        scarp_vec3 on_m = reach_at_m(&reach, i / (REACH_VERTICES - 1.0));
        scarp_vec2 at_m = {on_m.x - swing * SWINGS[i] * chord_m.z,
                           on_m.z + swing * SWINGS[i] * chord_m.x};
        vertices[i] =
            (scarp_feature_vertex){(float)(at_m.x - first_m.x), (float)(at_m.z - first_m.z),
                                   (float)on_m.y, .starts = i == 0};
        stream.area_m = area_enclose(stream.area_m, (scarp_area){at_m, at_m});
    }
    if (areas_touch(stream.area_m, query->area_m)) {
        take(context, &stream);
    }
}

/// A lake comes as the cells that have one of its nodes for a corner. Its level makes the shore.
static void visit_cell(const node_block *block, scarp_texel cell, const scarp_feature_query *query,
                       scarp_feature_visitor *take, void *context) {
    const drained_node *wet = NULL;
    for (int i = 0; i < 4; i++) {
        const drained_node *corner = node_at(block, cell.x + i % 2, cell.z + i / 2);
        wet = corner->is_lake ? corner : wet;
    }
    scarp_vec2 spacing_m = {NODE_M, NODE_M};
    scarp_area cell_m = area_of_box((scarp_box){cell, {cell.x + 2, cell.z + 2}}, spacing_m);
    if (wet && areas_touch(cell_m, query->area_m)) {
        scarp_feature_vertex vertices[5];
        for (int i = 0; i < 5; i++) {
            vertices[i] =
                (scarp_feature_vertex){i == 1 || i == 2 ? NODE_M : 0, i == 2 || i == 3 ? NODE_M : 0,
                                       wet->height_m, i == 0, true};
        }
        take(context, &(scarp_feature){1, cell_m.min, area_of_box(wet->lake, spacing_m), vertices,
                                       .vertex_count = 5});
    }
}

static void visit(void *user, const scarp_feature_query *query, scarp_feature_visitor *take,
                  void *context) {
    bool is_stream = query->kind == SCARP_FEATURE_STREAM;
    if ((!is_stream && query->kind != SCARP_FEATURE_LAKE) ||
        query->texel_m > LAND_SPACING_M << (is_stream ? CARVED_LEVEL : FILLED_LEVEL)) {
        return;
    }
    scarp_box nodes = box_grow(box_under(query->area_m, (scarp_vec2){NODE_M, NODE_M}), is_stream);
    node_block block;
    block.inner = (scarp_box){0};
    while (node_block_next(&block, user, nodes, is_stream)) {
        for (int64_t z = block.inner.min.z; z < block.inner.max.z; z++) {
            for (int64_t x = block.inner.min.x; x < block.inner.max.x; x++) {
                (is_stream ? visit_reach : visit_cell)(&block, (scarp_texel){x, z}, query, take,
                                                       context);
            }
        }
    }
}

scarp_feature_source drainage_features(drainage *self) {
    return (scarp_feature_source){visit, .user = self};
}
