// A direct-mapped cache of a source's tiles, for heights that are dear to make. Every fan of a
// viewshed reads the ground around the eye, and every moment of sunlight the same block.
#pragma once

#include <pthread.h>
#include <scarp/source.h>

/// A side of 16 tiles on each of 16 levels, which take 16 KiB each once they are used.
enum { READ_CACHE_SIDE = 16, READ_CACHE_SLOTS = 16 * READ_CACHE_SIDE * READ_CACHE_SIDE };

typedef struct read_cache {
    const scarp_source *heights;
    scarp_source source;  ///< The same, through the cache. Its `fill` always waits.
    pthread_mutex_t lock; ///< Guards all that follows.
    uint64_t generation;  ///< Tiles of an earlier one are stale.
    struct read_tile *slots[READ_CACHE_SLOTS];
} read_cache;

/// Starts from zeros.
void read_cache_init(read_cache *cache, const scarp_source *heights);
void read_cache_free(read_cache *cache);

void read_cache_clear(read_cache *cache);
