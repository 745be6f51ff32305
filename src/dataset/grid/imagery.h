// Imagery and its coarser levels, filtered in linear light.
#pragma once

#include "dataset/grid/pyramid.h"
#include "dataset/raster/spool.h"

/// All zeros is an empty pyramid.
typedef struct imagery_pyramid {
    int level_count;
    spool levels[LEVEL_LIMIT];
} imagery_pyramid;

/// Free the pyramid whatever the outcome.
scarp_status imagery_pyramid_build(imagery_pyramid *pyramid, const raster *from,
                                   int64_t memory_limit, scarp_error *error);
void imagery_pyramid_free(imagery_pyramid *pyramid);

/// For a pyramid that is all in memory. Has the callback and the extent.
scarp_source imagery_pyramid_source(imagery_pyramid *pyramid);
