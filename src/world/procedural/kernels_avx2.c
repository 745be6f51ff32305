#include "base/simd.h"
#include "world/procedural/kernels.h"

#include <stddef.h>

#if HAVE_AVX2_KERNELS
#define LANES 8
#include "world/procedural/detail_kernel.h"
#include "world/procedural/land_kernel.h"
#endif

const synthesis_kernels *synthesis_avx2(void) {
#if HAVE_AVX2_KERNELS
    static const synthesis_kernels kernels = {shape_land, upsample, displace};
    return cpu_has_avx2() ? &kernels : NULL;
#else
    return NULL;
#endif
}
