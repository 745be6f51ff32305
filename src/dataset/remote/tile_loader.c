#include "dataset/remote/tile_loader.h"

#include "base/box.h"
#include "base/clock.h"
#include "base/job_system.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/tile_cache.h"
#include "dataset/remote/transfers.h"

#include <pthread.h>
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
    job_system *threads;
    job serving;

    pthread_mutex_t lock; ///< Guards all that follows.
    pthread_cond_t changed;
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
    pthread_mutex_lock(&loader->lock);
    tile_request *request = most_urgent(loader);
    if (request && is_known_absent(loader, request->tile)) {
        remove_request(loader, request);
    } else if (request) {
        tile_id tile = request->tile;
        bool found = true;
        scarp_error failure;
        request->state = REQUEST_RUNNING;
        pthread_mutex_unlock(&loader->lock);
        scarp_status status = load(loader, tile, &found, &failure);
        pthread_mutex_lock(&loader->lock);
        request = find_request(loader, tile);
        if (status == SCARP_OK) {
            remove_request(loader, request);
            loader->coarsest_found =
                (int)min_i64(loader->coarsest_found, found ? tile.zoom : ZOOM_LIMIT);
        } else {
            request->state = REQUEST_FAILED;
            request->failed_ms = clock_ms();
            loader->failure = failure;
        }
    }
    pthread_cond_broadcast(&loader->changed);
    pthread_mutex_unlock(&loader->lock);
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
    loader->threads = job_system_create(CONNECTION_LIMIT, CONNECTION_LIMIT);
    loader->serving = (job){serve_request, loader, .priority = JOB_BACKGROUND};
    pthread_mutex_init(&loader->lock, NULL);
    pthread_cond_init(&loader->changed, NULL);
    loader->coarsest_found = ZOOM_LIMIT;
    if (!loader->decoded || !loader->absent || !loader->threads) {
        tile_loader_destroy(loader);
        return NULL;
    }
    return loader;
}

void tile_loader_destroy(tile_loader *loader) {
    if (loader) {
        if (loader->threads) {
            job_cancel(loader->threads, &loader->serving);
        }
        job_system_destroy(loader->threads);
        tile_cache_destroy(loader->decoded);
        tile_cache_destroy(loader->absent);
        pthread_cond_destroy(&loader->changed);
        pthread_mutex_destroy(&loader->lock);
        free(loader);
    }
}

const tile_pyramid *tile_loader_pyramid(const tile_loader *loader) {
    return loader->pyramid;
}

int tile_loader_capacity(const tile_loader *loader) {
    return (int)min_i64((int64_t)(DECODED_BYTES / loader->tile_bytes), 1024);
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
        job_post(loader->threads, &loader->serving, 1);
    }
    return TILE_LOADING;
}

tile_state tile_loader_request(tile_loader *loader, tile_id tile, scarp_error *error) {
    pthread_mutex_lock(&loader->lock);
    tile_state state = request_locked(loader, tile, error);
    pthread_mutex_unlock(&loader->lock);
    return state;
}

void tile_loader_cancel(tile_loader *loader, tile_id tile) {
    pthread_mutex_lock(&loader->lock);
    tile_request *request = find_request(loader, tile);
    if (request && request->state == REQUEST_QUEUED) {
        remove_request(loader, request);
        pthread_cond_broadcast(&loader->changed); // Whoever waits for it asks again.
    }
    pthread_mutex_unlock(&loader->lock);
}

tile_state tile_loader_acquire(tile_loader *loader, tile_id tile, const void **texels,
                               scarp_error *error) {
    tile_state state = TILE_READY;
    pthread_mutex_lock(&loader->lock);
    while (state != TILE_ABSENT && state != TILE_FAILED &&
           !(*texels = tile_cache_acquire(loader->decoded, name_of(tile), NULL))) {
        state = request_locked(loader, tile, error);
        if (state == TILE_LOADING) {
            cond_wait_ms(&loader->changed, &loader->lock, 0.5 * FAILURE_KEPT_MS);
        }
    }
    pthread_mutex_unlock(&loader->lock);
    return *texels ? TILE_READY : state;
}

void tile_loader_release(tile_loader *loader, const void *texels) {
    tile_cache_release(loader->decoded, texels, true);
}
