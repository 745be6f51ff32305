// The endless procedural world, as a source whose level 0 has texels of 16 m.
#pragma once

#include "world/procedural/start_point.h"

#include <scarp/source.h>

enum {
    LAND_VERSION = 1, ///< Goes up if a seed's heights change, as saved edits would no longer fit.
};

typedef struct land {
    const synthesis_kernels *kernels;
    land_noise patterns;
    noise_position origin; ///< The position in the noise where x and z are 0.
} land;

/// The origin is on gentle ground, with a view to the north.
land land_make(uint64_t seed, const synthesis_kernels *kernels);

/// `world` must outlive the source.
scarp_source land_source(land *world);
