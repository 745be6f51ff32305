// The files that reading a terrain depends on, which no output may replace.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/folders.h"

/// Adds every file that opening `desc` reads: tiles in folders, imagery, sidecars and the sources
/// of a VRT. What cannot be listed is left out, since opening reports it. False for lack of memory.
bool dataset_list_inputs(const scarp_dataset_desc *desc, path_list *inputs);

/// Checks `desc`, and lists as above. An address is listed without its key.
scarp_status dataset_check_inputs(const scarp_dataset_desc *desc, path_list *inputs,
                                  scarp_error *error);

/// `terrain_input_open`, which reads a remote layer's region whole.
scarp_status dataset_open_inputs(terrain_input *input, const scarp_dataset_desc *desc,
                                 scarp_error *error);

/// Whether the file exists and starts as a pack does.
bool dataset_is_pack(const char *path);
