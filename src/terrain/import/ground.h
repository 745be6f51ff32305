// Works out how large a raster is on the ground, and where on Earth it lies.
#pragma once

#include "terrain/import/chart.h"
#include "terrain/import/raster.h"

typedef struct ground {
    scarp_vec2 spacing_m;
    bool on_earth;
    chart degrees; ///< Longitude in `x` and latitude in `z`. Longitude does not wrap.
} ground;

/// Also settles the raster's scale and offset, guessing what neither the file nor `desc` says.
scarp_status ground_measure(raster *grid, const scarp_dataset_desc *desc, ground *measured,
                            scarp_error *error);

/// Samples from the first to the last, or 1 if there is only one: what a chart's share is of.
scarp_vec2 ground_span(int64_t cols, int64_t rows);

/// Guesses a heightmap's scale, or the spacing if there is none yet, from how steep it is.
scarp_status relief_guess(raster *grid, scarp_vec2 *spacing_m, scarp_error *error);
