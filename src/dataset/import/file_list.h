// Finds the rasters that paths stand for.
#pragma once

#include "system/folders.h"

/// Adds the paths, with each folder replaced by the tiles in it. With `unpack`, archives are too.
scarp_status file_list_add(path_list *files, const char *const *paths, int count, bool unpack,
                           scarp_error *error);
