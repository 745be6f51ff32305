#include "models.h"

#include "vehicle.h"

#include <string.h>

static const material TIMBER = {0.19F, 0.095F, 0.04F, 0};
static const material PLANK = {0.26F, 0.19F, 0.12F, 0};
static const material SHINGLE = {0.13F, 0.085F, 0.06F, 0};
static const material ROCK = {0.17F, 0.16F, 0.15F, 0};
static const material EARTH = {0.12F, 0.075F, 0.04F, 0};
static const material WHITE = {0.55F, 0.52F, 0.45F, 0};
static const material GREEN = {0.02F, 0.09F, 0.06F, 0};
static const material RED = {0.36F, 0.025F, 0.015F, 0};
static const material BLACK = {0.015F, 0.017F, 0.02F, 0};
static const material LAMP = {1, 0.45F, 0.1F, 4};
static const material TAIL_LAMP = {1, 0.04F, 0.01F, 8};

// The hut's half width and half length, the height of its eaves, and its roof's rise over run.
#define HUT_X 2.3
#define HUT_Z 3.1
#define EAVES 2.7
#define PITCH 0.8

static void add_walls(mesh *into) {
    mesh_box(into, ROCK, vec(0, -0.1, 0), vec(HUT_X + 0.2, 0.45, HUT_Z + 0.2));
    for (int course = 0; course < 15; course++) {
        double y = 0.45 + 0.27 * course;
        double x = fmin(HUT_X + 0.4, HUT_X - (y + 0.2 - EAVES) / PITCH);
        for (int side = -1; side <= 1; side += 2) {
            mesh_log(into, mesh_weathered(into, TIMBER), vec(-x, y, side * HUT_Z),
                     vec(x, y, side * HUT_Z), 0.17, 6);
            if (y + 0.2 < EAVES) {
                mesh_log(into, mesh_weathered(into, TIMBER),
                         vec(side * HUT_X, y + 0.13, -HUT_Z - 0.4),
                         vec(side * HUT_X, y + 0.13, HUT_Z + 0.4), 0.17, 6);
            }
        }
    }
}

// Each shingle's lower edge lies on the row below it.
static void add_roof(mesh *into) {
    enum { ROWS = 9, COLUMNS = 16 };
    const double ridge = EAVES + PITCH * HUT_X + 0.15;
    const double end = HUT_Z + 0.75;
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            int row = i / COLUMNS;
            double x[] = {0.33 * row, 0.33 * row + 0.42 + 0.04 * mesh_random(into)};
            double y[] = {ridge - PITCH * x[0], ridge - PITCH * x[1] + 0.07};
            double z = end * (2.0 * (i % COLUMNS) / COLUMNS - 1);
            double next_z = z + 2 * end / COLUMNS;
            mesh_quad(into, mesh_weathered(into, SHINGLE),
                      (scarp_vec3[]){{side * x[0], y[0], z},
                                     {side * x[1], y[1], z},
                                     {side * x[1], y[1], next_z},
                                     {side * x[0], y[0], next_z}});
        }
        for (int gable = -1; gable <= 1; gable += 2) {
            mesh_log(into, PLANK, vec(0, ridge, gable * end),
                     vec(side * 3.1, ridge - PITCH * 3.1, gable * end), 0.1, 4);
        }
    }
    mesh_log(into, SHINGLE, vec(0, ridge, -end), vec(0, ridge, end), 0.12, 6);
    mesh_box(into, ROCK, vec(0.9, ridge - 0.1, -1.4), vec(0.3, 0.8, 0.3));
}

// `along` is a unit step along its wall, in x or in z.
static void add_window(mesh *into, scarp_vec3 at, scarp_vec3 along) {
    scarp_vec3 depth = {0.2 * along.z, 0, 0.2 * along.x};
    mesh_box(into, WHITE, at, moved(moved(vec(0, 0.46, 0), depth, 1), along, 0.46));
    for (int side = -1; side <= 1; side += 2) {
        for (int up = -1; up <= 1; up += 2) {
            scarp_vec3 pane = moved(moved(at, along, 0.2 * side), vec(0, 0.2, 0), up);
            mesh_box(into, LAMP, pane, moved(moved(vec(0, 0.16, 0), depth, 1.05), along, 0.16));
        }
        mesh_box(into, GREEN, moved(at, along, 0.68 * side),
                 moved(moved(vec(0, 0.46, 0), depth, 1.1), along, 0.2));
    }
}

static void add_hut(mesh *into) {
    add_walls(into);
    add_roof(into);
    mesh_box(into, WHITE, vec(-0.95, 1.35, HUT_Z), vec(0.56, 1.02, 0.2));
    mesh_box(into, GREEN, vec(-0.95, 1.3, HUT_Z), vec(0.46, 0.97, 0.22));
    mesh_box(into, ROCK, vec(-0.95, 0, HUT_Z + 0.5), vec(0.7, 0.2, 0.4));
    add_window(into, vec(0.95, 1.65, HUT_Z), vec(1, 0, 0));
    add_window(into, vec(-HUT_X, 1.5, 0.6), vec(0, 0, 1));
    add_window(into, vec(HUT_X, 1.5, 0.6), vec(0, 0, 1));
}

