// Many tiles as one raster, with no data in the gaps. Only a few are open at a time.
#pragma once

#include "dataset/raster/raster.h"
#include "system/folders.h"

/// Tiles are placed by their georeferencing, or else by names that hold "x0_y0". `desc` and `files`
/// must outlive the raster. Close it whatever the outcome.
scarp_status mosaic_open(raster *grid, const scarp_dataset_desc *desc, const path_list *files,
                         scarp_error *error);
