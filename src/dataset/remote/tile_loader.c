#include "dataset/remote/tile_loader.h"

#include "base/clock.h"
#include "base/status.h"
#include "base/thread_pool.h"
#include "dataset/raster/reporter.h"
#include "dataset/raster/tile_cache.h"
#include "dataset/remote/transfers.h"

#include <SDL_mutex.h>
#include <stdlib.h>
#include <string.h>

enum {
    DECODED_BYTES = 96 << 20,
    ABSENT_SLOTS = 2048,
    REQUEST_LIMIT = 512,
    FAILURE_KEPT_MS = 1000, ///< Long enough for all who asked to hear of it.
};

typedef enum request_state { REQUEST_QUEUED, REQUEST_RUNNING, REQUEST_FAILED } request_state;

typedef struct tile_request {
    int64_t name;
    tile_id tile;
    request_state state;
    double failed_ms;
} tile_request;

struct tile_loader {
    const tile_pyramid *pyramid;
    size_t tile_bytes;
    tile_cache *decoded;
    tile_cache *absent; ///< Names alone.
    thread_pool *threads;

    SDL_mutex *lock; ///< Guards all that follows.
    SDL_cond *changed;
    tile_request requests[REQUEST_LIMIT]; ///< The oldest first.
    int request_count;
    int coarsest_found;  ///< The lowest zoom that is known to have tiles.
    scarp_error failure; ///< The latest.
};

static int64_t name_of(tile_id tile) {
    return (int64_t)(tile.zoom + 1) << 2 * ZOOM_LIMIT | tile.row << ZOOM_LIMIT | tile.col;
}

static bool holds(tile_cache *cache, tile_id tile) {
    const void *held = tile_cache_acquire(cache, name_of(tile), NULL);
    tile_cache_release(cache, held, true);
    return held != NULL;
}

/// An absent tile has no children, unless the whole set starts at a finer zoom.
static bool is_known_absent(const tile_loader *loader, tile_id tile) {
    bool absent = !tile_in_bounds(loader->pyramid, tile) || holds(loader->absent, tile);
    while (!absent && tile.zoom > loader->coarsest_found) {
        tile = (tile_id){tile.zoom - 1, tile.col / 2, tile.row / 2};
        absent = holds(loader->absent, tile);
    }
    return absent;
}

static tile_request *find_request(tile_loader *loader, tile_id tile) {
    int64_t name = name_of(tile);
    for (int i = 0; i < loader->request_count; i++) {
        if (loader->requests[i].name == name) {
            return &loader->requests[i];
        }
    }
    return NULL;
}

static void remove_request(tile_loader *loader, tile_request *done) {
    const tile_request *end = loader->requests + --loader->request_count;
    memmove(done, done + 1, (size_t)(end - done) * sizeof *done);
}

static tile_request *most_urgent(tile_loader *loader) {
    tile_request *best = NULL;
    for (int i = 0; i < loader->request_count; i++) {
        tile_request *each = &loader->requests[i];
        if (each->state == REQUEST_QUEUED && (!best || each->tile.zoom < best->tile.zoom)) {
            best = each;
        }
    }
    return best;
}

/// Decodes outside the cache, so that no one who looks a tile up waits for the network.
static scarp_status load(tile_loader *loader, tile_id tile, bool *found, scarp_error *error) {
    const tile_pyramid *pyramid = loader->pyramid;
    void *texels = calloc(1, loader->tile_bytes);
    if (!texels) {
        return fail_memory(error, pyramid->name);
    }
    scarp_status status = pyramid->load(pyramid->user, tile, texels, found, error);
    if (status == SCARP_OK) {
        tile_cache *cache = *found ? loader->decoded : loader->absent;
        void *slot = tile_cache_acquire(cache, name_of(tile), &(bool){false});
        memcpy(slot, texels, *found ? loader->tile_bytes : 0);
        tile_cache_finish(cache, slot, true);
        tile_cache_release(cache, slot, true);
    }
    free(texels);
    return status;
}

/// Posted once for each request.
static void serve_request(void *user, int index) {
    (void)index;
    tile_loader *loader = user;
    SDL_LockMutex(loader->lock);
    tile_request *request = most_urgent(loader);
    if (request && is_known_absent(loader, request->tile)) {
        remove_request(loader, request);
    } else if (request) {
        tile_id tile = request->tile;
        bool found = true;
        scarp_error failure;
        request->state = REQUEST_RUNNING;
        SDL_UnlockMutex(loader->lock);
        scarp_status status = load(loader, tile, &found, &failure);
        SDL_LockMutex(loader->lock);
        request = find_request(loader, tile);
        if (status == SCARP_OK) {
            remove_request(loader, request);
            loader->coarsest_found =
                SDL_min(loader->coarsest_found, found ? tile.zoom : ZOOM_LIMIT);
        } else {
            request->state = REQUEST_FAILED;
            request->failed_ms = clock_ms();
            loader->failure = failure;
        }
    }
    SDL_CondBroadcast(loader->changed);
    SDL_UnlockMutex(loader->lock);
}

