#include "dataset/pack/decoder_pool.h"

#include <stdlib.h>

static decoder *make_decoder(void) {
    decoder *made = calloc(1, sizeof *made);
    if (made && !(made->coder.decompressor = ZSTD_createDCtx())) {
        free(made);
        return NULL;
    }
    return made;
}

bool decoder_pool_init(decoder_pool *pool) {
    *pool = (decoder_pool){SDL_CreateMutex(), SDL_CreateCond(), make_decoder()};
    return pool->lock && pool->returned && pool->idle;
}

void decoder_pool_free(decoder_pool *pool) {
    for (decoder *next; pool->idle; pool->idle = next) {
        next = pool->idle->next;
        tile_coder_release(&pool->idle->coder);
        free(pool->idle);
    }
    SDL_DestroyCond(pool->returned);
    SDL_DestroyMutex(pool->lock);
}

decoder *decoder_pool_acquire(decoder_pool *pool) {
    SDL_LockMutex(pool->lock);
    while (!pool->idle && !(pool->idle = make_decoder())) {
        SDL_CondWait(pool->returned, pool->lock);
    }
    decoder *borrowed = pool->idle;
    pool->idle = borrowed->next;
    SDL_UnlockMutex(pool->lock);
    return borrowed;
}

void decoder_pool_release(decoder_pool *pool, decoder *borrowed) {
    SDL_LockMutex(pool->lock);
    borrowed->next = pool->idle;
    pool->idle = borrowed;
    SDL_CondSignal(pool->returned);
    SDL_UnlockMutex(pool->lock);
}
