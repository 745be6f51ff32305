#define WITH_SIMD_LANES
#include "world/procedural/detail_kernel.h"
#include "world/procedural/land_kernel.h"

const synthesis_kernels *synthesis_simd(void) {
    static const synthesis_kernels kernels = {shape_land, upsample, displace};
    return LANES > 1 && (!HAVE_AVX2_KERNELS || cpu_has_avx2()) ? &kernels : NULL;
}
