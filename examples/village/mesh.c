#include "mesh.h"

double mesh_random(mesh *into) {
    into->random = into->random * 1664525 + 1013904223;
    return ldexp(into->random, -31) - 1;
}

material mesh_weathered(mesh *into, material surface) {
    float tone = (float)(1 + 0.3 * mesh_random(into));
    return (material){surface.red * tone, surface.green * tone, surface.blue * tone, surface.glow};
}

void mesh_quad(mesh *into, material surface, const scarp_vec3 corners[4]) {
    static const int ORDER[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6 && into->count < MOST_VERTICES; i++) {
        scarp_vec3 at = corners[ORDER[i]];
        into->vertices[into->count++] = (scarp_vertex){{(float)at.x, (float)at.y, (float)at.z},
                                                       {surface.red, surface.green, surface.blue},
                                                       .glow = surface.glow};
    }
}

// The faces that an edge sweeps from `from` to `to`, and those that join it to the axis.
static void add_side(mesh *into, material surface, scarp_vec3 from, scarp_vec3 to, scarp_vec3 a,
                     scarp_vec3 b) {
    scarp_vec3 side[] = {moved(from, a, 1), moved(from, b, 1), moved(to, b, 1), moved(to, a, 1)};
    mesh_quad(into, surface, side);
    mesh_quad(into, surface, (scarp_vec3[]){from, side[0], side[1], from});
    mesh_quad(into, surface, (scarp_vec3[]){to, side[2], side[3], to});
}

void mesh_box(mesh *into, material surface, scarp_vec3 centre, scarp_vec3 half_size) {
    double x = half_size.x;
    double z = half_size.z;
    const scarp_vec3 corners[] = {{-x, 0, -z}, {x, 0, -z}, {x, 0, z}, {-x, 0, z}};
    scarp_vec3 up = {0, half_size.y, 0};
    for (int i = 0; i < 4; i++) {
        add_side(into, surface, moved(centre, up, -1), moved(centre, up, 1), corners[i],
                 corners[(i + 1) % 4]);
    }
}

static scarp_vec3 cross_of_length(scarp_vec3 a, scarp_vec3 b, double length) {
    scarp_vec3 c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return moved(vec(0, 0, 0), c, length / hypot(hypot(c.x, c.y), c.z));
}

void mesh_log(mesh *into, material surface, scarp_vec3 from, scarp_vec3 to, double radius,
              int sides) {
    scarp_vec3 axis = moved(to, from, -1);
    scarp_vec3 u = cross_of_length(axis, vec(0.01, 1, 0.02), radius);
    scarp_vec3 v = cross_of_length(axis, u, radius);
    scarp_vec3 last = u;
    for (int i = 1; i <= sides; i++) {
        double angle = 2 * PI * i / sides;
        scarp_vec3 next = moved(moved(vec(0, 0, 0), u, cos(angle)), v, sin(angle));
        add_side(into, surface, from, to, last, next);
        last = next;
    }
}
