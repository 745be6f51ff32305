#include "dataset/pack/tile_cache.h"

#include <SDL_mutex.h>
#include <stdlib.h>

typedef struct slot {
    int64_t name; ///< 0 if empty.
    uint64_t used_at;
    int references;
    bool ready;
} slot;

struct tile_cache {
    SDL_mutex *lock; ///< Never held while reading or decoding.
    SDL_cond *changed;
    int slot_count;
    slot *slots;
    cached_tile *tiles;
    uint64_t clock;
    decoder *idle;
};

static decoder *make_decoder(void) {
    decoder *made = calloc(1, sizeof *made);
    if (made && !(made->coder.decompressor = ZSTD_createDCtx())) {
        free(made);
        return NULL;
    }
    return made;
}

tile_cache *tile_cache_create(int slot_count) {
    tile_cache *cache = malloc(sizeof *cache);
    if (!cache) {
        return NULL;
    }
    *cache = (tile_cache){.lock = SDL_CreateMutex(),
                          .changed = SDL_CreateCond(),
                          .slot_count = slot_count,
                          .slots = calloc((size_t)slot_count, sizeof(slot)),
                          .tiles = malloc((size_t)slot_count * sizeof(cached_tile)),
                          .idle = make_decoder()};
    if (!cache->lock || !cache->changed || !cache->slots || !cache->tiles || !cache->idle) {
        tile_cache_destroy(cache);
        return NULL;
    }
    return cache;
}

void tile_cache_destroy(tile_cache *cache) {
    if (!cache) {
        return;
    }
    for (decoder *next; cache->idle; cache->idle = next) {
        next = cache->idle->next;
        tile_coder_release(&cache->idle->coder);
        free(cache->idle);
    }
    SDL_DestroyCond(cache->changed);
    SDL_DestroyMutex(cache->lock);
    free(cache->slots);
    free(cache->tiles);
    free(cache);
}

static slot *find(const tile_cache *cache, int64_t name) {
    for (int i = 0; i < cache->slot_count; i++) {
        if (cache->slots[i].name == name) {
            return &cache->slots[i];
        }
    }
    return NULL;
}

static slot *oldest_free(const tile_cache *cache) {
    slot *oldest = NULL;
    for (slot *each = cache->slots; each < cache->slots + cache->slot_count; each++) {
        if (each->references == 0 && (!oldest || each->used_at < oldest->used_at)) {
            oldest = each;
        }
    }
    return oldest;
}

cached_tile *tile_cache_acquire(tile_cache *cache, int64_t name, bool *to_decode) {
    SDL_LockMutex(cache->lock);
    slot *found = NULL;
    while ((found = find(cache, name)) ? !found->ready : to_decode != NULL) {
        if (!found && (found = oldest_free(cache))) {
            *found = (slot){.name = name};
            break;
        }
        SDL_CondWait(cache->changed, cache->lock);
    }
    if (found) {
        found->references++;
        found->used_at = ++cache->clock;
    }
    if (to_decode) {
        *to_decode = found && !found->ready;
    }
    SDL_UnlockMutex(cache->lock);
    return found ? &cache->tiles[found - cache->slots] : NULL;
}

void tile_cache_finish(tile_cache *cache, cached_tile *tile, bool made) {
    SDL_LockMutex(cache->lock);
    slot *held = &cache->slots[tile - cache->tiles];
    held->ready = true;
    if (!made) {
        *held = (slot){0};
    }
    SDL_CondBroadcast(cache->changed);
    SDL_UnlockMutex(cache->lock);
}

void tile_cache_release(tile_cache *cache, const cached_tile *tile) {
    if (tile) {
        SDL_LockMutex(cache->lock);
        slot *held = &cache->slots[tile - cache->tiles];
        if (--held->references == 0 && tile->fault == SCARP_IO_FAILED) {
            *held = (slot){0};
        }
        SDL_CondBroadcast(cache->changed);
        SDL_UnlockMutex(cache->lock);
    }
}

decoder *tile_cache_acquire_decoder(tile_cache *cache) {
    SDL_LockMutex(cache->lock);
    while (!cache->idle && !(cache->idle = make_decoder())) {
        SDL_CondWait(cache->changed, cache->lock);
    }
    decoder *borrowed = cache->idle;
    cache->idle = borrowed->next;
    SDL_UnlockMutex(cache->lock);
    return borrowed;
}

void tile_cache_release_decoder(tile_cache *cache, decoder *borrowed) {
    SDL_LockMutex(cache->lock);
    borrowed->next = cache->idle;
    cache->idle = borrowed;
    SDL_CondBroadcast(cache->changed);
    SDL_UnlockMutex(cache->lock);
}
