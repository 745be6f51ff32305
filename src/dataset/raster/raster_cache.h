// A raster's heights, read through a cache of its blocks. It holds enough of them that a pass from
// north to south decodes each once, even if its boxes overlap and come from several threads.
#pragma once

#include "dataset/raster/raster.h"
#include "system/tile_cache.h"

typedef struct raster_cache {
    raster *grid;
    scarp_texel block_size;
    tile_cache *blocks;
} raster_cache;

/// False for lack of memory. Destroy `blocks` afterwards.
bool raster_cache_init(raster_cache *cache, raster *grid);

/// As `raster_read_heights`.
scarp_status raster_cache_read(const raster_cache *cache, scarp_box box, float *heights_m,
                               ptrdiff_t stride, scarp_error *error);
