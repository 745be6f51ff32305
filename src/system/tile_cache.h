// A fixed number of decoded tiles, shared between threads. The least recently used is evicted.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tile_cache tile_cache;

/// Returns NULL for lack of memory. A slot's memory is not touched until it is needed.
tile_cache *tile_cache_create(int slot_count, size_t tile_bytes);
/// For tiles that own memory: has `drop` called on each that is evicted or left at the end.
void tile_cache_set_dropper(tile_cache *cache, void (*drop)(void *tile));

void tile_cache_destroy(tile_cache *cache);

/// Takes a reference to the tile with `name`, which is above 0, waiting if another thread is
/// decoding it. If it is not there, returns NULL; or, given `to_decode`, sets that and returns a
/// slot to decode it into.
void *tile_cache_acquire(tile_cache *cache, int64_t name, bool *to_decode);

/// Ends the decoding of a tile. If it was not `made`, it is also released.
void tile_cache_finish(tile_cache *cache, void *tile, bool made);

/// `tile` may be NULL. Without `keep`, it leaves the cache if this was the last reference.
void tile_cache_release(tile_cache *cache, const void *tile, bool keep);
