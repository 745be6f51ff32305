// A fixed number of decoded tiles, shared between threads. The least recently used is evicted.
#pragma once

#include "dataset/pack/tile_codec.h"

typedef struct tile_cache tile_cache;

typedef struct cached_tile {
    decoded_tile texels;
    /// Unless it is SCARP_OK, the texels are a stand-in, made from a coarser level. A read that
    /// failed may work the next time, so a tile with SCARP_IO_FAILED is kept only while it is held.
    scarp_status fault;
} cached_tile;

/// What decoding a tile needs.
typedef struct decoder {
    tile_coder coder;
    uint8_t bytes[TILE_BYTES_LIMIT];
    struct decoder *next;
} decoder;

/// Returns NULL for lack of memory. A slot's memory is not touched until it is needed.
tile_cache *tile_cache_create(int slot_count);
void tile_cache_destroy(tile_cache *cache);

/// Takes a reference to the tile with `name`, which is above 0, waiting if another thread is
/// decoding it. If it is not there, returns NULL; or, given `to_decode`, sets that and returns a
/// slot to decode it into.
cached_tile *tile_cache_acquire(tile_cache *cache, int64_t name, bool *to_decode);

/// Ends the decoding of a tile. If it was not `made`, it is also released.
void tile_cache_finish(tile_cache *cache, cached_tile *tile, bool made);

/// `tile` may be NULL.
void tile_cache_release(tile_cache *cache, const cached_tile *tile);

/// There are as many decoders as threads have wanted at once, or as memory allows.
decoder *tile_cache_acquire_decoder(tile_cache *cache);
void tile_cache_release_decoder(tile_cache *cache, decoder *borrowed);
