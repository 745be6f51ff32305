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
    *pool = (decoder_pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, make_decoder()};
    return pool->idle != NULL;
}

void decoder_pool_free(decoder_pool *pool) {
    for (decoder *next; pool->idle; pool->idle = next) {
        next = pool->idle->next;
        tile_coder_release(&pool->idle->coder);
        free(pool->idle);
    }
    pthread_cond_destroy(&pool->returned);
    pthread_mutex_destroy(&pool->lock);
}

decoder *decoder_pool_acquire(decoder_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    while (!pool->idle && !(pool->idle = make_decoder())) {
        pthread_cond_wait(&pool->returned, &pool->lock);
    }
    decoder *borrowed = pool->idle;
    pool->idle = borrowed->next;
    pthread_mutex_unlock(&pool->lock);
    return borrowed;
}

void decoder_pool_release(decoder_pool *pool, decoder *borrowed) {
    pthread_mutex_lock(&pool->lock);
    borrowed->next = pool->idle;
    pool->idle = borrowed;
    pthread_cond_signal(&pool->returned);
    pthread_mutex_unlock(&pool->lock);
}
