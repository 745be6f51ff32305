#include "dataset/raster/raster_cache.h"

#include "base/box.h"

#include <string.h>

enum {
    TILE_SIDE = 256, ///< That of a usual tiled file.
    STRIP_ROWS = 8,
    HELD_ROWS = 4 * TILE_SIDE, ///< A row of an export's chunks, and the tiles above and below.
    MOST_TILES = 1024,         ///< Past this, the tiles at a chunk's edge are decoded again.
};

bool raster_cache_init(raster_cache *cache, raster *grid) {
    scarp_texel size = grid->by_rows || grid->in_strips ? (scarp_texel){grid->cols, STRIP_ROWS}
                                                        : (scarp_texel){TILE_SIDE, TILE_SIDE};
    int64_t count = ceil_div(grid->cols, size.x) * ceil_div(min_i64(grid->rows, HELD_ROWS), size.z);
    *cache = (raster_cache){grid, size,
                            tile_cache_create((int)min_i64(count, MOST_TILES),
                                              (size_t)(size.x * size.z) * sizeof(float))};
    return cache->blocks;
}

static scarp_status copy_block(const raster_cache *cache, int64_t index, scarp_box box,
                               float *heights_m, ptrdiff_t stride, scarp_error *error) {
    scarp_box own = raster_chunk(cache->grid->cols, cache->grid->rows, cache->block_size, index);
    bool to_read = false;
    float *block_m = tile_cache_acquire(cache->blocks, index + 1, &to_read);
    if (to_read) {
        scarp_status status = raster_read_heights(cache->grid, own, block_m, box_width(own), error);
        tile_cache_finish(cache->blocks, block_m, status == SCARP_OK);
        if (status != SCARP_OK) {
            return status;
        }
    }
    scarp_box part = box_intersect(own, box);
    for (int64_t z = part.min.z; z < part.max.z; z++) {
        memcpy(heights_m + (z - box.min.z) * stride + part.min.x - box.min.x,
               block_m + (z - own.min.z) * box_width(own) + part.min.x - own.min.x,
               (size_t)box_width(part) * sizeof *block_m);
    }
    tile_cache_release(cache->blocks, block_m, true);
    return SCARP_OK;
}

scarp_status raster_cache_read(const raster_cache *cache, scarp_box box, float *heights_m,
                               ptrdiff_t stride, scarp_error *error) {
    scarp_texel size = cache->block_size;
    int64_t across = ceil_div(cache->grid->cols, size.x);
    scarp_status status = SCARP_OK;
    for (int64_t z = box.min.z / size.z; status == SCARP_OK && z * size.z < box.max.z; z++) {
        for (int64_t x = box.min.x / size.x; status == SCARP_OK && x * size.x < box.max.x; x++) {
            status = copy_block(cache, z * across + x, box, heights_m, stride, error);
        }
    }
    return status;
}
