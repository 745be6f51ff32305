#include "world/procedural/start_point.h"

#include <math.h>
#include <scarp/base.h>

/// Many regions are scored from a few coarse samples. In the best of them, a grid of points is
/// scored by the view along rays to the north.
enum {
    REGIONS = 4096,
    SHORTLIST = 8,
    POINTS_A_SIDE = 6,
    POINT_STEP_M = 336,
    RAYS = 5,
    RAY_SAMPLES = 24,
    VIEW_SAMPLES = RAYS * RAY_SAMPLES,
};

typedef struct candidate {
    uint32_t x, z;
    float score;
} candidate;

static void add_sample(land_batch *batch, candidate from, float east_m, float north_m) {
    batch->x[batch->count] = from.x + (uint32_t)(int32_t)(east_m * LAND_UNITS_PER_M);
    batch->z[batch->count] = from.z - (uint32_t)(int32_t)(north_m * LAND_UNITS_PER_M);
    batch->count++;
}

/// Favours foothills here, a low basin ahead, and a high range behind it.
static float score_region(const land_noise *patterns, const synthesis_kernels *kernels,
                          land_batch *batch, candidate at) {
    static const scarp_vec2 places_m[] = {{0, 0},         {-700, 2200},  {700, 3400},
                                          {0, 5000},      {-3500, 8500}, {3500, 8500},
                                          {-1000, 10000}, {1500, 11500}};
    batch->count = 0;
    for (size_t i = 0; i < sizeof places_m / sizeof *places_m; i++) {
        add_sample(batch, at, (float)places_m[i].x, (float)places_m[i].z);
    }
    kernels->shape_land(patterns, 2048, batch);
    const float *h = batch->heights_m;
    float basin_m = fmaxf(h[1], -20) + fmaxf(h[2], -20) + fmaxf(h[3], -20);
    return (h[4] + h[5] + h[6] + h[7]) / 4 - 2 * basin_m - 3.5F * fabsf(h[0] - 260);
}

static float sample_distance_m(int sample) {
    float step = (float)(sample + 1);
    return step * (20 + step * step);
}

/// The vertical angles that each kind of ground takes up in a view, summed over its rays.
typedef struct view_angles {
    float water;
    float peaks;    ///< Far ground, counted by its height.
    float blocking; ///< Near ground above the eye.
} view_angles;

static void add_ray(const float *heights_m, float eye_m, view_angles *seen) {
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

static float score_point(const land_noise *patterns, const synthesis_kernels *kernels,
                         land_batch *batch, candidate at) {
    batch->count = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        float east_share = 0.27F * (float)ray - 0.135F * (RAYS - 1);
        for (int i = 0; i < RAY_SAMPLES; i++) {
            add_sample(batch, at, sample_distance_m(i) * east_share, sample_distance_m(i));
        }
    }
    add_sample(batch, at, 0, 0);
    add_sample(batch, at, -LAND_SPACING_M, 0);
    add_sample(batch, at, LAND_SPACING_M, 0);
    add_sample(batch, at, 0, -LAND_SPACING_M);
    add_sample(batch, at, 0, LAND_SPACING_M);
    kernels->shape_land(patterns, LAND_SPACING_M, batch);

    const float *here_m = batch->heights_m + VIEW_SAMPLES;
    float score = -0.1F * fmaxf(60 - here_m[0], 0);
    for (int i = 1; i <= 4; i++) {
        score -= 10 * fmaxf(fabsf(here_m[i] - here_m[0]) / LAND_SPACING_M - 0.16F, 0);
    }
    view_angles seen = {0};
    for (ptrdiff_t ray = 0; ray < RAYS; ray++) {
        add_ray(batch->heights_m + ray * RAY_SAMPLES, fmaxf(here_m[0], 0) + 1.7F, &seen);
    }
    return score + seen.peaks * (0.12F + 2 * sqrtf(seen.water)) - 2 * seen.blocking;
}

/// Keeps the `count` best candidates, best first.
static void insert_ranked(candidate *best, int count, candidate entry) {
    for (int i = 0; i < count; i++) {
        if (entry.score > best[i].score) {
            candidate beaten = best[i];
            best[i] = entry;
            entry = beaten;
        }
    }
}

noise_position choose_start_point(const land_noise *patterns, const synthesis_kernels *kernels) {
    land_batch batch = {0};
    candidate regions[SHORTLIST];
    for (int i = 0; i < SHORTLIST; i++) {
        regions[i] = (candidate){.score = -INFINITY};
    }
    for (uint32_t i = 0; i < REGIONS; i++) {
        candidate at = {i * 0xc13fa9a9U, i * 0x91e10da5U, 0};
        at.score = score_region(patterns, kernels, &batch, at);
        insert_ranked(regions, SHORTLIST, at);
    }
    candidate best = {.score = -INFINITY};
    for (int i = 0; i < SHORTLIST * POINTS_A_SIDE * POINTS_A_SIDE; i++) {
        candidate at = regions[i / (POINTS_A_SIDE * POINTS_A_SIDE)];
        at.x +=
            (uint32_t)((i % POINTS_A_SIDE - POINTS_A_SIDE / 2) * POINT_STEP_M * LAND_UNITS_PER_M);
        at.z += (uint32_t)((i / POINTS_A_SIDE % POINTS_A_SIDE - POINTS_A_SIDE / 2) * POINT_STEP_M *
                           LAND_UNITS_PER_M);
        at.score = score_point(patterns, kernels, &batch, at);
        insert_ranked(&best, 1, at);
    }
    return (noise_position){best.x, best.z};
}
