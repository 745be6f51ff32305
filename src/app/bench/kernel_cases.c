#include "app/bench/kernel_cases.h"

#include "base/angles.h"
#include "base/clock.h"
#include "base/simd.h"
#include "dataset/pack/tile_codec.h"
#include "software/error_pyramid.h"
#include "world/procedural/detail.h"
#include "world/procedural/land.h"
#include "world/terrain_internal.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, SEED = 1 };

static const scarp_box SQUARE = {{0, 0}, {SIDE, SIDE}};

static const synthesis_kernels *synthesis(bool fast) {
    return fast ? synthesis_simd() : synthesis_scalar();
}

static void time_fill(const scarp_source *source, int number, kernel_run *result) {
    double start_ms = clock_ms();
    source->fill(source->user, number, SQUARE, result->values);
    result->elapsed_ms = clock_ms() - start_ms;
    result->items = result->value_count = SIDE * SIDE;
}

static bool make_land(bool fast, kernel_run *result) {
    land world = land_make(SEED, synthesis(fast));
    scarp_source source = land_source(&world);
    time_fill(&source, 0, result);
    return true;
}

/// The few texels of land under the square are a small part of the time.
static bool invent_detail(bool fast, kernel_run *result) {
    land world = land_make(SEED, synthesis(fast));
    scarp_source base = land_source(&world);
    detail invented = detail_make(&base, SEED, 1, synthesis(fast));
    scarp_source source = detail_source(&invented);
    time_fill(&source, source.finest_level, result);
    return true;
}

static bool measure_errors(bool fast, kernel_run *result) {
    land world = land_make(SEED, synthesis(true));
    scarp_source source = land_source(&world);
    source.fill(source.user, 0, SQUARE, result->values);
    level lv = level_make(&source, 0);
    level_resize(&lv, SIDE);
    error_pyramid pyramid = {0};
    bool ready = error_pyramid_allocate(&pyramid, &lv);
    if (ready) {
        pyramid.measure_row = fast ? fastest_row_kernel() : measure_row_scalar;
        scarp_box window = scarp_bounds_window(&lv.bounds);
        toroidal_grid_write(&lv.heights, SQUARE, result->values);
        error_pyramid_update(&pyramid, &lv, window); // Touches the memory.
        double start_ms = clock_ms();
        error_pyramid_update(&pyramid, &lv, window);
        result->elapsed_ms = clock_ms() - start_ms;
        result->items = result->value_count = SIDE * SIDE;
        for (int i = 0; i < SIDE * SIDE; i++) {
            result->values[i] =
                bfloat16_value(error_pyramid_at(&pyramid, i % SIDE, i / SIDE)->error_m);
        }
    }
    error_pyramid_free(&pyramid);
    return ready;
}

typedef struct codec_memory {
    tile_coder coder;
    decoded_tile tile;
    uint8_t bytes[TILE_BYTES_LIMIT];
} codec_memory;

/// Encodes a tile of land in whole metres, as most elevation data is. Returns its size, or 0.
static size_t encode_land(codec_memory *memory, float *heights_m) {
    land world = land_make(SEED, synthesis(true));
    land_source(&world).fill(&world, 1, (scarp_box){.max = {TILE_SIDE, TILE_SIDE}}, heights_m);
    for (int i = 0; i < TILE_SAMPLES; i++) {
        heights_m[i] = floorf(heights_m[i]);
    }
    height_tile tile = {.heights_m = heights_m, .likely.step_m = 1};
    return tile_encode_heights(&memory->coder, &tile, memory->bytes);
}

/// The whole decoder is timed, with zstd, which both twins share.
static bool decode_tiles(bool fast, kernel_run *result) {
    enum { TILES = 200 };
    codec_memory *memory = calloc(1, sizeof *memory);
    if (!memory) {
        return false;
    }
    memory->coder.kernels = fast ? refine_fastest() : &REFINE_SCALAR;
    size_t size = encode_land(memory, result->values);
    bool done = size > 0;
    double start_ms = clock_ms();
    for (int i = 0; i < TILES && done; i++) {
        done = tile_decode_heights(&memory->coder, memory->bytes, size, NULL, &memory->tile);
    }
    result->elapsed_ms = clock_ms() - start_ms;
    result->items = (double)TILES * TILE_SAMPLES;
    result->value_count = TILE_SAMPLES;
    memcpy(result->values, memory->tile.heights_m, sizeof memory->tile.heights_m);
    tile_coder_release(&memory->coder);
    free(memory);
    return done;
}

/// A fan of shallow rays over a new terrain, so that neither twin finds any ground cached.
static bool cast_rays(bool fast, kernel_run *result) {
    enum { RAYS = 6, REACH_M = 10000, ABOVE_M = 50 };
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.seed = SEED, .detail = 1}, NULL);
    if (!terrain) {
        return false;
    }
    scarp_vec3 from_m = {0, scarp_terrain_height_m(terrain, (scarp_vec2){0, 0}) + ABOVE_M, 0};
    double start_ms = clock_ms();
    for (int i = 0; i < RAYS; i++) {
        scarp_vec3 direction = axes_of(10 + 360.0 * i / RAYS, -1).ahead;
        scarp_hit hit;
        bool found = (fast ? scarp_terrain_cast_ray
                           : cast_ray_cell_by_cell)(terrain, from_m, direction, REACH_M, &hit);
        result->values[i] = found ? (float)hit.distance_m : REACH_M;
    }
    result->elapsed_ms = clock_ms() - start_ms;
    result->items = result->value_count = RAYS;
    scarp_terrain_destroy(terrain);
    return true;
}

const kernel KERNELS[] = {
    {"procedural land", "texel", "scalar", VECTOR_KERNELS_NAME, .needs_vectors = true,
     .run = make_land},
    {"invented detail", "texel", "scalar", VECTOR_KERNELS_NAME, .needs_vectors = true,
     .run = invent_detail},
    {"pack decoding", "texel", "scalar", VECTOR_KERNELS_NAME, .needs_vectors = true,
     .run = decode_tiles},
    {"error metric", "texel", "scalar", VECTOR_KERNELS_NAME, .needs_vectors = true,
     .run = measure_errors},
    {"ray cast", "ray", "cell by cell", "skipping", .tolerance = 0.01F, .run = cast_rays},
};

const int KERNEL_COUNT = sizeof KERNELS / sizeof *KERNELS;