tile_loader *tile_loader_create(const tile_pyramid *pyramid) {
    tile_loader *loader = calloc(1, sizeof *loader);
    if (!loader) {
        return NULL;
    }
    loader->pyramid = pyramid;
    loader->tile_bytes = 4 * (size_t)pyramid->tile_px * (size_t)pyramid->tile_px;
    loader->decoded = tile_cache_create(tile_loader_capacity(loader), loader->tile_bytes);
    loader->absent = tile_cache_create(ABSENT_SLOTS, 1);
    loader->threads = thread_pool_create(CONNECTION_LIMIT, serve_request, loader);
    loader->lock = SDL_CreateMutex();
    loader->changed = SDL_CreateCond();
    loader->coarsest_found = ZOOM_LIMIT;
    if (!loader->decoded || !loader->absent || !loader->threads || !loader->lock ||
        !loader->changed) {
        tile_loader_destroy(loader);
        return NULL;
    }
    return loader;
}

void tile_loader_destroy(tile_loader *loader) {
    if (loader) {
        thread_pool_destroy(loader->threads);
        tile_cache_destroy(loader->decoded);
        tile_cache_destroy(loader->absent);
        SDL_DestroyCond(loader->changed);
        SDL_DestroyMutex(loader->lock);
        free(loader);
    }
}

const tile_pyramid *tile_loader_pyramid(const tile_loader *loader) {
    return loader->pyramid;
}

int tile_loader_capacity(const tile_loader *loader) {
    return (int)SDL_min(DECODED_BYTES / loader->tile_bytes, 1024);
}

static void drop_old_failures(tile_loader *loader) {
    double oldest_ms = clock_ms() - FAILURE_KEPT_MS;
    for (int i = loader->request_count - 1; i >= 0; i--) {
        tile_request *each = &loader->requests[i];
        if (each->state == REQUEST_FAILED && each->failed_ms < oldest_ms) {
            remove_request(loader, each);
        }
    }
}

static tile_state request_locked(tile_loader *loader, tile_id tile, scarp_error *error) {
    drop_old_failures(loader);
    const tile_request *request = find_request(loader, tile);
    if (request && request->state == REQUEST_FAILED) {
        fail(error, loader->failure.status, "%s", loader->failure.message);
        return TILE_FAILED;
    }
    if (request) {
        return TILE_LOADING;
    }
    if (holds(loader->decoded, tile)) {
        return TILE_READY;
    }
    if (is_known_absent(loader, tile)) {
        return TILE_ABSENT;
    }
    if (loader->request_count < REQUEST_LIMIT) { // Or else it gets its turn when asked for again.
        loader->requests[loader->request_count++] = (tile_request){name_of(tile), .tile = tile};
        thread_pool_post(loader->threads);
    }
    return TILE_LOADING;
}

tile_state tile_loader_request(tile_loader *loader, tile_id tile, scarp_error *error) {
    SDL_LockMutex(loader->lock);
    tile_state state = request_locked(loader, tile, error);
    SDL_UnlockMutex(loader->lock);
    return state;
}

void tile_loader_cancel(tile_loader *loader, tile_id tile) {
    SDL_LockMutex(loader->lock);
    tile_request *request = find_request(loader, tile);
    if (request && request->state == REQUEST_QUEUED) {
        remove_request(loader, request);
        SDL_CondBroadcast(loader->changed); // Whoever waits for it asks again.
    }
    SDL_UnlockMutex(loader->lock);
}

tile_state tile_loader_acquire(tile_loader *loader, tile_id tile, const void **texels,
                               scarp_error *error) {
    tile_state state = TILE_READY;
    SDL_LockMutex(loader->lock);
    while (state != TILE_ABSENT && state != TILE_FAILED &&
           !(*texels = tile_cache_acquire(loader->decoded, name_of(tile), NULL))) {
        state = request_locked(loader, tile, error);
        if (state == TILE_LOADING) {
            SDL_CondWaitTimeout(loader->changed, loader->lock, FAILURE_KEPT_MS / 2);
        }
    }
    SDL_UnlockMutex(loader->lock);
    return *texels ? TILE_READY : state;
}

void tile_loader_release(tile_loader *loader, const void *texels) {
    tile_cache_release(loader->decoded, texels, true);
}
