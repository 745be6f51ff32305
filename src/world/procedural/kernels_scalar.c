#include "world/procedural/detail_kernel.h"
#include "world/procedural/land_kernel.h"

const synthesis_kernels *synthesis_scalar(void) {
    static const synthesis_kernels kernels = {shape_land, upsample, displace};
    return &kernels;
}
