#include "dataset/raster/local_projection.h"

#include <math.h>

scarp_vec2 chart_node_share(int node) {
    int row = node / CHART_SIDE;
    return (scarp_vec2){(node % CHART_SIDE) / (CHART_SIDE - 1.0), row / (CHART_SIDE - 1.0)};
}

bool chart_reaches(scarp_vec2 share) {
    return fabs(share.x - 0.5) <= 1.5 && fabs(share.z - 0.5) <= 1.5;
}

static void lagrange_weights(double share, double weights[CHART_SIDE]) {
    for (int i = 0; i < CHART_SIDE; i++) {
        double above = 1;
        double below = 1;
        for (int other = 0; other < CHART_SIDE; other++) {
            above *= other == i ? 1 : share * (CHART_SIDE - 1) - other;
            below *= other == i ? 1 : i - other;
        }
        weights[i] = above / below;
    }
}

scarp_vec2 chart_at(const chart *map, scarp_vec2 share) {
    double across[CHART_SIDE];
    double down[CHART_SIDE];
    lagrange_weights(share.x, across);
    lagrange_weights(share.z, down);
    // Summing differences from one node keeps the precision of large coordinates.
    scarp_vec2 middle = map->nodes[CHART_NODES / 2];
    scarp_vec2 sum = {0};
    for (int node = 0; node < CHART_NODES; node++) {
        double weight = across[node % CHART_SIDE] * down[node / CHART_SIDE];
        sum.x += weight * (map->nodes[node].x - middle.x);
        sum.z += weight * (map->nodes[node].z - middle.z);
    }
    return (scarp_vec2){middle.x + sum.x, middle.z + sum.z};
}

bool chart_find(const chart *map, scarp_vec2 value, scarp_vec2 *share) {
    const double nudge = 1e-4;
    scarp_vec2 at = {0.5, 0.5};
    for (int round = 0; round < 30 && chart_reaches(at); round++) {
        scarp_vec2 here = chart_at(map, at);
        scarp_vec2 east = chart_at(map, (scarp_vec2){at.x + nudge, at.z});
        scarp_vec2 south = chart_at(map, (scarp_vec2){at.x, at.z + nudge});
        east = (scarp_vec2){east.x - here.x, east.z - here.z};
        south = (scarp_vec2){south.x - here.x, south.z - here.z};
        scarp_vec2 miss = {value.x - here.x, value.z - here.z};
        double scale = nudge / (east.x * south.z - east.z * south.x);
        scarp_vec2 step = {(miss.x * south.z - miss.z * south.x) * scale,
                           (east.x * miss.z - east.z * miss.x) * scale};
        at = (scarp_vec2){at.x + step.x, at.z + step.z};
        if (fabs(step.x) + fabs(step.z) < 1e-8) {
            *share = at;
            return true;
        }
    }
    return false;
}
