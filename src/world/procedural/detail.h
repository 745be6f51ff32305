// Invented detail: levels below a source's finest, down to texels of 0.25 to 0.5 m. Each is the one
// above it, interpolated, plus one octave of relief.
#pragma once

#include "base/source_limits.h"
#include "world/features/feature_layer.h"
#include "world/procedural/kernels.h"

#include <scarp/source.h>

typedef struct detail_level {
    lattice grid;
    float bend_m;   ///< The most that interpolation moves a texel off the triangles above.
    float relief_m; ///< The most that relief then moves it.
    float error_m;  ///< The sum of both over all finer levels.
} detail_level;

typedef struct detail {
    const synthesis_kernels *kernels;
    scarp_source base;
    feature_layer *features; ///< Optional. They shape the invented levels.
    int finest_level;
    detail_level levels[1 - FINEST_LEVEL]; ///< Indexed by minus the level.
} detail;

/// `base` has its spacing set. An `amount` of 0 only interpolates.
detail detail_make(const scarp_source *base, uint64_t seed, double amount,
                   const synthesis_kernels *kernels);

/// `self` must outlive the source.
scarp_source detail_source(detail *self);
