// Prints a checksum of procedural heights from the scalar kernels, and then from the vector ones.
// It needs no library, so that .ci/neon can cross-compile it.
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

static void print_checksum(const synthesis_kernels *kernels) {
    uint64_t sum = 0;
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
    }
    printf("%016llx\n", (unsigned long long)sum);
}

int main(void) {
    print_checksum(synthesis_scalar());
    print_checksum(synthesis_simd());
    return 0;
}
