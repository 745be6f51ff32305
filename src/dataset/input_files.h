// The files that reading a terrain depends on, which no output may replace.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/folders.h"

/// Checks `desc`, and lists its files. An address is listed without its key.
scarp_status dataset_check_inputs(const scarp_dataset_desc *desc, path_list *inputs,
                                  scarp_error *error);

/// `terrain_input_open`, which reads a remote layer's region whole.
scarp_status dataset_open_inputs(terrain_input *input, const scarp_dataset_desc *desc,
                                 scarp_error *error);
