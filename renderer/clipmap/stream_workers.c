#include "clipmap/stream_workers.h"

#include "base/box.h"
#include "base/status.h"

#include <SDL_error.h>
#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdlib.h>

enum { SLOT_COUNT = 48, MAX_THREADS = 16, HINT_COUNT = 32 };

/// How steep the ground may be between two texels of a source that cannot say.
#define CAUTIOUS_SLOPE 4

typedef enum slot_state { SLOT_FREE, SLOT_QUEUED, SLOT_FILLING, SLOT_FILLED } slot_state;

typedef struct hint {
    int level;
    scarp_box box;
} hint;

struct stream_workers {
    scarp_source source;
    size_t piece_bytes;
    unsigned char *buffers;
    SDL_Thread *threads[MAX_THREADS];

    SDL_mutex *lock; ///< Guards all that follows.
    SDL_cond *work_waits, *piece_filled;
    piece pieces[SLOT_COUNT];
    slot_state states[SLOT_COUNT];
    hint hints[HINT_COUNT];
    int hint_count;
    bool prefetching; ///< Only one thread at a time, so that hints cannot hold up fills.
    bool stopping;
};

/// The slot of the coarsest piece in `state`, or -1.
static int coarsest(const stream_workers *pool, slot_state state) {
    int best = -1;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (pool->states[slot] == state &&
            (best < 0 || pool->pieces[slot].level > pool->pieces[best].level)) {
            best = slot;
        }
    }
    return best;
}

/// Asked here and not by the frame, since a source may have to read a disk to answer.
static float error_of(const scarp_source *source, int level, scarp_box box) {
    if (level == source->finest_level) {
        return 0;
    }
    scarp_box with_cells = box_intersect(box_grow(box, 1), scarp_source_extent(source, level));
    scarp_range range;
    if (source->range && source->range(source->user, level, with_cells, &range) &&
        range.error_m >= 0) {
        return range.error_m;
    }
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    return CAUTIOUS_SLOPE * (float)fmax(spacing_m.x, spacing_m.z);
}

static void fill_slot(stream_workers *pool, int slot) {
    piece *job = &pool->pieces[slot];
    pool->states[slot] = SLOT_FILLING;
    SDL_UnlockMutex(pool->lock);
    unsigned char *texels = pool->buffers + (size_t)slot * pool->piece_bytes;
    for (int i = 0; i < job->wrapped.count; i++) {
        scarp_box box = job->wrapped.regions[i].world;
        pool->source.fill(pool->source.user, job->level, box, texels);
        texels += box_area(box) * TEXEL_BYTES;
        job->error_m = fmaxf(job->error_m, error_of(&pool->source, job->level, box));
    }
    SDL_LockMutex(pool->lock);
    pool->states[slot] = SLOT_FILLED;
    SDL_CondSignal(pool->piece_filled);
}

static void pass_hint(stream_workers *pool) {
    hint next = pool->hints[--pool->hint_count];
    pool->prefetching = true;
    SDL_UnlockMutex(pool->lock);
    pool->source.prefetch(pool->source.user, next.level, next.box);
    SDL_LockMutex(pool->lock);
    pool->prefetching = false;
}

static int work(void *user) {
    stream_workers *pool = user;
    SDL_LockMutex(pool->lock);
    while (!pool->stopping) {
        int slot = coarsest(pool, SLOT_QUEUED);
        if (slot >= 0) {
            fill_slot(pool, slot);
        } else if (pool->hint_count > 0 && !pool->prefetching) {
            pass_hint(pool);
        } else {
            SDL_CondWait(pool->work_waits, pool->lock);
        }
    }
    SDL_UnlockMutex(pool->lock);
    return 0;
}

