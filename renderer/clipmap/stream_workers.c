#include "clipmap/stream_workers.h"

#include "base/box.h"
#include "base/status.h"
#include "base/thread_pool.h"

#include <SDL_mutex.h>
#include <stdlib.h>

enum { SLOT_COUNT = 48, HINT_COUNT = 32 };

/// How steep the ground may be between two texels of a source that cannot say.
#define CAUTIOUS_SLOPE 4

/// A height beyond this is taken as no data, which keeps all arithmetic on heights finite.
#define MAX_HEIGHT_M 1e9F

typedef enum slot_state { SLOT_FREE, SLOT_QUEUED, SLOT_FILLING, SLOT_FILLED } slot_state;

typedef struct hint {
    int level;
    scarp_box box;
} hint;

struct stream_workers {
    scarp_source source;
    bool are_heights;
    size_t piece_bytes;
    unsigned char *buffers;
    thread_pool *pool;

    SDL_mutex *lock; ///< Guards all that follows.
    SDL_cond *piece_filled;
    piece pieces[SLOT_COUNT];
    slot_state states[SLOT_COUNT];
    hint hints[HINT_COUNT];
    int hint_count;
    bool prefetching; ///< Only one thread at a time, so that hints cannot hold up fills.
};

/// The slot of the coarsest piece in `state`, or -1.
static int coarsest(const stream_workers *self, slot_state state) {
    int best = -1;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (self->states[slot] == state &&
            (best < 0 || self->pieces[slot].level > self->pieces[best].level)) {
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
        range.error_m >= 0 && range.error_m < MAX_HEIGHT_M) {
        return range.error_m;
    }
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    return CAUTIOUS_SLOPE * (float)fmax(spacing_m.x, spacing_m.z);
}

static void void_absurd_heights(float *heights_m, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        heights_m[i] = fabsf(heights_m[i]) < MAX_HEIGHT_M ? heights_m[i] : NAN;
    }
}

static void fill_slot(stream_workers *self, int slot) {
    piece *job = &self->pieces[slot];
    self->states[slot] = SLOT_FILLING;
    SDL_UnlockMutex(self->lock);
    void *texels = self->buffers + (size_t)slot * self->piece_bytes;
    for (int i = 0; i < job->wrapped.count; i++) {
        scarp_box box = job->wrapped.regions[i].world;
        self->source.fill(self->source.user, job->level, box, texels);
        if (self->are_heights) {
            void_absurd_heights(texels, box_area(box));
            job->error_m = fmaxf(job->error_m, error_of(&self->source, job->level, box));
        }
        texels = (unsigned char *)texels + box_area(box) * TEXEL_BYTES;
    }
    SDL_LockMutex(self->lock);
    self->states[slot] = SLOT_FILLED;
    SDL_CondSignal(self->piece_filled);
}

static void pass_hint(stream_workers *self) {
    hint next = self->hints[--self->hint_count];
    self->prefetching = true;
    SDL_UnlockMutex(self->lock);
    self->source.prefetch(self->source.user, next.level, next.box);
    SDL_LockMutex(self->lock);
    self->prefetching = false;
}

/// Posted once for each piece and each hint. It does whichever is most urgent.
static void work(void *user, int index) {
    (void)index;
    stream_workers *self = user;
    SDL_LockMutex(self->lock);
    int slot = coarsest(self, SLOT_QUEUED);
    if (slot >= 0) {
        fill_slot(self, slot);
    } else if (self->hint_count > 0 && !self->prefetching) {
        pass_hint(self);
        if (self->hint_count > 0) {
            thread_pool_post(self->pool); // Their own calls may have come and gone meanwhile.
        }
    }
    SDL_UnlockMutex(self->lock);
}

stream_workers *stream_workers_create(const stream_desc *desc, scarp_error *error) {
    stream_workers *self = calloc(1, sizeof *self);
    if (self) {
        self->source = *desc->source;
        self->are_heights = desc->are_heights;
        self->piece_bytes = (size_t)desc->piece_texels * TEXEL_BYTES;
        self->buffers = malloc(self->piece_bytes * SLOT_COUNT);
        self->lock = SDL_CreateMutex();
        self->piece_filled = SDL_CreateCond();
        self->pool = thread_pool_create(desc->thread_count, work, self);
    }
    if (!self || !self->buffers || !self->lock || !self->piece_filled || !self->pool) {
        stream_workers_destroy(self);
        fail(error, SCARP_NO_MEMORY, "not enough memory for the streaming threads and buffers");
        return NULL;
    }
    return self;
}

void stream_workers_destroy(stream_workers *self) {
    if (self) {
        thread_pool_destroy(self->pool);
        SDL_DestroyCond(self->piece_filled);
        SDL_DestroyMutex(self->lock);
        free(self->buffers);
        free(self);
    }
}

bool stream_workers_submit(stream_workers *self, int level, scarp_regions wrapped) {
    SDL_LockMutex(self->lock);
    int slot = 0;
    while (slot < SLOT_COUNT && self->states[slot] != SLOT_FREE) {
        slot++;
    }
    if (slot < SLOT_COUNT) {
        self->pieces[slot] =
            (piece){level, wrapped, self->buffers + (size_t)slot * self->piece_bytes, 0};
        self->states[slot] = SLOT_QUEUED;
        thread_pool_post(self->pool);
    }
    SDL_UnlockMutex(self->lock);
    return slot < SLOT_COUNT;
}

int stream_workers_cancel(stream_workers *self, int level) {
    int count = 0;
    SDL_LockMutex(self->lock);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (self->pieces[slot].level == level &&
            (self->states[slot] == SLOT_QUEUED || self->states[slot] == SLOT_FILLED)) {
            self->states[slot] = SLOT_FREE;
            count++;
        }
    }
    SDL_UnlockMutex(self->lock);
    return count;
}

void stream_workers_prefetch(stream_workers *self, int level, scarp_box box) {
    if (!self->source.prefetch || box_is_empty(box)) {
        return;
    }
    SDL_LockMutex(self->lock);
    int at = 0;
    while (at < self->hint_count &&
           !(self->hints[at].level == level && box_area(box_intersect(self->hints[at].box, box)))) {
        at++;
    }
    if (at < HINT_COUNT) {
        self->hints[at] = (hint){level, box};
        self->hint_count += at == self->hint_count;
        thread_pool_post(self->pool);
    }
    SDL_UnlockMutex(self->lock);
}

const piece *stream_workers_peek(stream_workers *self) {
    SDL_LockMutex(self->lock);
    int slot = coarsest(self, SLOT_FILLED);
    SDL_UnlockMutex(self->lock);
    return slot < 0 ? NULL : &self->pieces[slot];
}

void stream_workers_release(stream_workers *self, const piece *done) {
    SDL_LockMutex(self->lock);
    self->states[done - self->pieces] = SLOT_FREE;
    SDL_UnlockMutex(self->lock);
}

void stream_workers_wait(stream_workers *self) {
    SDL_LockMutex(self->lock);
    while (coarsest(self, SLOT_FILLED) < 0 &&
           (coarsest(self, SLOT_QUEUED) >= 0 || coarsest(self, SLOT_FILLING) >= 0)) {
        SDL_CondWait(self->piece_filled, self->lock);
    }
    SDL_UnlockMutex(self->lock);
}
