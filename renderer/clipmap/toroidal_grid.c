#include "clipmap/toroidal_grid.h"

void toroidal_grid_write(toroidal_grid *grid, scarp_box box, const float *heights_m) {
    float min_m = grid->min_m;
    float max_m = grid->max_m;
    bool has_voids = grid->has_voids;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        float *stored = toroidal_grid_at(grid, box.min.x, z);
        for (int64_t x = box.min.x; x < box.max.x; x++, heights_m++, stored += grid->stride) {
            *stored = *heights_m;
            min_m = *heights_m < min_m ? *heights_m : min_m;
            max_m = *heights_m > max_m ? *heights_m : max_m;
            has_voids |= isnan(*heights_m) != 0;
        }
    }
    grid->min_m = min_m;
    grid->max_m = max_m;
    grid->has_voids = has_voids;
}
