#include "dataset/raster/local_projection.h"

#include <math.h>

scarp_vec2 projection_node_uv(int node) {
    int row = node / PROJECTION_SIDE;
    return (scarp_vec2){(node % PROJECTION_SIDE) / (PROJECTION_SIDE - 1.0),
                        row / (PROJECTION_SIDE - 1.0)};
}

bool projection_covers(scarp_vec2 uv) {
    return fabs(uv.x - 0.5) <= 1.5 && fabs(uv.z - 0.5) <= 1.5;
}

static void lagrange_weights(double uv, double weights[PROJECTION_SIDE]) {
    for (int i = 0; i < PROJECTION_SIDE; i++) {
        double above = 1;
        double below = 1;
        for (int other = 0; other < PROJECTION_SIDE; other++) {
            above *= other == i ? 1 : uv * (PROJECTION_SIDE - 1) - other;
            below *= other == i ? 1 : i - other;
        }
        weights[i] = above / below;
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
    for (int node = 0; node < PROJECTION_NODES; node++) {
        double weight = across[node % PROJECTION_SIDE] * down[node / PROJECTION_SIDE];
        sum.x += weight * (map->nodes[node].x - middle.x);
        sum.z += weight * (map->nodes[node].z - middle.z);
    }
    return (scarp_vec2){middle.x + sum.x, middle.z + sum.z};
}

bool projection_inverse(const local_projection *map, scarp_vec2 value, scarp_vec2 *uv) {
    const double nudge = 1e-4;
    scarp_vec2 at = {0.5, 0.5};
    for (int round = 0; round < 30 && projection_covers(at); round++) {
        scarp_vec2 here = projection_forward(map, at);
        scarp_vec2 east = projection_forward(map, (scarp_vec2){at.x + nudge, at.z});
        scarp_vec2 south = projection_forward(map, (scarp_vec2){at.x, at.z + nudge});
        east = (scarp_vec2){east.x - here.x, east.z - here.z};
        south = (scarp_vec2){south.x - here.x, south.z - here.z};
        scarp_vec2 miss = {value.x - here.x, value.z - here.z};
        double scale = nudge / (east.x * south.z - east.z * south.x);
        scarp_vec2 step = {(miss.x * south.z - miss.z * south.x) * scale,
                           (east.x * miss.z - east.z * miss.x) * scale};
        at = (scarp_vec2){at.x + step.x, at.z + step.z};
        if (fabs(step.x) + fabs(step.z) < 1e-8) {
            *uv = at;
            return true;
        }
    }
    return false;
}
