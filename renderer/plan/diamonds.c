#include "plan/diamonds.h"

#include <stdlib.h>

/// A diamond starts to split when its error is this many times `error_px`. Its error is that of
/// its worst point, which few of its pixels come near.
#define ERROR_ALLOWANCE 1.0F

/// It is fully split when its error has grown by this share more.
#define MORPH_RANGE 0.25F

/// No hypotenuse is longer than this share of its distance, however flat the ground. That keeps a
/// triangle within two levels, and the mesh exact under the eye.
#define WIDEST_RAD 0.25F

/// Seen from straight above, a wrong height hardly moves on screen, but it shows once the eye
/// moves.
#define LEAST_LEAN 0.3F

static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline void locate(const diamonds *set, int32_t x, int32_t z, float y_m, vec3 at_m) {
    at_m[0] = (float)((x - set->ground->eye.x) * set->ground->unit_m.x);
    at_m[1] = y_m;
    at_m[2] = (float)((z - set->ground->eye.z) * set->ground->unit_m.z);
}

static inline float distance_of(const diamonds *set, const vec3 at_m) {
    float y_m = at_m[1] * set->exaggeration;
    return sqrtf(at_m[0] * at_m[0] + y_m * y_m + at_m[2] * at_m[2]);
}

/// How far a diamond is split, before its parents have their say. `radius_m` is half its
/// hypotenuse.
static inline float own_weight(const diamonds *set, const vec3 at_m, float radius_m,
                               float error_m) {
    float distance_m = distance_of(set, at_m);
    float depth_m =
        at_m[0] * set->depth_row[0] + at_m[1] * set->depth_row[1] + at_m[2] * set->depth_row[2];
    depth_m = larger(depth_m, distance_m * set->edge_cosine);

    // An upright step of one metre is `lean / depth` radians long on screen.
    float forward_m = at_m[0] * set->heading[0] + at_m[2] * set->heading[1];
    float sideways_m = (at_m[2] * set->heading[0] - at_m[0] * set->heading[1]) * set->sin_pitch;
    float lean_m =
        larger(sqrtf(forward_m * forward_m + sideways_m * sideways_m), LEAST_LEAN * depth_m);
    float nearest_m = larger(depth_m - 0.5F * radius_m, 1e-6F);
    float by_error = error_m * set->weight_per_rad * lean_m / (larger(depth_m, 1e-6F) * nearest_m);
    float by_size = radius_m * (2 / WIDEST_RAD) / larger(distance_m - radius_m, 1e-6F);
    return smaller((larger(by_error, by_size) - 1) * (1 / MORPH_RANGE), 1);
}

static inline diamond_id add(diamonds *set, int32_t x, int32_t z, const vec3 at_m) {
    diamond *made = &set->all[set->count];
    *made = (diamond){.at_m = {at_m[0], at_m[1], at_m[2]},
                      .distance_m = distance_of(set, at_m),
                      .seen = horizon_project(set->sky, at_m),
                      .x = x,
                      .z = z};
    return set->count++;
}

