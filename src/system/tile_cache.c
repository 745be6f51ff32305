#include "system/tile_cache.h"

#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct cache_slot {
    int64_t name; ///< 0 if empty.
    uint64_t used_at;
    int references;
    bool ready;
} cache_slot;

struct tile_cache {
    pthread_mutex_t lock; ///< Never held while reading or decoding.
    pthread_cond_t changed;
    int slot_count;
    cache_slot *slots;
    size_t tile_bytes;
    char *tiles;
    uint64_t clock;
    void (*drop)(void *tile);
};

tile_cache *tile_cache_create(int slot_count, size_t tile_bytes) {
    tile_cache *cache = malloc(sizeof *cache);
    if (!cache) {
        return NULL;
    }
    tile_bytes += -tile_bytes % _Alignof(max_align_t); // A tile may be any structure.
    *cache = (tile_cache){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .slot_count = slot_count,
                          .slots = calloc((size_t)slot_count, sizeof(cache_slot)),
                          .tile_bytes = tile_bytes,
                          .tiles = malloc((size_t)slot_count * tile_bytes)};
    if (!cache->slots || !cache->tiles) {
        tile_cache_destroy(cache);
        return NULL;
    }
    return cache;
}

void tile_cache_set_dropper(tile_cache *cache, void (*drop)(void *tile)) {
    cache->drop = drop;
}

static void evict(const tile_cache *cache, const cache_slot *slot) {
    if (cache->drop && slot->ready) {
        cache->drop(cache->tiles + (size_t)(slot - cache->slots) * cache->tile_bytes);
    }
}

void tile_cache_destroy(tile_cache *cache) {
    if (!cache) {
        return;
    }
    for (int i = 0; i < cache->slot_count && cache->drop; i++) {
        evict(cache, &cache->slots[i]);
    }
    pthread_cond_destroy(&cache->changed);
    pthread_mutex_destroy(&cache->lock);
    free(cache->slots);
    free(cache->tiles);
    free(cache);
}

static cache_slot *find(const tile_cache *cache, int64_t name) {
    for (int i = 0; i < cache->slot_count; i++) {
        if (cache->slots[i].name == name) {
            return &cache->slots[i];
        }
    }
    return NULL;
}

static cache_slot *oldest_free(const tile_cache *cache) {
    cache_slot *oldest = NULL;
    for (cache_slot *each = cache->slots; each < cache->slots + cache->slot_count; each++) {
        if (each->references == 0 && (!oldest || each->used_at < oldest->used_at)) {
            oldest = each;
        }
    }
    return oldest;
}

static cache_slot *slot_of(const tile_cache *cache, const void *tile) {
    return &cache->slots[(size_t)((const char *)tile - cache->tiles) / cache->tile_bytes];
}

void *tile_cache_acquire(tile_cache *cache, int64_t name, bool *to_decode) {
    pthread_mutex_lock(&cache->lock);
    cache_slot *found = NULL;
    while ((found = find(cache, name)) ? !found->ready : to_decode != NULL) {
        if (!found && (found = oldest_free(cache))) {
            evict(cache, found);
            *found = (cache_slot){.name = name};
            break;
        }
        pthread_cond_wait(&cache->changed, &cache->lock);
    }
    if (found) {
        found->references++;
        found->used_at = ++cache->clock;
    }
    if (to_decode) {
        *to_decode = found && !found->ready;
    }
    pthread_mutex_unlock(&cache->lock);
    return found ? cache->tiles + (size_t)(found - cache->slots) * cache->tile_bytes : NULL;
}

void tile_cache_finish(tile_cache *cache, void *tile, bool made) {
    pthread_mutex_lock(&cache->lock);
    cache_slot *held = slot_of(cache, tile);
    held->ready = true;
    if (!made) {
        *held = (cache_slot){0};
    }
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
}

void tile_cache_release(tile_cache *cache, const void *tile, bool keep) {
    if (tile) {
        pthread_mutex_lock(&cache->lock);
        cache_slot *held = slot_of(cache, tile);
        if (--held->references == 0 && !keep) {
            *held = (cache_slot){0};
        }
        pthread_cond_broadcast(&cache->changed);
        pthread_mutex_unlock(&cache->lock);
    }
}
