// Keeps the tiles of a source that one thread has read, for work that reads them many times over.
#pragma once

#include <scarp/source.h>

enum { READ_CACHE_SLOTS = 1024 };

/// Set the first, and leave the rest zero.
typedef struct read_cache {
    const scarp_source *source;
    int count;
    struct read_tile *slots[READ_CACHE_SLOTS];
} read_cache;

/// A source with only `fill`, which always waits. Once the cache is full, it reads past it.
scarp_source read_cache_source(read_cache *cache);
void read_cache_free(read_cache *cache);
