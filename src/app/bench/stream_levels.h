// The clipmap that the streaming benchmark moves, through the renderer's own bounds and uploader.
#pragma once

#include "app/bench/stream_case.h"
#include "app/common/gl/context.h"

typedef struct stream_levels {
    const stream_case *config;
    uint64_t seed;
    stream_walk walk;
    scarp_bounds bounds[STREAM_MAX_LEVELS];
    wrap_texture textures[STREAM_MAX_LEVELS];
    uploader *up;
    context upload_gl;     ///< Only for `thread`, as a second context can slow the other methods.
    unsigned char *texels; ///< The producer's own memory, which also takes the read-backs.
    uint64_t digest;       ///< Of every rectangle written and every byte read back.
} stream_levels;

/// Makes and fills the textures. Fails with SCARP_UNSUPPORTED if the driver lacks something, or the
/// case splits compressed blocks. Free it even on failure.
scarp_status stream_levels_init(stream_levels *levels, const stream_case *config, uint64_t seed,
                                int in_flight, scarp_error *error);
void stream_levels_free(stream_levels *levels);

/// What a step does with the texels that came into the windows. Without PRODUCE they go up stale.
typedef enum stream_work { WORK_PRODUCE = 1, WORK_UPLOAD = 2, WORK_BOTH = 3 } stream_work;

typedef struct stream_counts {
    int64_t sent_bytes, new_bytes, regions, changed_levels;
} stream_counts;

static inline void stream_counts_add(stream_counts *sum, stream_counts more) {
    sum->sent_bytes += more.sent_bytes;
    sum->new_bytes += more.new_bytes;
    sum->regions += more.regions;
    sum->changed_levels += more.changed_levels;
}

typedef struct stream_step {
    double bounds_ms, produce_ms, upload_ms;
    double unchanged_ms; ///< The part of the upload in which `full` sent levels with nothing new.
    stream_counts counts;
} stream_step;

/// Moves the windows by one frame. Without UPLOAD it calls no GL, so it may be given a copy.
stream_step stream_levels_step(stream_levels *levels, stream_work work);

/// Reads every texture back, and counts the texels that are not what their place should hold.
int64_t stream_levels_verify(stream_levels *levels);
