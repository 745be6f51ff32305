#include "dataset/remote/tile_loader.h"

#include "base/box.h"
#include "base/clock.h"
#include "base/job_system.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/grid/stats.h"
#include "dataset/remote/transfers.h"
#include "system/tile_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    DECODED_BYTES = 96 << 20,
    OWNING_SLOTS = 320,
    ABSENT_SLOTS = 2048,
    REQUEST_LIMIT = 512,
    FAILURE_KEPT_MS = 1000,  ///< Long enough for all who asked to hear of it.
    ABSENCE_KEPT_MS = 60000, ///< A server may deny for a while what it has.
};

/// Marks the name of a tile whose voids are filled.
static const int64_t FILLED = INT64_C(1) << 60;

typedef struct absence {
    double until_ms;
    tile_content content;
} absence;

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
    tile_cache *decoded; ///< After its texels, each has a word that is 1 if they have voids.
    tile_cache *absent;
    job_system *threads;
    job serving;

    pthread_mutex_t lock; ///< Guards all that follows.
    pthread_cond_t changed;
    tile_request requests[REQUEST_LIMIT]; ///< The oldest first.
    int request_count;
    int coarsest_found;  ///< The lowest zoom that is known to have tiles.
    scarp_error failure; ///< The latest.
};

static bool holds(tile_cache *cache, int64_t name) {
    const void *held = tile_cache_acquire(cache, name, NULL);
    tile_cache_release(cache, held, true);
    return held != NULL;
}

/// CONTENT_TEXELS unless the tile is known to have none.
static tile_content known_content(const tile_loader *loader, tile_id tile) {
    const absence *held = tile_cache_acquire(loader->absent, tile_pack(tile), NULL);
    tile_content content = held && clock_ms() < held->until_ms ? held->content : CONTENT_TEXELS;
    tile_cache_release(loader->absent, held, true);
    return content;
}

static void note_absence(const tile_loader *loader, tile_id tile, tile_content content) {
    absence *slot = tile_cache_acquire(loader->absent, tile_pack(tile), &(bool){false});
    *slot = (absence){clock_ms() + ABSENCE_KEPT_MS, content};
    tile_cache_finish(loader->absent, slot, true);
    tile_cache_release(loader->absent, slot, true);
}

/// A tile that is not there has no children, unless the whole set starts at a finer zoom.
static bool is_known_absent(const tile_loader *loader, tile_id tile) {
    bool absent =
        !tile_in_bounds(loader->pyramid, tile) || known_content(loader, tile) != CONTENT_TEXELS;
    while (!absent && tile.zoom > loader->coarsest_found) {
        tile = (tile_id){tile.zoom - 1, tile.col / 2, tile.row / 2};
        absent = known_content(loader, tile) == CONTENT_NONE;
    }
    return absent;
}

static tile_request *find_request(tile_loader *loader, tile_id tile) {
    int64_t name = tile_pack(tile);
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

static void keep(tile_loader *loader, int64_t name, const void *texels, uint32_t any_voids) {
    bool is_new = false;
    uint8_t *slot = tile_cache_acquire(loader->decoded, name, &is_new);
    if (is_new) {
        memcpy(slot, texels, loader->tile_bytes);
        memcpy(slot + loader->tile_bytes, &any_voids, sizeof any_voids);
        tile_cache_finish(loader->decoded, slot, true);
    }
    tile_cache_release(loader->decoded, slot, true);
}

/// Decodes outside the cache, so that no one who looks a tile up waits for the network.
static scarp_status load(tile_loader *loader, tile_id tile, tile_content *content,
                         scarp_error *error) {
    const tile_pyramid *pyramid = loader->pyramid;
    void *texels = calloc(1, loader->tile_bytes);
    if (!texels) {
        return fail_memory(error, pyramid->name);
    }
    scarp_status status = pyramid->load(pyramid->user, tile, texels, content, error);
    if (status == SCARP_OK && *content == CONTENT_TEXELS) {
        scarp_dataset_info found = EMPTY_STATS;
        stats_add_heights(texels, pyramid->colour ? 0 : (int64_t)loader->tile_bytes / 4, &found);
        keep(loader, tile_pack(tile), texels, found.nodata_count > 0);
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
        tile_content content = CONTENT_NONE;
        scarp_error failure;
        request->state = REQUEST_RUNNING;
        pthread_mutex_unlock(&loader->lock);
        scarp_status status = load(loader, tile, &content, &failure);
        pthread_mutex_lock(&loader->lock);
        request = find_request(loader, tile);
        if (status == SCARP_OK && content == CONTENT_TEXELS) {
            remove_request(loader, request);
            loader->coarsest_found = (int)min_i64(loader->coarsest_found, tile.zoom);
        } else if (status == SCARP_OK) {
            remove_request(loader, request);
            note_absence(loader, tile, content);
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
    loader->decoded =
        tile_cache_create(tile_loader_capacity(loader), loader->tile_bytes + sizeof(uint32_t));
    loader->absent = tile_cache_create(ABSENT_SLOTS, sizeof(absence));
    loader->threads = job_system_create(CONNECTION_LIMIT, CONNECTION_LIMIT);
    loader->serving = (job){serve_request, loader, .priority = JOB_BACKGROUND};
    pthread_mutex_init(&loader->lock, NULL);
    pthread_cond_init(&loader->changed, NULL);
    loader->coarsest_found = ZOOM_LIMIT;
    if (!loader->decoded || !loader->absent || !loader->threads) {
        tile_loader_destroy(loader);
        return NULL;
    }
    tile_cache_set_dropper(loader->decoded, pyramid->drop);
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
    return loader->pyramid->drop
               ? OWNING_SLOTS
               : (int)min_i64((int64_t)(DECODED_BYTES / loader->tile_bytes), 1024);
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
    if (holds(loader->decoded, tile_pack(tile))) {
        return TILE_READY;
    }
    if (is_known_absent(loader, tile)) {
        return TILE_ABSENT;
    }
    if (loader->request_count < REQUEST_LIMIT) { // Or else it gets its turn when asked for again.
        loader->requests[loader->request_count++] = (tile_request){tile_pack(tile), .tile = tile};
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
    *texels = NULL;
    pthread_mutex_lock(&loader->lock);
    while (state != TILE_ABSENT && state != TILE_FAILED &&
           !(*texels = tile_cache_acquire(loader->decoded, tile_pack(tile), NULL))) {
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

static bool has_voids(const tile_loader *loader, const void *texels) {
    return ((const uint32_t *)texels)[loader->tile_bytes / sizeof(uint32_t)];
}

const void *tile_loader_acquire_filled(tile_loader *loader, tile_id tile) {
    const void *texels = tile_cache_acquire(loader->decoded, tile_pack(tile), NULL);
    if (texels && !has_voids(loader, texels)) {
        return texels;
    }
    tile_loader_release(loader, texels);
    return tile_cache_acquire(loader->decoded, tile_pack(tile) | FILLED, NULL);
}

void tile_loader_keep_filled(tile_loader *loader, tile_id tile, const float *heights_m) {
    keep(loader, tile_pack(tile) | FILLED, heights_m, false);
}
