#include "base/prop_model.h"

#include "base/status.h"

#include <float.h>
#include <stdlib.h>

#define MOST_EXTENT_M 1e5F
#define MOST_GLOW 16.0F
#define MOST_SCALE 1e6
#define MOST_DISTANCE_M 1e8

enum { MOST_VERTICES = 3 << 22 };

static const model_bounds NO_BOUNDS = {{INFINITY, INFINITY, INFINITY},
                                       {-INFINITY, -INFINITY, -INFINITY}};

static bool is_within(const float *values, int count, float low, float high) {
    for (int i = 0; i < count; i++) {
        if (!(values[i] >= low && values[i] <= high)) {
            return false;
        }
    }
    return true;
}

static const char *fault_of(const scarp_vertex *own) {
    return !is_within(own->at_m, 3, -MOST_EXTENT_M, MOST_EXTENT_M) ? "at_m must be within 100 km"
           : !is_within(own->colour, 3, 0, 1)                      ? "colour must be from 0 to 1"
           : !is_within(&own->glow, 1, 0, MOST_GLOW)               ? "glow must be from 0 to 16"
           : !is_within(&own->occlusion, 1, 0, 1)                  ? "occlusion must be from 0 to 1"
           : !is_within(own->normal, 3, -FLT_MAX, FLT_MAX)         ? "normal must be finite"
                                                                   : NULL;
}

static scarp_vec3 widened(const float v[3]) {
    return (scarp_vec3){v[0], v[1], v[2]};
}

/// `v` at unit length, or `otherwise` if it is zero.
static scarp_vec3 unit_or(scarp_vec3 v, scarp_vec3 otherwise) {
    double length = sqrt(vec3_dot(v, v));
    return length == 0 ? otherwise : vec3_step((scarp_vec3){0}, v, 1 / length);
}

static void enclose(model_bounds *bounds, const float at_m[3]) {
    for (int i = 0; i < 3; i++) {
        bounds->min_m[i] = fminf(bounds->min_m[i], at_m[i]);
        bounds->max_m[i] = fmaxf(bounds->max_m[i], at_m[i]);
    }
}

/// Leaves out a triangle with no area.
static void add_triangle(scarp_model *into, const scarp_vertex corners[3]) {
    scarp_vec3 first_m = widened(corners[0].at_m);
    scarp_vec3 face = vec3_cross(vec3_step(widened(corners[1].at_m), first_m, -1),
                                 vec3_step(widened(corners[2].at_m), first_m, -1));
    for (int i = 0; i < 3 && vec3_dot(face, face) > 0; i++) {
        model_bounds *cluster = &into->clusters[into->vertex_count / CLUSTER_VERTICES];
        if (into->vertex_count % CLUSTER_VERTICES == 0) {
            *cluster = NO_BOUNDS;
        }
        scarp_vertex *own = &into->vertices[into->vertex_count++];
        *own = corners[i];
        enclose(cluster, own->at_m);
        enclose(&into->bounds, own->at_m);
        scarp_vec3 normal = unit_or(widened(own->normal), unit_or(face, face));
        double side = vec3_dot(normal, face) < 0 ? -1 : 1;
        own->normal[0] = (float)(side * normal.x);
        own->normal[1] = (float)(side * normal.y);
        own->normal[2] = (float)(side * normal.z);
    }
}

static bool check_vertices(const scarp_vertex *vertices, int count, scarp_error *error) {
    if (!vertices) {
        return failed(error, SCARP_BAD_ARGUMENT, "a model's vertices are NULL");
    }
    if (count < 3 || count % 3 != 0 || count > MOST_VERTICES) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "vertex_count is %d; give three for each of 1 to %d triangles", count,
                      MOST_VERTICES / 3);
    }
    for (int i = 0; i < count; i++) {
        const char *fault = fault_of(&vertices[i]);
        if (fault) {
            return failed(error, SCARP_BAD_ARGUMENT, "vertices[%d].%s", i, fault);
        }
    }
    return true;
}

scarp_model *scarp_model_create(const scarp_vertex *vertices, int vertex_count,
                                scarp_error *error) {
    if (!check_vertices(vertices, vertex_count, error)) {
        return NULL;
    }
    size_t count = (size_t)vertex_count;
    scarp_model *made = calloc(1, sizeof *made + count * sizeof *vertices +
                                      (count / CLUSTER_VERTICES + 1) * sizeof(model_bounds));
    if (!made) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for a model of %d vertices", vertex_count);
        return NULL;
    }
    atomic_init(&made->references, 1);
    made->bounds = NO_BOUNDS;
    made->clusters = (void *)(made->vertices + count);
    for (int i = 0; i < vertex_count; i += 3) {
        add_triangle(made, vertices + i);
    }
    if (made->vertex_count == 0) {
        fail(error, SCARP_BAD_ARGUMENT, "no triangle of the model has any area; check at_m");
        free(made);
        return NULL;
    }
    return made;
}

void scarp_model_destroy(scarp_model *model) {
    if (model) {
        atomic_store(&model->is_destroyed, true);
        prop_model_release(model);
    }
}

scarp_model *prop_model_acquire(const scarp_model *shared) {
    scarp_model *own = (scarp_model *)shared;
    atomic_fetch_add(&own->references, 1);
    return own;
}

void prop_model_release(scarp_model *shared) {
    if (atomic_fetch_sub(&shared->references, 1) == 1) {
        free(shared);
    }
}

bool prop_transform_make(prop_transform *out, const scarp_prop *prop, scarp_vec3 from_m) {
    scarp_vec3 up = unit_or(prop->up, (scarp_vec3){0, 1, 0});
    scarp_vec3 right = unit_or(prop->right, (scarp_vec3){1, 0, 0});
    scarp_vec3 any_back = unit_or(vec3_cross((scarp_vec3){1, 0, 0}, up), (scarp_vec3){0, 0, 1});
    scarp_vec3 back = unit_or(vec3_cross(right, up), any_back);
    const scarp_vec3 axes[] = {vec3_cross(up, back), up, back};
    frame_axes yaw = axes_of(prop->yaw_deg, 0);
    double scale = prop->scale == 0 ? 1 : prop->scale;
    out->origin_m = vec3_step(prop->at_m, from_m, -1);
    for (int i = 0; i < 3; i++) {
        scarp_vec3 turned = vec3_step((scarp_vec3){0, axes[i].y, 0}, yaw.right, axes[i].x);
        out->axes[i] = vec3_step((scarp_vec3){0}, vec3_step(turned, yaw.ahead, -axes[i].z), scale);
    }
    return scale > 0 && scale <= MOST_SCALE && vec3_dot(out->axes[0], out->axes[0]) > 0 &&
           vec3_dot(out->origin_m, out->origin_m) < MOST_DISTANCE_M * MOST_DISTANCE_M;
}
