#include "fire/fuel.h"

/// As in shaders/fire/fuel.frag.
enum { HANDLE, WRAPPING, LOG, STONE, ASH };

enum { LOGS = 9, STONES = 12 };

void fuel_add_torch(shape *into) {
    const lathe_ring handle[] = {{0, 0, 1},        {0.01F, 0.13F, 1}, {0.3F, 0.145F, 1},
                                 {0.6F, 0.15F, 1}, {0.8F, 0.165F, 1}, {1, 0.18F, 0.6F}};
    shape_add_lathe(
        into,
        &(lathe){
            .from = {0, -1, 0}, LATHE_RINGS(handle), .sides = 14, .part = HANDLE, .lumps = 0.04F});
    const lathe_ring head[] = {{0, 0.15F, 0.3F},  {0.02F, 0.22F, 0.7F}, {0.12F, 0.255F, 1},
                               {0.2F, 0.25F, 1},  {0.3F, 0.3F, 1},      {0.42F, 0.305F, 1},
                               {0.53F, 0.34F, 1}, {0.66F, 0.335F, 1},   {0.78F, 0.345F, 1},
                               {0.9F, 0.31F, 1},  {0.97F, 0.22F, 1},    {1, 0, 1}};
    shape_add_lathe(into, &(lathe){.from = {0, -0.95F, 0},
                                   .to = {0, 0.25F, 0},
                                   LATHE_RINGS(head),
                                   .sides = 18,
                                   .part = WRAPPING,
                                   .lumps = 0.035F});
}

void fuel_add_pile(shape *into) {
    const lathe_ring bed[] = {{0, 0.8F, 0.3F}, {0.8F, 0.72F, 0.5F}, {0.93F, 0.4F, 1}, {1, 0, 1}};
    shape_add_lathe(
        into,
        &(lathe){
            .from = {0, -0.4F, 0}, .to = {0, 0.1F, 0}, LATHE_RINGS(bed), .sides = 12, .part = ASH});
    rng_state rng = {1};
    for (int i = 0; i < LOGS; i++) {
        float turn = 2 * GLM_PIf * ((float)i + rng_uniform(&rng, -0.3F, 0.3F)) / LOGS;
        float radius = rng_uniform(&rng, 0.04F, 0.062F);
        float top = rng_uniform(&rng, 0.45F, 0.8F);
        const lathe_ring rings[] = {
            {0, radius, 0.5F}, {0.5F, radius, 1}, {1, 0.75F * radius, 1}, {1.01F, 0, 1}};
        shape_add_lathe(into, &(lathe){.from = {0.68F * cosf(turn), -0.2F, 0.68F * sinf(turn)},
                                       .to = {0.08F * cosf(turn + 2), top, 0.08F * sinf(turn + 2)},
                                       LATHE_RINGS(rings),
                                       .sides = 7,
                                       .part = LOG,
                                       .lumps = 0.12F,
                                       .seed = rng_next(&rng)});
    }
    for (int i = 0; i < STONES; i++) {
        float turn = 2 * GLM_PIf * ((float)i + rng_uniform(&rng, -0.15F, 0.15F)) / STONES;
        float radius = rng_uniform(&rng, 0.13F, 0.2F);
        const lathe_ring rings[] = {
            {0, radius, 0.2F}, {0.72F, 1.1F * radius, 0.7F}, {0.94F, 0.7F * radius, 1}, {1, 0, 1}};
        shape_add_lathe(into,
                        &(lathe){.from = {0.8F * cosf(turn), -0.4F, 0.8F * sinf(turn)},
                                 .to = {0.76F * cosf(turn), 0.9F * radius, 0.76F * sinf(turn)},
                                 LATHE_RINGS(rings),
                                 .sides = 7,
                                 .part = STONE,
                                 .lumps = 0.22F,
                                 .seed = rng_next(&rng)});
    }
}
