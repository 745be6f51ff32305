#include "motion/prop_contact.h"

#include "base/angles.h"
#include "base/prop_model.h"

/// Half the side of the square that the feet stand on, so that they bridge the gaps between planks.
static const double SOLE_M = 0.15;
static const double SKIN_M = 1e-3;

/// A triangle, counted from the feet. Each of up to four cuts may add a corner.
typedef struct cut_triangle {
    scarp_vec3 corners_m[7];
    int count;
} cut_triangle;

typedef struct triangle_search {
    scarp_vec3 feet_m;
    double reach_m; ///< Half the side of an endless square column around the feet.
    void (*visit)(void *state, cut_triangle found);
    void *state;
} triangle_search;

static bool is_in_reach(const triangle_search *search, const prop_transform *transform,
                        const model_bounds *bounds) {
    scarp_vec2 low_m = {transform->origin_m.x, transform->origin_m.z};
    scarp_vec2 high_m = low_m;
    for (int i = 0; i < 3; i++) {
        scarp_vec3 axis = transform->axes[i];
        low_m.x += axis.x * (axis.x > 0 ? bounds->min_m : bounds->max_m)[i];
        low_m.z += axis.z * (axis.z > 0 ? bounds->min_m : bounds->max_m)[i];
        high_m.x += axis.x * (axis.x > 0 ? bounds->max_m : bounds->min_m)[i];
        high_m.z += axis.z * (axis.z > 0 ? bounds->max_m : bounds->min_m)[i];
    }
    return low_m.x <= search->reach_m && low_m.z <= search->reach_m &&
           high_m.x >= -search->reach_m && high_m.z >= -search->reach_m;
}

static void search_cluster(const triangle_search *search, const prop_transform *transform,
                           const scarp_vertex *first, const scarp_vertex *end) {
    for (; first < end; first += 3) {
        cut_triangle found = {.count = 3};
        unsigned outside = 15;
        for (int i = 0; i < 3; i++) {
            scarp_vec3 at_m = found.corners_m[i] = prop_transform_point(transform, first[i].at_m);
            outside &= (at_m.x > search->reach_m ? 1U : 0) | (at_m.x < -search->reach_m ? 2U : 0) |
                       (at_m.z > search->reach_m ? 4U : 0) | (at_m.z < -search->reach_m ? 8U : 0);
        }
        if (!outside) {
            search->visit(search->state, found);
        }
    }
}

static void search_props(const scarp_player *player, triangle_search search) {
    for (int i = 0; player->props && i < player->prop_count; i++) {
        const scarp_model *shape = player->props[i].model;
        prop_transform transform;
        if (!shape || !prop_transform_make(&transform, &player->props[i], search.feet_m) ||
            !is_in_reach(&search, &transform, &shape->bounds)) {
            continue;
        }
        for (int first = 0; first < shape->vertex_count; first += CLUSTER_VERTICES) {
            int end = first + CLUSTER_VERTICES;
            if (is_in_reach(&search, &transform, &shape->clusters[first / CLUSTER_VERTICES])) {
                search_cluster(&search, &transform, shape->vertices + first,
                               shape->vertices +
                                   (end < shape->vertex_count ? end : shape->vertex_count));
            }
        }
    }
}

/// Keeps the part that lies at most `limit_m` along `outward` (Sutherland and Hodgman, 1974).
static cut_triangle cut(cut_triangle whole, scarp_vec3 outward, double limit_m) {
    cut_triangle part = {0};
    for (int i = 0; i < whole.count; i++) {
        scarp_vec3 from_m = whole.corners_m[i];
        scarp_vec3 to_m = whole.corners_m[(i + 1) % whole.count];
        double from_past_m = vec3_dot(from_m, outward) - limit_m;
        double to_past_m = vec3_dot(to_m, outward) - limit_m;
        if (from_past_m <= 0 && part.count <= whole.count) {
            part.corners_m[part.count++] = from_m;
        }
        if ((from_past_m <= 0) != (to_past_m <= 0) && part.count <= whole.count) {
            part.corners_m[part.count++] = vec3_step(from_m, vec3_step(to_m, from_m, -1),
                                                     from_past_m / (from_past_m - to_past_m));
        }
    }
    return part;
}

/// Of a whole triangle. An upright one counts as very steep.
static scarp_vec2 gradient_of(const cut_triangle *whole) {
    const scarp_vec3 *at_m = whole->corners_m;
    scarp_vec3 normal =
        vec3_cross(vec3_step(at_m[1], at_m[0], -1), vec3_step(at_m[2], at_m[0], -1));
    double up = copysign(fmax(fabs(normal.y), 0.01 * hypot(normal.x, normal.z)), normal.y);
    return up == 0 ? (scarp_vec2){0} : (scarp_vec2){-normal.x / up, -normal.z / up};
}

