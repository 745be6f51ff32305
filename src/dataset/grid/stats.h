// The range of a terrain's heights, and the number of its voids.
#pragma once

#include "dataset/raster/raster.h"

#include <math.h>

/// What counting starts from.
#define EMPTY_STATS ((scarp_dataset_info){.min_m = INFINITY, .max_m = -INFINITY})

/// Widens `info`'s range by the heights, and counts their NaNs.
void stats_add_heights(const float *heights_m, int64_t count, scarp_dataset_info *info);

/// Adds what `part` has counted to `whole`.
void stats_merge(scarp_dataset_info *whole, const scarp_dataset_info *part);

/// Fails if no sample was valid.
scarp_status stats_require_heights(const scarp_dataset_info *info, const char *path,
                                   scarp_error *error);

/// Reads all of the heights, and sets those of `info`'s fields. Fails if no sample is valid.
scarp_status stats_measure(raster *heights, scarp_dataset_info *info, scarp_error *error);
