// The endless procedural world, as a source whose level 0 has texels of 16 m.
#pragma once

#include "world/procedural/start_point.h"

#include <scarp/source.h>

typedef struct land {
    const synthesis_kernels *kernels;
    land_noise patterns;
    noise_position origin; ///< The position in the noise where x and z are 0.
} land;

/// The origin is on gentle ground, with a view to the north.
land land_make(uint64_t seed, const synthesis_kernels *kernels);

/// Fills a box of a level, without what texels of `band_m` would alias.
void land_fill(const land *world, int level, float band_m, scarp_box box, float *heights_m);

/// `world` must outlive the source.
scarp_source land_source(land *world);
