// Works out how large a raster is on the ground, and where on Earth it lies.
#pragma once

#include "dataset/import/input.h"

/// Sets the spacing and the degrees in `measured`. Also settles the raster's scale and offset,
/// guessing what neither the file nor `desc` says.
scarp_status ground_measure(raster *grid, const scarp_dataset_desc *desc, terrain_facts *measured,
                            scarp_error *error);

/// Sets the body and its radius from the ellipsoid in the well-known text, so that a pack needs
/// neither a field for them nor GDAL.
void identify_body(terrain_facts *facts);

/// The spacing that `desc` asks for, or else `otherwise_m`.
scarp_vec2 ground_given_spacing(const scarp_dataset_desc *desc, scarp_vec2 otherwise_m);

/// Samples from the first to the last, or 1 if there is only one: what a chart's share is of.
scarp_vec2 ground_span(int64_t cols, int64_t rows);

/// Guesses a heightmap's scale, or the spacing if there is none yet, from how steep it is.
scarp_status relief_guess(raster *grid, scarp_vec2 *spacing_m, scarp_error *error);
