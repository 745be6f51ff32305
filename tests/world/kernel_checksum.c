// Prints a checksum of what the scalar kernels compute, and then of what the vector ones do.
// It needs no library, so that .ci/neon can cross-compile it.
#include "base/hash.h"
#include "dataset/pack/refine.h"
#include "software/geometric_error.h"
#include "world/drainage/drainage.h"
#include "world/procedural/detail.h"
#include "world/procedural/land.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLS = 67, ROWS = 31 };

static uint64_t add_level(uint64_t sum, const scarp_source *source, int level, scarp_texel min) {
    float heights_m[COLS * ROWS];
    source->fill(source->user, level, (scarp_box){min, {min.x + COLS, min.z + ROWS}}, heights_m);
    for (int i = 0; i < COLS * ROWS; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &heights_m[i], sizeof bits);
        sum = rng_fork((rng_state){sum}, isnan(heights_m[i]) ? -1 : (int64_t)bits).state;
    }
    return sum;
}

/// A source with a void in it, for the kernels' handling of NaN.
static void fill_with_void(void *user, int level, scarp_box box, void *texels) {
    const scarp_source *ground = user;
    ground->fill(ground->user, level, box, texels);
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++, height_m++) {
            *height_m = x == 2 && z == 1 ? NAN : *height_m;
        }
    }
}

static uint64_t add_decoding(uint64_t sum, const refine_kernels *kernels) {
    uint32_t rows[5][COLS];
    for (int i = 0; i < 5 * COLS; i++) {
        rows[i / COLS][i % COLS] = (uint32_t)rng_fork((rng_state){1}, i).state;
    }
    uint32_t restored[COLS];
    uint32_t both[2 * COLS];
    float heights_m[2 * COLS];
    kernels->widen((uint8_t *)rows[0], 0, COLS, rows[4]);
    kernels->widen((uint8_t *)rows[1], 24, COLS, rows[4]);
    kernels->restore((neighbours){{rows[0], rows[1]}, {rows[2], rows[3]}}, rows[4], COLS, restored);
    kernels->interleave(rows[0], restored, COLS, both);
    kernels->dequantize(both, (quantization){.step_m = 0.1, .base_m = -7.3}, 2 * COLS - 1,
                        heights_m);
    return hash_bytes(hash_bytes(sum, both, sizeof both), heights_m, sizeof(float[2 * COLS - 1]));
}

static uint64_t add_errors(uint64_t sum, row_kernel *measure_row) {
    enum { WIDTH = 128 };
    error_cell rows[7][WIDTH];
    for (int i = 0; i < 7 * WIDTH; i++) {
        uint64_t bits = rng_fork((rng_state){2}, i).state;
        bfloat16 error_m = (bfloat16)(0x4000 + (bits >> 32) % 512); // From 2 to 32.
        rows[i / WIDTH][i % WIDTH] = (error_cell){i == 40 ? NAN : (float)(bits % 999) / 7, error_m,
                                                  (bfloat16)(error_m + 99)};
    }
    for (int way = 0; way < 8; way++) {
        measure_row(&(diamond_row){
            rows[0], 3 + way, 3 + COLS, WIDTH - 1, rows[1], rows[2], .lean = way % 2, .z = way,
            .flip = way & 2, .children = {way < 6 ? rows[3] : NULL, rows[4], rows[5], rows[6]},
            .child_offsets = {-1, 1, 0, 1}, .child_shift = way / 4, .child_mask = WIDTH - 1,
            .border_error_m = 5});
        sum = hash_bytes(sum, rows[0], sizeof rows[0]);
    }
    return sum;
}

static void print_checksum(const synthesis_kernels *kernels, const refine_kernels *decoding,
                           row_kernel *measure_row) {
    uint64_t sum = add_errors(add_decoding(HASH_START, decoding), measure_row);
    for (uint64_t seed = 0; kernels && seed < 3; seed++) {
        land world = land_make(seed, kernels);
        scarp_source ground = land_source(&world);
        scarp_source base = {fill_with_void, &ground, .spacing_m = ground.spacing_m};
        detail fine = detail_make(&base, seed, 1, kernels);
        scarp_source source = detail_source(&fine);
        for (int level = source.finest_level; level <= 14; level++) {
            sum = add_level(sum, &source, level, (scarp_texel){-7, -5});
            sum = add_level(sum, &source, level, (scarp_texel){123457, -411});
        }
        drainage rivers;
        bool has_memory = drainage_init(&rivers, &world);
        scarp_source drained = drainage_source(&rivers);
        for (int level = 0; level <= FILLED_LEVEL && has_memory && seed == 0; level++) {
            sum = add_level(sum, &drained, level, (scarp_texel){20, 20});
        }
        drainage_free(&rivers);
    }
    printf("%016llx\n", (unsigned long long)sum);
}

int main(void) {
    print_checksum(synthesis_scalar(), &REFINE_SCALAR, measure_row_scalar);
    print_checksum(synthesis_simd(), refine_fastest(), fastest_row_kernel());
    return 0;
}
