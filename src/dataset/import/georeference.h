// Works out how large a raster is on the ground, and where on Earth it lies.
#pragma once

#include "dataset/raster/terrain_input.h"

/// Sets the spacing and the degrees in `measured`. Also settles the raster's scale and offset,
/// guessing what neither the file nor `desc` says.
scarp_status georeference_resolve(raster *grid, const scarp_dataset_desc *desc,
                                  terrain_metadata *measured, scarp_error *error);

/// Sets the body and its radius from the ellipsoid in the well-known text, so that a pack needs
/// neither a field for them nor GDAL.
void identify_body(terrain_metadata *metadata);

/// The spacing that `desc` asks for, or else `otherwise_m`.
scarp_vec2 requested_spacing(const scarp_dataset_desc *desc, scarp_vec2 otherwise_m);

/// Guesses a heightmap's scale, or the spacing if there is none yet, from how steep it is.
scarp_status guess_scale_and_spacing(raster *grid, scarp_vec2 *spacing_m, scarp_error *error);
