// The jobs that call a source, and the fixed pool of buffers that they fill.
//
// No thread waits for a source that has `request`. A piece that fails, or is very late, is filled
// from a coarser level. Its ground is then asked for until it comes, and reported as improved.
#pragma once

#include "base/job_system.h"
#include "clipmap/piece.h"

typedef struct stream_workers stream_workers;

/// Lends memory that can be uploaded with no copy, in place of a buffer of the pool. It is never
/// called on a worker. `acquire` may return NULL.
typedef struct piece_lender {
    void *(*acquire)(void *user, size_t bytes);
    void (*release)(void *user, const void *memory);
    void *user;
} piece_lender;

typedef struct stream_desc {
    const scarp_source *source;
    bool are_heights;
    job_system *jobs;
    int64_t piece_texels; ///< No piece may have more.
    int coarsest_level;   ///< That a stand-in may come from. A clipmap sets it itself.
    piece_lender lender;  ///< Optional.
} stream_desc;

stream_workers *stream_workers_create(const stream_desc *desc, scarp_error *error);
void stream_workers_destroy(stream_workers *self);

/// Queues a box of a window, or returns false if too many are queued.
bool stream_workers_submit(stream_workers *self, int level, const scarp_bounds *bounds,
                           scarp_box box);

/// Starts on what was submitted, coarsest and nearest first, and asks again for what is late. Call
/// it in every update. For a caller that `will_wait`, nothing stands in for ground that is only
/// late.
void stream_workers_run(stream_workers *self, bool will_wait);

/// Gives ground that keeps failing one more try at once.
void stream_workers_retry(stream_workers *self);

/// Drops a level's stand-ins, and its pieces but for those that a thread is filling. Returns the
/// number of pieces.
int stream_workers_cancel(stream_workers *self, int level);

/// Stops asking for the ground of a level's stand-ins outside its window.
void stream_workers_trim(stream_workers *self, int level, scarp_box window);

/// Passes a hint to the source once a thread is idle. A newer hint replaces one that still waits.
void stream_workers_prefetch(stream_workers *self, int level, scarp_box box);

/// The coarsest filled piece, or NULL. It stays the caller's until it is released.
const piece *stream_workers_peek(stream_workers *self);
void stream_workers_release(stream_workers *self, const piece *done);

/// Gives the box of a stand-in for which the source now has better ground, if there is one.
bool stream_workers_take_improved(stream_workers *self, int *level, scarp_box *box);

/// Whether a level has a piece that the source is not ready for, or a stand-in.
bool stream_workers_is_late(stream_workers *self, int level);

/// Waits until a piece is filled or a stand-in improved. Returns false if nothing is left but
/// ground that keeps failing.
bool stream_workers_wait(stream_workers *self);

/// Reports why ground keeps failing.
scarp_status stream_workers_failure(stream_workers *self, scarp_error *error);
