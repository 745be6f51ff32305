#include "mesh/shape.h"

static bool has_room(const shape *into, int vertices, int triangles) {
    return into->vertex_count + vertices <= SHAPE_VERTICES &&
           into->triangle_count + triangles <= SHAPE_TRIANGLES;
}

static void add_triangle(shape *into, int a, int b, int c) {
    uint16_t *corners = into->triangles[into->triangle_count++];
    corners[0] = (uint16_t)a;
    corners[1] = (uint16_t)b;
    corners[2] = (uint16_t)c;
}

void shape_add_polygon(shape *into, const shape_vertex *corners, int count) {
    if (!has_room(into, count, count - 2)) {
        return;
    }
    int first = into->vertex_count;
    for (int i = 0; i < count; i++) {
        into->vertices[into->vertex_count++] = corners[i];
        if (i >= 2) {
            add_triangle(into, first, first + i - 1, first + i);
        }
    }
}

static shape_vertex lathe_vertex(const lathe *turned, int index, int side) {
    const lathe_ring *own = &turned->rings[index];
    const lathe_ring *before = own - (index > 0);
    const lathe_ring *after = own + (index < turned->ring_count - 1);
    vec3 axis = {turned->to[0] - turned->from[0], turned->to[1] - turned->from[1],
                 turned->to[2] - turned->from[2]};
    float length = glm_vec3_norm(axis);
    glm_vec3_normalize(axis);
    vec3 out;
    glm_vec3_crossn(axis, (vec3){0.6F, 0.01F, 0.8F}, out);
    float around = (float)side / (float)turned->sides;
    glm_vec3_rotate(out, 2 * GLM_PIf * around, axis);

    // The seam's two vertices stray alike.
    rng_state rng =
        rng_fork((rng_state){turned->seed}, index * turned->sides + side % turned->sides);
    float stray = own->radius * turned->lumps;
    float radius = own->radius + rng_uniform(&rng, -stray, stray);
    float along = own->along * length + 0.5F * rng_uniform(&rng, -stray, stray);

    shape_vertex made = {.place = {turned->from[0], turned->from[1], turned->from[2]},
                         .shade = own->shade,
                         .part = turned->part,
                         .uv = {around, own->along}};
    glm_vec3_muladds(axis, along, made.place);
    glm_vec3_muladds(out, radius, made.place);
    glm_vec3_muladds(out, (after->along - before->along) * length, made.normal);
    glm_vec3_muladds(axis, before->radius - after->radius, made.normal);
    glm_vec3_normalize(made.normal);
    return made;
}

void shape_add_lathe(shape *into, const lathe *turned) {
    int pitch = turned->sides + 1;
    if (!has_room(into, pitch * turned->ring_count, 2 * turned->sides * turned->ring_count)) {
        return;
    }
    for (int index = 0; index < turned->ring_count; index++) {
        for (int side = 0; side < pitch; side++) {
            int own = into->vertex_count++;
            into->vertices[own] = lathe_vertex(turned, index, side);
            if (index > 0 && side > 0 && turned->rings[index - 1].radius > 0) {
                add_triangle(into, own - pitch - 1, own - pitch, own);
            }
            if (index > 0 && side > 0 && turned->rings[index].radius > 0) {
                add_triangle(into, own - pitch - 1, own, own - 1);
            }
        }
    }
}
