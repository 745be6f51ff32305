// The endless procedural world, as a source whose level 0 has texels of 16 m.
#pragma once

#include "terrain/synthesis/kernels.h"

#include <scarp/source.h>

/// Goes up whenever a seed gives other heights, since saved edits would no longer fit them.
enum { LAND_VERSION = 1 };

typedef struct land {
    const synthesis_kernels *kernels;
    land_patterns patterns;
    uint32_t origin_x, origin_z; ///< The place in the patterns where x and z are 0.
} land;

land land_make(uint64_t seed, const synthesis_kernels *kernels);

/// `world` must outlive the source.
scarp_source land_source(land *world);
