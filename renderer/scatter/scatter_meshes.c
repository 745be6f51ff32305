#include "scatter/scatter_meshes.h"

/// As in shaders/scatter/scatter.vert.
enum { SOLID, FOLIAGE };

enum { STONE_SIDES = 6 };

#define GOLDEN_ANGLE 2.39996F

float scatter_radius(scatter_kind which) {
    static const float radii[] = {[KIND_SPRUCE] = 0.29F, [KIND_FIR] = 0.35F,  [KIND_OAK] = 0.54F,
                                  [KIND_BUSH] = 0.8F,    [KIND_STONE] = 1.2F, [KIND_TUFT] = 1.4F};
    return radii[which];
}

float scatter_solid_radius(scatter_kind which) {
    static const float radii[] = {
        [KIND_SPRUCE] = 0.0125F, [KIND_FIR] = 0.0125F, [KIND_OAK] = 0.024F,
        [KIND_BUSH] = 0.8F,      [KIND_STONE] = 0.9F,  [KIND_TUFT] = 0};
    return radii[which];
}

float scatter_top(scatter_kind which) {
    return which == KIND_STONE ? 0.75F : 1;
}

static void map_to_tile(shape_vertex *vertex, int index, float u, float v) {
    int row = index / TILE_COLUMNS;
    vertex->uv[0] = ((float)(index % TILE_COLUMNS) + u) / TILE_COLUMNS;
    vertex->uv[1] = ((float)row + v) / TILE_ROWS;
}

// Bark has the lower half of its tile. Margins keep its mipmaps clear of the neighbours.
static void add_wood(shape *into, const lathe *turned) {
    int first = into->vertex_count;
    shape_add_lathe(into, turned);
    for (shape_vertex *each = into->vertices + first; each < into->vertices + into->vertex_count;
         each++) {
        map_to_tile(each, TILE_SOLIDS, 0.15F + 0.7F * cbrtf(each->uv[1]),
                    0.08F + 0.35F * each->uv[0]);
    }
}

static void add_trunk(shape *into, float radius, float top) {
    // It starts under the ground, so that it meets a slope on every side.
    const lathe_ring rings[] = {{0, 1.9F * radius, 0.5F},
                                {0.11F / top, radius, 0.6F},
                                {0.35F, 0.8F * radius, 0.35F},
                                {1, 0, 0.35F}};
    add_wood(into,
             &(lathe){.from = {0, -0.05F, 0}, .to = {0, top, 0}, LATHE_RINGS(rings), .sides = 5});
}

// A kite from the trunk to the tip, whose sides hang from its spine.
static void add_bough(shape *into, float height, float length, float turn, rng_state *rng) {
    static const vec2 kite[] = {{0, 0}, {0.55F, -1}, {1, 0}, {0.55F, 1}};
    float droop = rng_uniform(rng, -0.15F, 0.2F) + 0.62F - 1.1F * height * height * height;
    float roll = rng_uniform(rng, -0.25F, 0.25F);
    float tone = rng_uniform(rng, 0.7F, 1.1F) * (0.55F + 0.5F * height);
    shape_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float out = kite[i][0] * length;
        float aside = kite[i][1] * 0.4F * length;
        float drop = droop * out + 0.75F * fabsf(aside) + roll * aside;
        corners[i] = (shape_vertex){.place = {out * cosf(turn) - aside * sinf(turn), height - drop,
                                              out * sinf(turn) + aside * cosf(turn)},
                                    .shade = tone * (0.12F + 0.88F * kite[i][0]),
                                    .normal = {0.85F * cosf(turn), 0.53F, 0.85F * sinf(turn)},
                                    .part = FOLIAGE};
        map_to_tile(&corners[i], TILE_BOUGH, 0.5F + 0.5F * kite[i][1], kite[i][0]);
    }
    shape_add_polygon(into, corners, 4);
}

static void add_conifer(shape *into, scatter_kind which, float lowest) {
    enum { BOUGHS = 64 };
    rng_state rng = {which};
    add_trunk(into, scatter_solid_radius(which), 1);
    for (int i = 0; i < BOUGHS; i++) {
        float down = powf((float)i / (BOUGHS - 1), 1.1F);
        float length =
            scatter_radius(which) * (0.1F + 0.76F * down) * rng_uniform(&rng, 0.72F, 1.05F);
        float turn = GOLDEN_ANGLE * (float)i + rng_uniform(&rng, -0.4F, 0.4F);
        add_bough(into, glm_lerp(0.965F, lowest, down), length, turn, &rng);
    }
}

