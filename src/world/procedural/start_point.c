#include "world/procedural/start_point.h"

#include <math.h>
#include <stddef.h>

enum {
    REGIONS = 4096,   ///< Are judged on a few coarse samples,
    SHORTLIST = 8,    ///< and in the best of them
    SPOTS_A_SIDE = 6, ///< a square of spots is judged on what can really be seen.
    SPOT_STEP_M = 336,
    RAYS = 5,
    RAY_SAMPLES = 24,
    VIEW_SAMPLES = RAYS * RAY_SAMPLES,
};

typedef struct spot {
    uint32_t x, z;
    float score;
} spot;

static void add_place(land_batch *batch, spot from, float east_m, float north_m) {
    batch->x[batch->count] = from.x + (uint32_t)(int32_t)(east_m * LAND_UNITS_PER_M);
    batch->z[batch->count] = from.z - (uint32_t)(int32_t)(north_m * LAND_UNITS_PER_M);
    batch->count++;
}

/// Wants foothills here, a low basin ahead, and a high range behind it.
static float judge_region(const land *world, land_batch *batch, spot at) {
    static const scarp_vec2 places_m[] = {{0, 0},         {-700, 2200},  {700, 3400},
                                          {0, 5000},      {-3500, 8500}, {3500, 8500},
                                          {-1000, 10000}, {1500, 11500}};
    batch->count = 0;
    for (size_t i = 0; i < sizeof places_m / sizeof *places_m; i++) {
        add_place(batch, at, (float)places_m[i].x, (float)places_m[i].z);
    }
    world->kernels->shape_land(&world->patterns, 2048, batch);
    const float *h = batch->heights_m;
    float basin_m = fmaxf(h[1], -20) + fmaxf(h[2], -20) + fmaxf(h[3], -20);
    return (h[4] + h[5] + h[6] + h[7]) / 4 - 2 * basin_m - 3.5F * fabsf(h[0] - 260);
}

static float sample_distance_m(int sample) {
    float step = (float)(sample + 1);
    return step * (20 + step * step);
}

/// The angles that things take up in a view, summed over its rays.
typedef struct sights {
    float water;
    float peaks;    ///< Far ground, counted by its height.
    float blocking; ///< Near ground above the eye.
} sights;

static void look_along(const float *heights_m, float eye_m, sights *seen) {
    float horizon = -0.35F;
    for (int i = 0; i < RAY_SAMPLES; i++) {
        float distance_m = sample_distance_m(i);
        float rise = (fmaxf(heights_m[i], 0) - eye_m) / distance_m;
        if (rise <= horizon) {
            continue;
        }
        if (heights_m[i] < 0) {
            seen->water += rise - horizon;
        } else if (distance_m > 3000) {
            seen->peaks += (rise - horizon) * heights_m[i] / 750;
        } else if (rise > 0) {
            seen->blocking += rise - horizon;
        }
        horizon = rise;
    }
}

static float judge_spot(const land *world, land_batch *batch, spot at) {
    batch->count = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        float east_share = 0.27F * (float)ray - 0.135F * (RAYS - 1);
        for (int i = 0; i < RAY_SAMPLES; i++) {
            add_place(batch, at, sample_distance_m(i) * east_share, sample_distance_m(i));
        }
    }
    add_place(batch, at, 0, 0);
    add_place(batch, at, -LAND_SPACING_M, 0);
    add_place(batch, at, LAND_SPACING_M, 0);
    add_place(batch, at, 0, -LAND_SPACING_M);
    add_place(batch, at, 0, LAND_SPACING_M);
    world->kernels->shape_land(&world->patterns, LAND_SPACING_M, batch);

    const float *here_m = batch->heights_m + VIEW_SAMPLES;
    float score = -0.1F * fmaxf(60 - here_m[0], 0);
    for (int i = 1; i <= 4; i++) {
        score -= 10 * fmaxf(fabsf(here_m[i] - here_m[0]) / LAND_SPACING_M - 0.16F, 0);
    }
    sights seen = {0};
    for (ptrdiff_t ray = 0; ray < RAYS; ray++) {
        look_along(batch->heights_m + ray * RAY_SAMPLES, fmaxf(here_m[0], 0) + 1.7F, &seen);
    }
    return score + seen.peaks * (0.12F + 2 * sqrtf(seen.water)) - 2 * seen.blocking;
}

/// Keeps the `count` best spots, best first.
static void rank(spot *best, int count, spot entry) {
    for (int i = 0; i < count; i++) {
        if (entry.score > best[i].score) {
            spot beaten = best[i];
            best[i] = entry;
            entry = beaten;
        }
    }
}

void land_move_to_vantage(land *world) {
    land_batch batch = {0};
    spot regions[SHORTLIST];
    for (int i = 0; i < SHORTLIST; i++) {
        regions[i] = (spot){.score = -INFINITY};
    }
    for (uint32_t i = 0; i < REGIONS; i++) {
        spot at = {i * 0xc13fa9a9U, i * 0x91e10da5U, 0};
        at.score = judge_region(world, &batch, at);
        rank(regions, SHORTLIST, at);
    }
    spot best = {.score = -INFINITY};
    for (int i = 0; i < SHORTLIST * SPOTS_A_SIDE * SPOTS_A_SIDE; i++) {
        spot at = regions[i / (SPOTS_A_SIDE * SPOTS_A_SIDE)];
        at.x += (uint32_t)((i % SPOTS_A_SIDE - SPOTS_A_SIDE / 2) * SPOT_STEP_M * LAND_UNITS_PER_M);
        at.z += (uint32_t)((i / SPOTS_A_SIDE % SPOTS_A_SIDE - SPOTS_A_SIDE / 2) * SPOT_STEP_M *
                           LAND_UNITS_PER_M);
        at.score = judge_spot(world, &batch, at);
        rank(&best, 1, at);
    }
    world->origin_x = best.x;
    world->origin_z = best.z;
}
