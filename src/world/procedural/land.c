#include "world/procedural/land.h"

#include "base/box.h"

#include <string.h>

static uint32_t position_of(int64_t texel, int level) {
    return (uint32_t)((uint64_t)texel * LAND_SPACING_M * LAND_UNITS_PER_M << level);
}

/// Shapes the texels of `box` from `*next` on, as many as fit, and moves `*next` past them.
static void shape_batch(const land *world, int level, float band_m, scarp_box box,
                        scarp_texel *next, land_batch *batch) {
    uint32_t step = position_of(1, level);
    int count = 0;
    while (count < LAND_BATCH && next->z < box.max.z) {
        uint32_t x = world->origin.x + position_of(next->x, level);
        uint32_t z = world->origin.z + position_of(next->z, level);
        int64_t run = min_i64(LAND_BATCH - count, box.max.x - next->x);
        for (int64_t i = 0; i < run; i++, count++, x += step) {
            batch->x[count] = x;
            batch->z[count] = z;
        }
        next->x += run;
        if (next->x == box.max.x) {
            *next = (scarp_texel){box.min.x, next->z + 1};
        }
    }
    batch->count = count;
    world->kernels->shape_land(&world->patterns, band_m, batch);
}

void land_fill(const land *world, int level, float band_m, scarp_box box, float *heights_m) {
    land_batch batch = {0};
    scarp_texel next = box.min;
    for (int64_t done = 0; done < box_area(box); done += batch.count) {
        shape_batch(world, level, band_m, box, &next, &batch);
        memcpy(heights_m + done, batch.heights_m, (size_t)batch.count * sizeof(float));
    }
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    land_fill(user, level, ldexpf(LAND_SPACING_M, level), box, texels);
}

/// No height is outside these: they add up the extremes of every term.
enum { LOWEST_M = -2000, HIGHEST_M = 6000 };

/// How far a finer level can be from each level's triangles, where the amplitude is 1. Each octave
/// of gullies steers the next, so no useful bound can be derived. These are at least half as much
/// again as the most found at 20 million places a level.
static const float ERRORS_M[] = {0, 150, 250, 460, 700, 1000, 1600, 2750, 4200};

static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    const int measured = sizeof ERRORS_M / sizeof *ERRORS_M;
    int sampled = level;
    while (sampled < measured && max_i64(box_width(box), box_height(box)) > 11) {
        box = (scarp_box){{floor_div(box.min.x, 2), floor_div(box.min.z, 2)},
                          {floor_div(box.max.x, 2) + 1, floor_div(box.max.z, 2) + 1}};
        sampled++;
    }
    if (sampled >= measured || box_is_empty(box)) {
        *found = (scarp_range){LOWEST_M, HIGHEST_M,
                               level < measured ? ERRORS_M[level] : HIGHEST_M - LOWEST_M};
        return true;
    }
    land_batch batch = {0};
    scarp_texel next = box.min;
    shape_batch(user, sampled, ldexpf(LAND_SPACING_M, sampled), box, &next, &batch);
    float min_m = HIGHEST_M;
    float max_m = LOWEST_M;
    float amplitude = 0;
    for (int i = 0; i < batch.count; i++) {
        min_m = fminf(min_m, batch.heights_m[i]);
        max_m = fmaxf(max_m, batch.heights_m[i]);
        amplitude = fmaxf(amplitude, batch.amplitude[i]);
    }
    const float amplitude_per_m = 2e-4F; // The fastest that it changes between the samples.
    amplitude = fminf(amplitude + ldexpf(LAND_SPACING_M * amplitude_per_m, sampled), 1);
    *found = (scarp_range){fmaxf(min_m - amplitude * ERRORS_M[sampled], LOWEST_M),
                           fminf(max_m + amplitude * ERRORS_M[sampled], HIGHEST_M),
                           amplitude * ERRORS_M[level]};
    return true;
}

land land_make(uint64_t seed, const synthesis_kernels *kernels) {
    static const double fields_m[LAND_FIELDS] = {[LAND_CONTINENT] = 90000,
                                                 [LAND_HIGHLAND] = 48000,
                                                 [LAND_RANGES] = 19000,
                                                 [LAND_SUMMITS] = 6500};
    static const double warps_m[WARP_OCTAVES] = {1100, 240};
    static const double gullies_m[GULLY_OCTAVES] = {3300, 1580, 760, 365, 175, 84};
    const double unit_m = 1.0 / LAND_UNITS_PER_M;
    land world = {.kernels = kernels};
    rng_state rng = {seed ^ 13}; // Gives the default seed a first view that was picked by eye.
    for (int i = 0; i < LAND_FIELDS; i++) {
        world.patterns.fields[i] = lattice_make(&rng, fields_m[i], unit_m);
    }
    for (int i = 0; i < WARP_OCTAVES; i++) {
        world.patterns.warps[i] = lattice_make(&rng, warps_m[i], unit_m);
    }
    for (int i = 0; i < GULLY_OCTAVES; i++) {
        world.patterns.gullies[i] = lattice_make(&rng, gullies_m[i], unit_m);
    }
    world.origin = choose_start_point(&world.patterns, kernels);
    return world;
}

scarp_source land_source(land *world) {
    return (scarp_source){
        .fill = fill, .range = range, .user = world, .spacing_m = {LAND_SPACING_M, LAND_SPACING_M}};
}