stream_workers *stream_workers_create(const scarp_source *source, int thread_count,
                                      int64_t piece_texels, scarp_error *error) {
    stream_workers *pool = calloc(1, sizeof *pool);
    if (pool) {
        pool->source = *source;
        pool->piece_bytes = (size_t)piece_texels * TEXEL_BYTES;
        pool->buffers = malloc(pool->piece_bytes * SLOT_COUNT);
        pool->lock = SDL_CreateMutex();
        pool->work_waits = SDL_CreateCond();
        pool->piece_filled = SDL_CreateCond();
    }
    if (!pool || !pool->buffers || !pool->lock || !pool->work_waits || !pool->piece_filled) {
        stream_workers_destroy(pool);
        fail(error, SCARP_NO_MEMORY, "not enough memory for the streaming buffers");
        return NULL;
    }
    for (int i = 0; i < thread_count && i < MAX_THREADS; i++) {
        pool->threads[i] = SDL_CreateThread(work, "scarp stream", pool);
        if (!pool->threads[i]) {
            fail(error, SCARP_NO_MEMORY, "cannot start a worker thread: %s", SDL_GetError());
            stream_workers_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void stream_workers_destroy(stream_workers *pool) {
    if (!pool) {
        return;
    }
    if (pool->threads[0]) {
        SDL_LockMutex(pool->lock);
        pool->stopping = true;
        SDL_CondBroadcast(pool->work_waits);
        SDL_UnlockMutex(pool->lock);
    }
    for (int i = 0; i < MAX_THREADS; i++) {
        SDL_WaitThread(pool->threads[i], NULL);
    }
    SDL_DestroyCond(pool->piece_filled);
    SDL_DestroyCond(pool->work_waits);
    SDL_DestroyMutex(pool->lock);
    free(pool->buffers);
    free(pool);
}

bool stream_workers_submit(stream_workers *pool, int level, scarp_regions wrapped) {
    SDL_LockMutex(pool->lock);
    int slot = 0;
    while (slot < SLOT_COUNT && pool->states[slot] != SLOT_FREE) {
        slot++;
    }
    if (slot < SLOT_COUNT) {
        pool->pieces[slot] =
            (piece){level, wrapped, pool->buffers + (size_t)slot * pool->piece_bytes, 0};
        pool->states[slot] = SLOT_QUEUED;
        SDL_CondSignal(pool->work_waits);
    }
    SDL_UnlockMutex(pool->lock);
    return slot < SLOT_COUNT;
}

void stream_workers_prefetch(stream_workers *pool, int level, scarp_box box) {
    if (!pool->source.prefetch || box_is_empty(box)) {
        return;
    }
    SDL_LockMutex(pool->lock);
    int at = 0;
    while (at < pool->hint_count &&
           !(pool->hints[at].level == level && box_area(box_intersect(pool->hints[at].box, box)))) {
        at++;
    }
    if (at < HINT_COUNT) {
        pool->hints[at] = (hint){level, box};
        pool->hint_count += at == pool->hint_count;
        SDL_CondSignal(pool->work_waits);
    }
    SDL_UnlockMutex(pool->lock);
}

const piece *stream_workers_peek(stream_workers *pool) {
    SDL_LockMutex(pool->lock);
    int slot = coarsest(pool, SLOT_FILLED);
    SDL_UnlockMutex(pool->lock);
    return slot < 0 ? NULL : &pool->pieces[slot];
}

void stream_workers_release(stream_workers *pool, const piece *done) {
    SDL_LockMutex(pool->lock);
    pool->states[done - pool->pieces] = SLOT_FREE;
    SDL_UnlockMutex(pool->lock);
}

void stream_workers_wait(stream_workers *pool) {
    SDL_LockMutex(pool->lock);
    while (coarsest(pool, SLOT_FILLED) < 0 &&
           (coarsest(pool, SLOT_QUEUED) >= 0 || coarsest(pool, SLOT_FILLING) >= 0)) {
        SDL_CondWait(pool->piece_filled, pool->lock);
    }
    SDL_UnlockMutex(pool->lock);
}
