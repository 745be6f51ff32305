// Many tiles as one raster, with no data in the gaps. Only a few are open at a time.
#pragma once

#include "dataset/raster/raster.h"
#include "system/folders.h"

/// Takes `files` over, and leaves zeros. `name` is for messages, and `desc` must outlive the
/// raster. Close it whatever the outcome.
scarp_status mosaic_open(raster *grid, const char *name, path_list *files,
                         const scarp_dataset_desc *desc, bool imagery, scarp_error *error);
