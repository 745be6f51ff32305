// What decoding a tile needs, lent to one thread at a time.
#pragma once

#include "dataset/pack/tile_codec.h"

#include <pthread.h>

typedef struct decoder {
    tile_coder coder;
    uint8_t bytes[TILE_BYTES_LIMIT];
    struct decoder *next;
} decoder;

typedef struct decoder_pool {
    pthread_mutex_t lock;
    pthread_cond_t returned;
    decoder *idle;
} decoder_pool;

/// False for lack of memory. Free the pool in any case.
bool decoder_pool_init(decoder_pool *pool);
void decoder_pool_free(decoder_pool *pool);

/// There are as many decoders as threads have wanted at once, or as memory allows.
decoder *decoder_pool_acquire(decoder_pool *pool);
void decoder_pool_release(decoder_pool *pool, decoder *borrowed);
