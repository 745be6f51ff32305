// The files that reading a terrain depends on, which no output may replace.
#pragma once

#include "system/folders.h"

#include <scarp/dataset.h>

/// Adds every file that opening `desc` reads: tiles in folders, imagery, sidecars and the sources
/// of a VRT. What cannot be listed is left out, since opening reports it. False for lack of memory.
bool dataset_list_inputs(const scarp_dataset_desc *desc, path_list *inputs);

/// Whether the file exists and starts as a pack does.
bool dataset_is_pack(const char *path);
