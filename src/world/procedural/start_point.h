// Chooses where in a seed's noise the world's origin lies, which is where the viewer starts.
#pragma once

#include "world/procedural/kernels.h"

typedef struct noise_position {
    uint32_t x, z;
} noise_position;

/// Finds a gentle knoll that looks north over water to high peaks.
noise_position choose_start_point(const land_noise *patterns, const synthesis_kernels *kernels);
