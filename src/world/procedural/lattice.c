#include "world/procedural/kernels.h"

#include <math.h>

/// The high half of SplitMix64 before its last xorshift. Every seed's world depends on these bits.
static uint32_t next_bits(rng_state *seed) {
    uint32_t bits = (uint32_t)(rng_next(seed) >> 32);
    return bits ^ bits >> 31;
}

lattice lattice_make(rng_state *seed, double cell_m, double unit_m) {
    // The rotation's scale comes out from 32 to 64: long enough to round to integers with little
    // loss. Only exactly rounded operations are used, so that every machine makes the same lattice.
    int exponent = 0;
    double length = 32 / frexp(cell_m / unit_m, &exponent);
    double tangent = 0.2 + 0.6 * ldexp(next_bits(seed), -32);
    double cosine = length / sqrt(1 + tangent * tangent);
    lattice grid = {.cosine = (int32_t)lround(cosine),
                    .sine = (int32_t)lround(cosine * tangent) * (next_bits(seed) & 1 ? 1 : -1),
                    .bits = exponent + 5};
    grid.shift_u = next_bits(seed);
    grid.shift_v = next_bits(seed);
    grid.salt = next_bits(seed);
    length = sqrt(grid.cosine * grid.cosine + grid.sine * grid.sine);
    grid.per_size = ldexpf(1, -grid.bits);
    grid.cell_m = (float)(ldexp(unit_m, grid.bits) / length);
    grid.unit_cosine = (float)(grid.cosine / length);
    grid.unit_sine = (float)(grid.sine / length);
    return grid;
}