static double top_m(const cut_triangle *part, double sign) {
    double most_m = -INFINITY;
    for (int i = 0; i < part->count; i++) {
        most_m = fmax(most_m, sign * part->corners_m[i].y);
    }
    return most_m;
}

typedef struct footing_search {
    prop_footing found; ///< From the feet.
    double step_m, best_m;
} footing_search;

static void try_footing(void *state, cut_triangle whole) {
    footing_search *self = state;
    cut_triangle part = whole;
    for (int side = -1; side <= 1; side += 2) {
        part = cut(cut(part, (scarp_vec3){side, 0, 0}, SOLE_M), (scarp_vec3){0, 0, side}, SOLE_M);
    }
    if (part.count == 0) {
        return;
    }
    double high_m = top_m(&part, 1);
    double low_m = -top_m(&part, -1);
    if (low_m > self->step_m) {
        self->found.ceiling_m = fmin(self->found.ceiling_m, low_m);
    } else if (high_m <= self->step_m) {
        self->found.floor_m = fmax(self->found.floor_m, high_m);
        // On an edge, the flatter face gives the slope.
        scarp_vec2 gradient = gradient_of(&whole);
        double merit_m = high_m - 0.05 * atan(hypot(gradient.x, gradient.z));
        if (merit_m > self->best_m) {
            self->best_m = merit_m;
            self->found.gradient = gradient;
        }
    }
}

prop_footing prop_footing_at(const scarp_player *player, scarp_vec3 feet_m, double step_m) {
    footing_search search = {{.floor_m = NAN, .ceiling_m = NAN}, step_m, -INFINITY};
    search_props(player, (triangle_search){feet_m, SOLE_M, try_footing, &search});
    search.found.floor_m += feet_m.y;
    search.found.ceiling_m += feet_m.y;
    return search.found;
}

/// From a point to the nearest on the outline, as seen from above.
static scarp_vec2 way_to_m(const cut_triangle *part, scarp_vec2 from_m) {
    scarp_vec2 best_m = {INFINITY, 0};
    for (int i = 0; i < part->count; i++) {
        scarp_vec3 start_m = vec3_step(part->corners_m[i], (scarp_vec3){from_m.x, 0, from_m.z}, -1);
        scarp_vec3 edge_m =
            vec3_step(part->corners_m[(i + 1) % part->count], part->corners_m[i], -1);
        edge_m.y = 0;
        double share = clamp(-vec3_dot(start_m, edge_m) / vec3_dot(edge_m, edge_m), 0, 1);
        scarp_vec3 near_m = vec3_step(start_m, edge_m, share);
        if (near_m.x * near_m.x + near_m.z * near_m.z < best_m.x * best_m.x + best_m.z * best_m.z) {
            best_m = (scarp_vec2){near_m.x, near_m.z};
        }
    }
    return best_m;
}

typedef struct wall_search {
    upright_body body;
    double most_slope;
    void (*touch)(void *user, scarp_vec2 from_feet_m);
    void *user;
} wall_search;

static void try_wall(void *state, cut_triangle whole) {
    const wall_search *self = state;
    const upright_body *body = &self->body;
    if (top_m(&whole, 1) <= body->step_m || -top_m(&whole, -1) >= body->height_m) {
        return;
    }
    scarp_vec2 gradient = gradient_of(&whole);
    // A face that is too steep to climb is a wall down to the feet.
    bool is_cliff = hypot(gradient.x, gradient.z) > self->most_slope;
    cut_triangle part = cut(whole, (scarp_vec3){0, -1, 0}, -(is_cliff ? SKIN_M : body->step_m));
    part = cut(part, (scarp_vec3){0, 1, 0}, body->height_m - SKIN_M);
    // The seams of a flat wall are no obstacle to a body that slides along it.
    scarp_vec2 later_m = way_to_m(&part, body->move_m);
    bool may_pass_through = hypot(body->move_m.x, body->move_m.z) > body->radius_m;
    if (part.count > 0 &&
        (may_pass_through || hypot(later_m.x, later_m.z) < body->radius_m - SKIN_M)) {
        self->touch(self->user, way_to_m(&part, (scarp_vec2){0}));
    }
}

void prop_find_walls(const scarp_player *player, upright_body body,
                     void (*touch)(void *user, scarp_vec2 from_feet_m), void *user) {
    wall_search search = {
        body, tan(clamp(player->max_slope_deg, 0, 89) * RADIANS_PER_DEGREE) + 1e-4, touch, user};
    double reach_m = body.radius_m + hypot(body.move_m.x, body.move_m.z);
    search_props(player, (triangle_search){player->feet_m, reach_m, try_wall, &search});
}
