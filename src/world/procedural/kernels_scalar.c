#include "world/procedural/detail_kernel.h"
#include "world/procedural/land_kernel.h"

const synthesis_kernels *synthesis_scalar(void) {
    static const synthesis_kernels kernels = {shape_land, double_grid, roughen_grid};
    return &kernels;
}
