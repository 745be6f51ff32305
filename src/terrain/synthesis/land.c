#include "terrain/synthesis/land.h"

#include "box.h"

#include <string.h>

enum { SPACING_M = 16 };

static uint32_t place_of(int64_t texel, int level) {
    return (uint32_t)((uint64_t)texel * SPACING_M * LAND_UNITS_PER_M << level);
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    const land *world = user;
    uint32_t x[LAND_BATCH] = {0};
    uint32_t z[LAND_BATCH] = {0};
    float heights_m[LAND_BATCH];
    float ruggedness[LAND_BATCH];
    scarp_texel at = box.min;
    int64_t area = box_area(box);
    for (int64_t done = 0; done < area; done += LAND_BATCH) {
        int count = (int)min_i64(area - done, LAND_BATCH);
        for (int i = 0; i < count; i++) {
            x[i] = world->origin_x + place_of(at.x, level);
            z[i] = world->origin_z + place_of(at.z, level);
            if (++at.x == box.max.x) {
                at = (scarp_texel){box.min.x, at.z + 1};
            }
        }
        world->kernels->land(&world->patterns, ldexpf(SPACING_M, level), x, z, count, heights_m,
                             ruggedness);
        memcpy((float *)texels + done, heights_m, (size_t)count * sizeof(float));
    }
}

land land_make(uint64_t seed, const synthesis_kernels *kernels) {
    const double unit_m = 1.0 / LAND_UNITS_PER_M;
    land world = {.kernels = kernels};
    world.patterns.continent = lattice_make(&seed, 70000, unit_m);
    world.patterns.coast = lattice_make(&seed, 19000, unit_m);
    world.patterns.belt = lattice_make(&seed, 52000, unit_m);
    world.patterns.valley = lattice_make(&seed, 15000, unit_m);
    world.patterns.bend = lattice_make(&seed, 4700, unit_m);
    world.patterns.crest = lattice_make(&seed, 9000, unit_m);
    double cell_m = 2900;
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        world.patterns.gullies[octave] = lattice_make(&seed, cell_m, unit_m);
        cell_m *= 0.48;
    }
    return world;
}

scarp_source land_source(land *world) {
    return (scarp_source){.fill = fill, .user = world, .spacing_m = {SPACING_M, SPACING_M}};
}
