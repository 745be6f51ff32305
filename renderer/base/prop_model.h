// What a model holds, and where a prop puts it. Drawing and collision share both.
#pragma once

#include "base/angles.h"

#include <scarp/props.h>
#include <stdatomic.h>

/// Neighbours in a list of triangles are mostly neighbours in space, so one box around each run of
/// this many vertices lets a search skip it.
enum { CLUSTER_VERTICES = 3 * 32 };

typedef struct model_bounds {
    float min_m[3], max_m[3];
} model_bounds;

struct scarp_model {
    atomic_int references; ///< Its maker has one, and so has each renderer with a copy in GL.
    atomic_bool is_destroyed;
    model_bounds bounds, *clusters;
    int vertex_count;
    scarp_vertex vertices[]; ///< Normals are unit vectors, on the anticlockwise side.
};

scarp_model *prop_model_acquire(const scarp_model *shared);
void prop_model_release(scarp_model *shared);

/// From a model's metres to the world's, counted from some point near it.
typedef struct prop_transform {
    scarp_vec3 axes[3], origin_m;
} prop_transform;

/// Returns false if a number is not finite, or is absurd.
bool prop_transform_make(prop_transform *out, const scarp_prop *prop, scarp_vec3 from_m);

static inline scarp_vec3 prop_transform_point(const prop_transform *transform,
                                              const float at_m[3]) {
    scarp_vec3 sum_m = transform->origin_m;
    for (int i = 0; i < 3; i++) {
        sum_m = vec3_step(sum_m, transform->axes[i], at_m[i]);
    }
    return sum_m;
}
