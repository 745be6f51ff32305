#include "terrain/synthesis/land_kernel.h"

const synthesis_kernels *synthesis_scalar(void) {
    static const synthesis_kernels kernels = {shape_land};
    return &kernels;
}
