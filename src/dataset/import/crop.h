// Cuts an input that is on disk down to a region in degrees.
#pragma once

#include "dataset/raster/terrain_input.h"

/// Keeps the samples that enclose the descriptor's region, and the imagery over them if it is open.
scarp_status crop_to_region(terrain_input *input, const scarp_dataset_desc *desc,
                            scarp_error *error);
