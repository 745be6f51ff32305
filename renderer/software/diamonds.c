#include "software/diamonds.h"

#include <stdlib.h>

/// A diamond starts to split when its error is this many times `error_px`. The figure is set so
/// that 99% of the pixels are within `error_px` on rough real and made-up ground.
#define ERROR_ALLOWANCE 1.1F

/// It is fully split when its error has grown by this share more.
#define MORPH_RANGE 0.2F

/// A large diamond has more pixels to get wrong for the same price, so its error counts for more:
/// double at a radius of this many times `error_px`, and no more than MOST_SIZE_BIAS.
#define SIZE_BIAS_RADIUS 16.0F
#define MOST_SIZE_BIAS 2.5F

/// No hypotenuse is longer than this share of its distance from the eye or the focus, however flat
/// the ground. That keeps a triangle within two levels, and the mesh exact under the eye.
#define WIDEST_RAD 0.25F

/// The four children of a diamond, side by side so that one vector computes all four.
typedef struct siblings {
    int32_t x[4], z[4];
    int32_t half;
    float y_m[4], error_m[4], presence[4];
} siblings;

static inline float east_m(const diamonds *set, int32_t x) {
    return ((float)(x - set->eye_x) - set->eye_rest[0]) * set->unit_m[0];
}

static inline float south_m(const diamonds *set, int32_t z) {
    return ((float)(z - set->eye_z) - set->eye_rest[1]) * set->unit_m[1];
}

/// How far each child is split by its own error and size. It has no branch, so that the compiler
/// makes it one pass of vector code. `radius_m` is half a hypotenuse.
static inline void find_morphs(const diamonds *set, const siblings *four, float radius_m,
                               float morphs[restrict 4]) {
    float no_data_y_m = set->no_data_y_m;
    const vec3 focus_m = {set->metric.focus_m[0], set->metric.focus_m[1] * set->exaggeration,
                          set->metric.focus_m[2]};
    float bend_m = set->view.bend_per_m * radius_m * radius_m;
    float bias_m = radius_m * set->bias_per_rad;
    for (int i = 0; i < 4; i++) {
        float x_m = east_m(set, four->x[i]);
        float z_m = south_m(set, four->z[i]);
        float y_m = (isnan(four->y_m[i]) ? no_data_y_m : four->y_m[i]) * set->exaggeration;
        screen_scale scale = screen_scale_at(&set->view, x_m, y_m, z_m, radius_m);
        float bias = smaller(1 + bias_m * scale.per_depth, MOST_SIZE_BIAS);
        float by_error =
            (four->error_m[i] + bend_m) * set->allowance_per_rad * bias * scale.rad_per_m;

        vec3 slid_m = {x_m - focus_m[0], y_m - focus_m[1], z_m - focus_m[2]};
        float distance_m =
            sqrtf(smaller(x_m * x_m + y_m * y_m + z_m * z_m, glm_vec3_dot(slid_m, slid_m)));
        float by_size = radius_m * (2 / WIDEST_RAD) / larger(distance_m - radius_m, TINY_M);
        float morph = (larger(by_error, by_size) - 1) * (1 / MORPH_RANGE);
        morphs[i] = smaller(morph, four->presence[i]);
    }
}

/// Reads the children from one level. Returns false if that cannot answer for them alone.
static inline bool read_plainly(const resident_surface *ground, diamond *parent, siblings *four) {
    const surface_level *lv = &ground->levels[parent->level];
    if (four->half > lv->block || !surface_level_covers(lv, parent->x, parent->z, 2 * four->half)) {
        return false;
    }
    // The walk mostly waits for memory, so it asks early for the rows of the grandchildren.
    bool square = four->x[0] != parent->x && four->z[0] != parent->z;
    int32_t next_half = square ? four->half : four->half / 2;
    for (int32_t row = square ? -2 : -3; row <= 3 && next_half >> lv->shift; row += 2) {
        __builtin_prefetch(surface_cell(lv, parent->x, parent->z + row * next_half, next_half));
    }
    bool near = true;
    for (int i = 0; i < 4; i++) {
        const error_cell *cell = surface_cell(lv, four->x[i], four->z[i], four->half);
        four->y_m[i] = (float)(cell->height_m - ground->eye_y_m);
        four->error_m[i] = bfloat16_value(cell->error_m);
        four->presence[i] = 1;
        parent->child_bound_m[i] = bfloat16_value(cell->bound_m);
        near &= !(fabsf(four->y_m[i] - ground->focus_y_m) > SURFACE_FADE_START * lv->reach_m);
    }
    return near;
}

