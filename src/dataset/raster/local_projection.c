#include "dataset/raster/local_projection.h"

#include <math.h>
#include <stddef.h>

scarp_vec2 projection_node_uv(int node) {
    int row = node / PROJECTION_SIDE;
    return (scarp_vec2){(node % PROJECTION_SIDE) / (PROJECTION_SIDE - 1.0),
                        row / (PROJECTION_SIDE - 1.0)};
}

bool projection_covers(scarp_vec2 uv) {
    return fabs(uv.x - 0.5) <= 1.5 && fabs(uv.z - 0.5) <= 1.5;
}

/// Each is the product of the distances to all other nodes, over that product at its own node.
static void lagrange_weights(double uv, double weights[PROJECTION_SIDE]) {
    static const double SCALES[PROJECTION_SIDE] = {1.0 / 40320, -1.0 / 5040, 1.0 / 1440,
                                                   -1.0 / 720,  1.0 / 576,   -1.0 / 720,
                                                   1.0 / 1440,  -1.0 / 5040, 1.0 / 40320};
    double at = uv * (PROJECTION_SIDE - 1);
    double before = 1;
    double after = 1;
    for (int i = 0; i < PROJECTION_SIDE; i++) {
        weights[i] = before * SCALES[i];
        before *= at - i;
    }
    for (int i = PROJECTION_SIDE - 1; i >= 0; i--) {
        weights[i] *= after;
        after *= at - i;
    }
}

scarp_vec2 projection_forward(const local_projection *map, scarp_vec2 uv) {
    double across[PROJECTION_SIDE];
    double down[PROJECTION_SIDE];
    lagrange_weights(uv.x, across);
    lagrange_weights(uv.z, down);
    // Summing differences from one node keeps the precision of large coordinates.
    scarp_vec2 middle = map->nodes[PROJECTION_NODES / 2];
    scarp_vec2 sum = {0};
    const scarp_vec2 *node = map->nodes;
    for (int row = 0; row < PROJECTION_SIDE; row++) {
        scarp_vec2 along = {0};
        for (int col = 0; col < PROJECTION_SIDE; col++, node++) {
            along.x += across[col] * (node->x - middle.x);
            along.z += across[col] * (node->z - middle.z);
        }
        sum = (scarp_vec2){sum.x + down[row] * along.x, sum.z + down[row] * along.z};
    }
    return (scarp_vec2){middle.x + sum.x, middle.z + sum.z};
}

static scarp_vec2 plus_scaled(scarp_vec2 start, scarp_vec2 step, double scale) {
    return (scarp_vec2){start.x + step.x * scale, start.z + step.z * scale};
}

bool projection_inverse(const local_projection *map, scarp_vec2 value, scarp_vec2 *uv) {
    const scarp_vec2 *middle = &map->nodes[PROJECTION_NODES / 2];
    const ptrdiff_t half = PROJECTION_SIDE / 2;
    // The Jacobian's columns.
    scarp_vec2 east = plus_scaled(middle[half], middle[-half], -1);
    scarp_vec2 south =
        plus_scaled(middle[half * PROJECTION_SIDE], middle[-half * PROJECTION_SIDE], -1);
    scarp_vec2 at = {0.5, 0.5};
    scarp_vec2 miss = plus_scaled(value, *middle, -1);
    for (int round = 0; round < 40; round++) {
        double scale = 1 / (east.x * south.z - east.z * south.x);
        scarp_vec2 step = {(miss.x * south.z - miss.z * south.x) * scale,
                           (east.x * miss.z - east.z * miss.x) * scale};
        at = plus_scaled(at, step, 1);
        if (!projection_covers(at)) {
            return false;
        }
        if (fabs(step.x) + fabs(step.z) < 1e-9) {
            *uv = at;
            return true;
        }
        miss = plus_scaled(value, projection_forward(map, at), -1);
        scale = -1 / (step.x * step.x + step.z * step.z);
        east = plus_scaled(east, miss, step.x * scale);
        south = plus_scaled(south, miss, step.z * scale);
    }
    return false;
}
