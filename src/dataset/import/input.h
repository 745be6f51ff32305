// Opens a terrain's files, without reading their texels yet.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/folders.h"

/// Checks `desc`, and adds every file that opening it reads: tiles, imagery, sidecars and the
/// sources of a VRT. The first is of the heights. Even on failure it adds those that it finds.
scarp_status terrain_list_inputs(const scarp_dataset_desc *desc, path_list *inputs,
                                 scarp_error *error);

/// Opens a layer of `input` that is no file. The heights and their metadata come first.
typedef scarp_status layer_opener(terrain_input *input, const char *path, bool imagery,
                                  const scarp_dataset_desc *desc, scarp_error *error);

/// `desc` must have been checked, and must outlive the input. An opener is NULL for files. Close
/// the input whatever the outcome.
scarp_status terrain_input_open(terrain_input *input, const scarp_dataset_desc *desc,
                                layer_opener *open_heights, layer_opener *open_picture,
                                scarp_error *error);
void terrain_input_close(terrain_input *input);