static void read_blended(const resident_surface *ground, diamond *parent, siblings *four) {
    for (int i = 0; i < 4; i++) {
        surface_sample sample =
            surface_blend(ground, four->x[i], four->z[i], four->half, parent->level);
        four->y_m[i] = sample.y_m;
        four->error_m[i] = sample.error_m;
        four->presence[i] = sample.presence;
        parent->child_bound_m[i] = sample.bound_m;
    }
}

/// Finds out which of a diamond's children want to split.
static void open_diamond(diamonds *set, diamond *parent) {
    // The children's hypotenuses are the diamond's sides: `across` is one of them, turned any way.
    const diamond *end = &set->all[parent->ends[0]];
    const diamond *apex = &set->all[parent->parents[0]];
    int32_t across_x = abs(end->x - apex->x);
    int32_t across_z = abs(end->z - apex->z);
    siblings four;
    four.half = (across_x | across_z) >> 1;
    for (int i = 0; i < 4; i++) {
        int32_t to_apex = i & 2 ? -1 : 1;
        int32_t to_end = i & 1 ? -1 : 1;
        four.x[i] =
            parent->x + ((to_apex * (apex->x - parent->x) + to_end * (end->x - parent->x)) >> 1);
        four.z[i] =
            parent->z + ((to_apex * (apex->z - parent->z) + to_end * (end->z - parent->z)) >> 1);
    }
    parent->level = (uint8_t)surface_level_near(set->ground, parent->x, parent->z, 2 * four.half,
                                                parent->level);
    if (four.half >> parent->level == 0) {
        memset(parent->child_morphs, 0, sizeof parent->child_morphs);
    } else {
        if (!read_plainly(set->ground, parent, &four)) {
            read_blended(set->ground, parent, &four);
        }
        float unit_m = larger(set->unit_m[0], set->unit_m[1]);
        find_morphs(set, &four, (float)four.half * unit_m * (across_x && across_z ? GLM_SQRT2f : 1),
                    parent->child_morphs);
        memcpy(parent->child_y_m, four.y_m, sizeof four.y_m);
    }
    for (int i = 0; i < 4; i++) {
        diamond_id verdict = parent->child_morphs[i] > 0 ? DIAMOND_WANTED : DIAMOND_UNSPLIT;
        parent->children[i] =
            parent->children[i] == DIAMOND_UNKNOWN ? verdict : parent->children[i];
    }
}

static inline diamond *add(diamonds *set, int32_t x, int32_t z, float y_m) {
    diamond *made = &set->all[set->count++];
    vec3 at_m = {east_m(set, x), y_m, south_m(set, z)};
    glm_vec3_copy(at_m, made->at_m);
    made->lod_m = lod_distance_m(&set->metric, at_m);
    made->seen = horizon_project(set->skyline, at_m);
    made->x = x;
    made->z = z;
    made->vertex = 0;
    return made;
}