typedef struct crown {
    float middle, half_height, radius;
    int lobes, sprays; ///< The second is for each lobe.
    float spray_size;
} crown;

static void add_spray(shape *into, const crown *whole, vec3 lobe, vec3 outward, rng_state *rng) {
    vec3 facing;
    for (int axis = 0; axis < 3; axis++) {
        facing[axis] = outward[axis] + rng_uniform(rng, -0.7F, 0.7F);
    }
    glm_vec3_normalize(facing);
    vec3 arm;
    glm_vec3_crossn(facing, (vec3){0.01F, 1, 0}, arm);
    glm_vec3_rotate(arm, rng_uniform(rng, 0, 2 * GLM_PIf), facing);
    float tone = rng_uniform(rng, 0.75F, 1.1F);
    shape_vertex corners[4] = {0};
    for (int i = 0; i < 4; i++) {
        shape_vertex *own = &corners[i];
        glm_vec3_copy(lobe, own->place);
        glm_vec3_muladds(outward, 0.6F * whole->spray_size, own->place);
        glm_vec3_muladds(arm, whole->spray_size, own->place);
        glm_vec3_rotate(arm, GLM_PI_2f, facing);
        // It is lit as a part of its lobe and of the crown, and not as the flat card that it is.
        vec3 in_crown = {own->place[0] / whole->radius,
                         (own->place[1] - whole->middle) / whole->half_height,
                         own->place[2] / whole->radius};
        glm_vec3_copy(in_crown, own->normal);
        glm_vec3_muladds(outward, 0.6F, own->normal);
        glm_vec3_normalize(own->normal);
        own->shade = tone * glm_clamp(0.05F + 0.55F * glm_vec3_norm(in_crown) + 0.2F * in_crown[1] +
                                          0.25F * outward[1],
                                      0.12F, 1);
        own->part = FOLIAGE;
        map_to_tile(own, TILE_LEAVES, (float)(i == 1 || i == 2), (float)(i >= 2));
    }
    shape_add_polygon(into, corners, 4);
}

// Points spread evenly over a sphere, from its top down to `lowest`.
static void spread(int index, int count, float lowest, float turn, vec3 out) {
    out[1] = glm_lerp(1, lowest, ((float)index + 0.5F) / (float)count);
    float across = sqrtf(1 - out[1] * out[1]);
    out[0] = across * cosf(GOLDEN_ANGLE * (float)index + turn);
    out[2] = across * sinf(GOLDEN_ANGLE * (float)index + turn);
}

static void add_crown(shape *into, const crown *whole, float fork) {
    rng_state rng = {(uint64_t)whole->lobes};
    float inset = 1.15F * whole->spray_size;
    for (int i = 0; i < whole->lobes; i++) {
        vec3 lobe;
        spread(i, whole->lobes, -0.8F, 0, lobe);
        float reach = (whole->radius - inset) * rng_uniform(&rng, 0.7F, 1);
        glm_vec3_mul(lobe, (vec3){reach, whole->half_height - inset, reach}, lobe);
        lobe[1] += whole->middle;
        if (fork > 0 && i >= whole->lobes / 2) {
            const lathe_ring rings[] = {{0, 0.014F, 0.4F}, {1, 0, 0.3F}};
            add_wood(into, &(lathe){{0, fork, 0},
                                    {lobe[0], lobe[1], lobe[2]},
                                    LATHE_RINGS(rings),
                                    .sides = 3});
        }
        for (int k = 0; k < whole->sprays; k++) {
            vec3 outward;
            spread(k, whole->sprays, -0.7F, (float)i, outward);
            add_spray(into, whole, lobe, outward, &rng);
        }
    }
}

