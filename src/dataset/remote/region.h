// A part of a remote layer at its finest zoom, as a raster like that of any file.
#pragma once

#include "dataset/raster/terrain_input.h"

/// Opens the heights or the imagery of `input` from `path`, and says how large the download is.
/// The region is `desc`'s box; or else for imagery the terrain, and for heights all that there is.
scarp_status region_open(terrain_input *input, const char *path, bool imagery,
                         const scarp_dataset_desc *desc, scarp_error *error);