diamond_id diamonds_decide(diamonds *set, diamond_id parent_id, int slot) {
    diamond *parent = &set->all[parent_id];
    int i = slot >> 1;
    int j = slot & 1;
    diamond_id grandparent = parent->parents[i];
    const diamond *a = &set->all[grandparent];
    const diamond *b = &set->all[parent->ends[j]];
    parent->children[slot] = DIAMOND_UNSPLIT;
    int32_t half = (abs(a->x - b->x) | abs(a->z - b->z)) >> 1;
    if (half == 0) {
        return DIAMOND_UNSPLIT;
    }
    int32_t x = (a->x + b->x) >> 1;
    int32_t z = (a->z + b->z) >> 1;
    surface_sample sample = surface_at(set->ground, x, z, half, parent->level);
    vec3 at_m;
    locate(set, x, z, isnan(sample.y_m) ? smaller(set->ground->high_m, 0) : sample.y_m, at_m);
    float radius_m = (float)half * set->unit_m * (a->x != b->x && a->z != b->z ? GLM_SQRT2f : 1);
    float weight = smaller(own_weight(set, at_m, radius_m, sample.error_m), sample.presence);
    if (!(weight > 0)) {
        return DIAMOND_UNSPLIT;
    }

    // The other parent is the grandparent's child on the neighbouring side that shares end j.
    diamond_id other_id = diamonds_child(set, grandparent, parent->slots[i] ^ (j + 1));
    if (other_id == DIAMOND_UNSPLIT || set->count == set->capacity) {
        return DIAMOND_UNSPLIT;
    }
    diamond *other = &set->all[other_id];
    weight = smaller(weight, smaller(parent->weight, other->weight));
    float middle_m = 0.5F * (a->at_m[1] + b->at_m[1]);
    at_m[1] = isnan(middle_m) ? sample.y_m : sample.y_m + (1 - weight) * (middle_m - sample.y_m);

    diamond_id id = add(set, x, z, at_m);
    diamond *made = &set->all[id];
    int other_slot = 2 * (other->parents[0] != grandparent) + j;
    made->weight = weight;
    made->thickness_m = sample.thickness_m;
    made->level = (uint8_t)sample.level;
    made->ends[0] = grandparent;
    made->ends[1] = parent->ends[j];
    made->parents[0] = parent_id;
    made->parents[1] = other_id;
    made->slots[0] = (uint8_t)slot;
    made->slots[1] = (uint8_t)other_slot;
    if (other_id == DIAMOND_OUTSIDE) {
        made->children[2] = made->children[3] = DIAMOND_OUTSIDE;
    } else {
        other->children[other_slot] = id;
    }
    return parent->children[slot] = id;
}

static diamond_id add_fixed(diamonds *set, int32_t x, int32_t z, diamond_id children) {
    const surface *ground = set->ground;
    vec3 at_m;
    locate(set, x, z, surface_blend(ground, x, z, ground->side, 0).y_m, at_m);
    diamond_id id = add(set, x, z, at_m);
    diamond *made = &set->all[id];
    made->weight = 1;
    made->thickness_m = INFINITY;
    for (int slot = 0; slot < 4; slot++) {
        made->children[slot] = children;
    }
    return id;
}

diamond_id diamonds_start(diamonds *set, const surface *ground, const horizon *sky,
                          const lens *view) {
    vec3 rows[3];
    lens_rows(view, rows);
    *set = (diamonds){
        .all = set->all,
        .count = FIRST_DIAMOND,
        .capacity = set->capacity,
        .ground = ground,
        .sky = sky,
        .depth_row = {rows[2][0], rows[2][1], rows[2][2]},
        .heading = {view->heading[0], view->heading[1]},
        .sin_pitch = view->ahead[1],
        .exaggeration = view->exaggeration,
        .edge_cosine = 1 / hypotf(1, hypotf(view->tan_half_x, view->tan_half_y)),
        .weight_per_rad = view->focal_px * view->exaggeration / (view->error_px * ERROR_ALLOWANCE),
        .unit_m = (float)fmax(ground->unit_m.x, ground->unit_m.z),
    };
    set->all[DIAMOND_OUTSIDE] = (diamond){.weight = 1};
    int32_t side = ground->side;
    diamond_id root_id = add_fixed(set, side / 2, side / 2, DIAMOND_UNKNOWN);
    diamond *root = &set->all[root_id];
    root->parents[0] = add_fixed(set, side, 0, DIAMOND_OUTSIDE);
    root->parents[1] = add_fixed(set, 0, side, DIAMOND_OUTSIDE);
    root->ends[0] = add_fixed(set, 0, 0, DIAMOND_OUTSIDE);
    root->ends[1] = add_fixed(set, side, side, DIAMOND_OUTSIDE);
    return root_id;
}
