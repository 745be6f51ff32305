// Models for tests.
#pragma once

#include <scarp/props.h>

/// A box between two corners, all of whose vertices are otherwise `like` one.
static inline scarp_model *box_model(scarp_vec3 low_m, scarp_vec3 high_m, scarp_vertex like) {
    const double ends_m[3][2] = {{low_m.x, high_m.x}, {low_m.y, high_m.y}, {low_m.z, high_m.z}};
    const int quad[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    scarp_vertex vertices[36];
    for (int i = 0; i < 36; i++) { // Opposite faces wind the same way, so half face inward.
        int axis = i / 12;
        vertices[i] = like;
        vertices[i].at_m[axis] = (float)ends_m[axis][i / 6 % 2];
        for (int k = 0; k < 2; k++) {
            int other = (axis + 1 + k) % 3;
            vertices[i].at_m[other] = (float)ends_m[other][quad[i % 6][k]];
        }
    }
    return scarp_model_create(vertices, 36, NULL);
}