static void add_jetty(mesh *into) {
    for (int i = 0; i < 48; i++) {
        mesh_box(into, mesh_weathered(into, PLANK), vec(0, 0, -0.36 * i), vec(0.95, 0.04, 0.165));
        for (int side = -1; side <= 1 && i % 8 == 7; side += 2) {
            mesh_log(into, TIMBER, vec(side, -4, -0.36 * i), vec(side, 0.6, -0.36 * i), 0.1, 6);
        }
    }
}

// A sleeve of arches: along the outside to the mouth, and back along the inside to the end.
static void add_cave(mesh *into) {
    enum { SIDES = 12, OUTSIDE = 7, RINGS = OUTSIDE + 16 };
    scarp_vec3 last[SIDES + 1];
    for (int ring = 0; ring < RINGS; ring++) {
        bool is_inside = ring >= OUTSIDE;
        double z = is_inside ? -CAVE_LENGTH_M * (ring - OUTSIDE) / (RINGS - 1 - OUTSIDE)
                             : 1.5 * ring - 9.5;
        double size = ring == RINGS - 1 ? 0 : is_inside ? 2.2 : 4.2 - 0.16 * z;
        scarp_vec3 arch[SIDES + 1];
        for (int i = 0; i <= SIDES; i++) {
            double angle = PI * i / SIDES;
            double radius = size * (1 + 0.09 * mesh_random(into));
            arch[i] = vec(radius * cos(angle), (is_inside ? 1.6 : 1.2) * radius * sin(angle) - 0.3,
                          z + 0.4 * mesh_random(into));
        }
        for (int i = 0; i < SIDES && ring > 0; i++) {
            mesh_quad(into, mesh_weathered(into, ROCK),
                      (scarp_vec3[]){last[i], last[i + 1], arch[i + 1], arch[i]});
        }
        memcpy(last, arch, sizeof last);
    }
    for (int i = 0; i < CAVE_LENGTH_M + 2; i++) {
        mesh_box(into, EARTH, vec(0, -0.26, 0.6 - i), vec(2.8, 0.3, 0.5));
    }
    for (scarp_vertex *own = into->vertices; own < into->vertices + into->count; own++) {
        const float *at = own->at_m;
        bool is_inside = hypotf(at[0], at[1] / 1.6F) < 2.9F && at[1] < 4;
        own->occlusion = is_inside ? 1 - expf(fminf(at[2], 0) / 2) : 0;
    }
}

static void add_truck(mesh *into) {
    mesh_box(into, RED, vec(0, 0, 0), CHASSIS_M);
    mesh_box(into, RED, vec(0, 0.33, -1.3), vec(0.68, 0.12, 0.52));
    mesh_box(into, RED, vec(0, 0.62, -0.25), vec(0.78, 0.42, 0.55));
    mesh_box(into, BLACK, vec(0, 0.76, -0.25), vec(0.79, 0.19, 0.42));
    mesh_box(into, BLACK, vec(0, 0.76, -0.25), vec(0.64, 0.19, 0.56));
    mesh_box(into, WHITE, vec(0, 1.07, -0.27), vec(0.81, 0.04, 0.6));
    mesh_box(into, WHITE, vec(0, -0.22, 0), vec(0.8, 0.06, CHASSIS_M.z + 0.07));
    for (int side = -1; side <= 1; side += 2) {
        mesh_box(into, PLANK, vec(0.81 * side, 0.42, 1.08), vec(0.03, 0.14, 0.75));
        mesh_box(into, LAMP, vec(0.62 * side, 0.1, -CHASSIS_M.z), vec(0.11, 0.09, 0.03));
        mesh_box(into, TAIL_LAMP, vec(0.68 * side, 0.08, CHASSIS_M.z), vec(0.08, 0.06, 0.03));
    }
    for (int i = 0; i < 7; i++) {
        double x = 0.19 * (i - 3);
        double y = i % 2 ? 0.72 : 0.43;
        mesh_log(into, mesh_weathered(into, PLANK), vec(x, y, 0.35),
                 vec(x, y, 1.95 + 0.1 * mesh_random(into)), 0.18, 8);
    }
}

static void add_wheel(mesh *into) {
    mesh_log(into, BLACK, vec(-0.16, 0, 0), vec(0.16, 0, 0), WHEEL_RADIUS_M, 14);
    mesh_log(into, WHITE, vec(-0.17, 0, 0), vec(0.17, 0, 0), 0.2, 6);
}

// A fire's own handle would be lit by the sky, also in the cave.
static void add_torch(mesh *into) {
    mesh_log(into, SHINGLE, vec(0, -0.6, 0.08), vec(0, -0.07, 0.01), 0.017, 8);
    mesh_log(into, BLACK, vec(0, -0.09, 0.01), vec(0, -0.01, 0), 0.036, 8);
    for (int i = 0; i < into->count; i++) {
        into->vertices[i].occlusion = 0.9F;
    }
}

scarp_model *model_build(model which, scarp_error *error) {
    static void (*const ADD[MODELS])(mesh *) = {add_hut,   add_jetty, add_cave,
                                                add_truck, add_wheel, add_torch};
    static mesh scratch;
    scratch.count = 0;
    ADD[which](&scratch);
    return scarp_model_create(scratch.vertices, scratch.count, error);
}
