// A fixed number of decoded tiles, shared between threads. The least recently used makes room.
#pragma once

#include "dataset/pack/tile_codec.h"

typedef struct tile_cache tile_cache;

typedef struct cached_tile {
    decoded_tile texels;
    bool damaged; ///< Its texels are a stand-in, made from a coarser level.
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

/// Holds the tile with `name`, which is above 0, waiting if another thread is making it. If it is
/// not there, returns NULL; or, given `to_make`, sets that and returns a slot to make it in.
cached_tile *tile_cache_hold(tile_cache *cache, int64_t name, bool *to_make);

/// Ends the making of a tile. If it was not `made`, it is also let go.
void tile_cache_finish(tile_cache *cache, cached_tile *tile, bool made);

/// `tile` may be NULL.
void tile_cache_let_go(tile_cache *cache, const cached_tile *tile);

/// There are as many decoders as threads have wanted at once, or as memory allows.
decoder *tile_cache_borrow_decoder(tile_cache *cache);
void tile_cache_return_decoder(tile_cache *cache, decoder *borrowed);
