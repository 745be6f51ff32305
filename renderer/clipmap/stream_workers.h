// The worker threads that call a source, and the fixed pool of buffers that they fill.
#pragma once

#include <scarp/bounds.h>
#include <scarp/source.h>

/// Heights and imagery both have texels of this size.
enum { TEXEL_BYTES = 4 };

/// A part of a strip: its wrapped regions, whose texels follow each other in `texels`.
typedef struct piece {
    int level;
    scarp_regions wrapped;
    const unsigned char *texels;
    float error_m; ///< How far finer levels of heights may be from it.
} piece;

typedef struct stream_workers stream_workers;

typedef struct stream_desc {
    const scarp_source *source;
    bool are_heights;
    int thread_count;
    int64_t piece_texels; ///< No piece may have more.
} stream_desc;

stream_workers *stream_workers_create(const stream_desc *desc, scarp_error *error);
void stream_workers_destroy(stream_workers *self);

/// Queues a piece, or returns false if every buffer is in use. Coarse levels are filled first.
bool stream_workers_submit(stream_workers *self, int level, scarp_regions wrapped);

/// Drops a level's pieces, but for those that a thread is filling, and returns their number.
int stream_workers_cancel(stream_workers *self, int level);

/// Passes a hint to the source once a thread is idle. A newer hint replaces one that still waits.
void stream_workers_prefetch(stream_workers *self, int level, scarp_box box);

/// The coarsest filled piece, or NULL. It stays the caller's until it is released.
const piece *stream_workers_peek(stream_workers *self);
void stream_workers_release(stream_workers *self, const piece *done);

/// Waits until a piece is filled. Returns at once if none was submitted.
void stream_workers_wait(stream_workers *self);
