// Opens a terrain's files, without reading their texels yet.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/folders.h"

/// Checks `desc`, and lists its files with each folder replaced by the tiles in it. Free the list
/// whatever the outcome.
scarp_status terrain_list_files(const scarp_dataset_desc *desc, path_list *files,
                                scarp_error *error);

/// `desc` and `files` must outlive the input. Close it whatever the outcome.
scarp_status terrain_input_open(terrain_input *input, const scarp_dataset_desc *desc,
                                const path_list *files, scarp_error *error);
void terrain_input_close(terrain_input *input);
