// A set-associative LRU cache of small tiles of a source, on any level. Safe from any thread.
#pragma once

#include "base/box.h"

#include <pthread.h>
#include <scarp/source.h>
#include <stdatomic.h>
#include <string.h>

enum {
    QUERY_TILE_CELLS = 16,
    QUERY_TILE_SIZE = QUERY_TILE_CELLS + 1, ///< Neighbours share their edge texels.
    QUERY_TILE_WAYS = 4,
};

typedef struct query_key {
    int level;
    int64_t x, z; ///< In tiles.
} query_key;

typedef struct query_tile {
    scarp_range range; ///< Infinite where the source cannot say, and on the finest level.
    /// NaN outside the extent. Above the finest level, all are NaN if the range is infinite.
    float heights_m[QUERY_TILE_SIZE * QUERY_TILE_SIZE];
} query_tile;

typedef struct query_slot {
    query_key key;
    uint64_t last_use; ///< 0 for an empty slot.
    double expires_ms; ///< For a tile made from a coarser level; otherwise 0.
} query_slot;

typedef struct query_cache {
    const scarp_source *source;
    atomic_bool waits; ///< For ground that is not ready. Otherwise coarser ground stands in.
    size_t set_count;
    pthread_mutex_t lock; ///< Guards all that follows.
    uint64_t revision, use_count;
    query_slot *slots;
    query_tile *tiles;
} query_cache;

/// `size_bytes` is 0 for the default. False if memory runs out; free it even then.
bool query_cache_init(query_cache *cache, const scarp_source *source, size_t size_bytes);
void query_cache_free(query_cache *cache);

/// Copies a tile out. The source is read, if it must be, without holding up other threads.
void query_cache_read(query_cache *cache, query_key key, query_tile *tile);

/// The tile that holds a cell.
query_key query_key_of(int level, scarp_texel cell);

/// The corners of a cell that the tile holds, in the order of base/triangle.h.
static inline void query_tile_corners(const query_tile *tile, scarp_texel cell,
                                      float corners_m[4]) {
    const float *north_m = tile->heights_m + floor_mod(cell.z, QUERY_TILE_CELLS) * QUERY_TILE_SIZE +
                           floor_mod(cell.x, QUERY_TILE_CELLS);
    memcpy(corners_m, north_m, sizeof(float[2]));
    memcpy(corners_m + 2, north_m + QUERY_TILE_SIZE, sizeof(float[2]));
}