diamond_id diamonds_decide(diamonds *set, diamond_id parent_id, int slot) {
    diamond *parent = &set->all[parent_id];
    if (parent->children[slot] == DIAMOND_UNKNOWN) {
        open_diamond(set, parent);
        if (parent->children[slot] == DIAMOND_UNSPLIT) {
            return DIAMOND_UNSPLIT;
        }
    }
    // The other parent is the grandparent's child on the neighbouring side that shares end j.
    int i = slot >> 1;
    int j = slot & 1;
    diamond_id grandparent = parent->parents[i];
    diamond_id other_id = diamonds_child(set, grandparent, parent->slots[i] ^ (j + 1));
    if (other_id == DIAMOND_UNSPLIT || set->count == set->capacity) {
        return parent->children[slot] = DIAMOND_UNSPLIT;
    }
    diamond *other = &set->all[other_id];
    int other_slot = 2 * (other->parents[0] != grandparent) + j;
    if (other->children[other_slot] == DIAMOND_UNSPLIT) { // They can differ by rounding.
        return parent->children[slot] = DIAMOND_UNSPLIT;
    }
    const diamond *a = &set->all[grandparent];
    const diamond *b = &set->all[parent->ends[j]];
    float morph = smaller(parent->child_morphs[slot], smaller(parent->morph, other->morph));
    float y_m = parent->child_y_m[slot];
    float middle_m = 0.5F * (a->at_m[1] + b->at_m[1]);
    float sag_m = 0;
    if (set->sag_per_m > 0) { // An unsplit hypotenuse is drawn straight, under the round surface.
        vec2 side_m = {a->at_m[0] - b->at_m[0], a->at_m[2] - b->at_m[2]};
        sag_m = 0.25F * set->sag_per_m * glm_vec2_norm2(side_m);
        middle_m -= sag_m;
    }
    y_m = isnan(middle_m) ? y_m : y_m + (1 - morph) * (middle_m - y_m);

    diamond_id id = set->count;
    diamond *made = add(set, (a->x + b->x) >> 1, (a->z + b->z) >> 1, y_m);
    made->morph = morph;
    made->bound_m = parent->child_bound_m[slot] + sag_m;
    made->level = parent->level < other->level ? parent->level : other->level;
    made->ends[0] = grandparent;
    made->ends[1] = parent->ends[j];
    made->parents[0] = parent_id;
    made->parents[1] = other_id;
    made->slots[0] = (uint8_t)slot;
    made->slots[1] = (uint8_t)other_slot;
    made->children[0] = made->children[1] = DIAMOND_UNKNOWN;
    if (other_id == DIAMOND_OUTSIDE) {
        made->children[2] = made->children[3] = DIAMOND_OUTSIDE;
    } else {
        made->children[2] = made->children[3] = DIAMOND_UNKNOWN;
        other->children[other_slot] = id;
    }
    return parent->children[slot] = id;
}

static diamond_id add_fixed(diamonds *set, int32_t x, int32_t z, diamond_id children) {
    const resident_surface *ground = set->ground;
    diamond_id id = set->count;
    diamond *made = add(set, x, z, surface_blend(ground, x, z, ground->side, 0).y_m);
    made->level = 0;
    made->slots[0] = made->slots[1] = 0;
    made->morph = 1;
    made->bound_m = INFINITY;
    for (int slot = 0; slot < 4; slot++) {
        made->children[slot] = children;
    }
    return id;
}

diamond_id diamonds_start(diamonds *set, const resident_surface *ground, const horizon *skyline,
                          const projection *view) {
    int32_t eye_x = (int32_t)fmin(fmax(ground->eye.x, 0), ground->side);
    int32_t eye_z = (int32_t)fmin(fmax(ground->eye.z, 0), ground->side);
    *set = (diamonds){
        .all = set->all,
        .count = FIRST_DIAMOND,
        .capacity = set->capacity,
        .ground = ground,
        .skyline = skyline,
        .eye_x = eye_x,
        .eye_z = eye_z,
        .eye_rest = {(float)(ground->eye.x - eye_x), (float)(ground->eye.z - eye_z)},
        .no_data_y_m = smaller(ground->selection->high_m, ground->focus_y_m),
        .metric = ground->selection->heights.metric,
        .view = screen_error_of(view),
        .exaggeration = view->exaggeration,
        .sag_per_m = view->curve.sag_per_m,
        .bias_per_rad = view->focal_px / (view->error_px * SIZE_BIAS_RADIUS),
        .allowance_per_rad = screen_error_allowance(view) / ERROR_ALLOWANCE,
        .unit_m = {(float)ground->unit_m.x, (float)ground->unit_m.z},
    };
    set->all[DIAMOND_OUTSIDE] = (diamond){.morph = 1};
    int32_t side = ground->side;
    diamond_id root_id = add_fixed(set, side / 2, side / 2, DIAMOND_UNKNOWN);
    diamond *root = &set->all[root_id];
    root->parents[0] = add_fixed(set, side, 0, DIAMOND_OUTSIDE);
    root->parents[1] = add_fixed(set, 0, side, DIAMOND_OUTSIDE);
    root->ends[0] = add_fixed(set, 0, 0, DIAMOND_OUTSIDE);
    root->ends[1] = add_fixed(set, side, side, DIAMOND_OUTSIDE);
    return root_id;
}