// A flat face that is textured from its own plane. Its normals lean outward a little, as if worn.
static void add_facet(shape *into, const float *const *places, int count, rng_state *rng) {
    vec3 diagonals[2];
    glm_vec3_sub((float *)places[count / 2], (float *)places[0], diagonals[0]);
    glm_vec3_sub((float *)places[count - 1], (float *)places[1], diagonals[1]);
    vec3 axes[3];
    glm_vec3_crossn(diagonals[1], diagonals[0], axes[2]);
    glm_vec3_normalize_to(diagonals[0], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    float tone = rng_uniform(rng, 0.8F, 1);
    shape_vertex corners[STONE_SIDES] = {0};
    for (int i = 0; i < count; i++) {
        shape_vertex *own = &corners[i];
        glm_vec3_copy((float *)places[i], own->place);
        glm_vec3_copy(axes[2], own->normal);
        glm_vec3_muladds(own->place, 0.8F, own->normal);
        glm_vec3_normalize(own->normal);
        own->shade = tone * fminf(0.6F + own->place[1], 1);
        map_to_tile(own, TILE_SOLIDS, 0.5F + 0.3F * glm_vec3_dot(own->place, axes[0]),
                    0.73F + 0.17F * glm_vec3_dot(own->place, axes[1]));
    }
    shape_add_polygon(into, corners, count);
}

// Three rough rings of corners. The lowest is under the ground, and the highest is a tilted top.
static void add_stone(shape *into) {
    const float tilt = 0.15F;
    const vec2 rings[] = {{0.9F, -0.3F}, {0.92F, 0.3F}, {0.5F, scatter_top(KIND_STONE) - tilt}};
    rng_state rng = {KIND_STONE};
    vec3 places[3][STONE_SIDES];
    for (int side = 0; side < STONE_SIDES; side++) {
        for (int ring = 0; ring < 3; ring++) {
            float turn =
                2 * GLM_PIf * ((float)side + rng_uniform(&rng, -0.25F, 0.25F)) / STONE_SIDES;
            float radius = rings[ring][0] * rng_uniform(&rng, 0.75F, 1.12F);
            float rise = ring == 2 ? tilt * cosf(turn) : rng_uniform(&rng, -0.17F, 0.13F);
            glm_vec3_copy((vec3){radius * cosf(turn), rings[ring][1] + rise, radius * sinf(turn)},
                          places[ring][side]);
        }
    }
    const float *top[STONE_SIDES];
    for (int side = 0; side < STONE_SIDES; side++) {
        int next = (side + 1) % STONE_SIDES;
        for (int ring = 0; ring < 2; ring++) {
            add_facet(into,
                      (const float *[]){places[ring][side], places[ring][next],
                                        places[ring + 1][next], places[ring + 1][side]},
                      4, &rng);
        }
        top[side] = places[2][side];
    }
    add_facet(into, top, STONE_SIDES, &rng);
}

// One card, which the shader turns to the eye.
static void add_tuft(shape *into) {
    shape_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float up = (float)(i >= 2);
        float side = i == 1 || i == 2 ? 1.0F : -1.0F;
        corners[i] = (shape_vertex){.place = {side * (0.6F + 0.3F * up), up - 0.04F, 0},
                                    .shade = 1,
                                    .normal = {0, 1, 0},
                                    .part = FOLIAGE};
        map_to_tile(&corners[i], TILE_BLADES, 0.5F + 0.48F * side, 0.03F + 0.85F * up);
    }
    shape_add_polygon(into, corners, 4);
}

void scatter_add_mesh(shape *into, scatter_kind which) {
    if (which == KIND_SPRUCE || which == KIND_FIR) {
        add_conifer(into, which, which == KIND_SPRUCE ? 0.27F : 0.36F);
    } else if (which == KIND_OAK) {
        add_trunk(into, scatter_solid_radius(which), 0.75F);
        add_crown(into, &(crown){0.59F, 0.41F, scatter_radius(which), 12, 5, 0.17F}, 0.22F);
    } else if (which == KIND_BUSH) {
        add_crown(into, &(crown){0.4F, 0.6F, scatter_radius(which), 8, 5, 0.27F}, 0.01F);
    } else if (which == KIND_STONE) {
        add_stone(into);
    } else {
        add_tuft(into);
    }
}

void scatter_add_impostor(shape *into, scatter_kind which) {
    static const vec2 triangle[] = {{-1, 0}, {1, 0}, {0, 1}};
    static const vec2 square[] = {{-1, 0}, {1, 0}, {1, 1}, {-1, 1}};
    int count = which <= KIND_FIR ? 3 : 4;
    shape_vertex corners[4];
    for (int i = 0; i < count; i++) {
        const float *at = count == 3 ? triangle[i] : square[i];
        corners[i] = (shape_vertex){.place = {at[0] * scatter_radius(which), at[1], 0},
                                    .shade = 1,
                                    .normal = {0.7F * at[0], 0.1F + 0.6F * at[1], 0.55F},
                                    .part = FOLIAGE};
        glm_vec3_normalize(corners[i].normal);
        map_to_tile(&corners[i], TILE_IMPOSTORS + (int)which, 0.5F + 0.48F * at[0],
                    0.02F + 0.96F * at[1]);
    }
    shape_add_polygon(into, corners, count);
}
