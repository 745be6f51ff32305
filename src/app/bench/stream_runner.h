// Runs one configuration of the streaming benchmark through the renderer's bounds and uploader.
#pragma once

#include "app/bench/stream_case.h"
#include "app/bench/timing.h"

/// What is timed in each frame, in microseconds.
typedef enum stream_timed {
    TIMED_UPLOAD, ///< The uploader's calls, with any wait inside them.
    TIMED_BOUNDS, ///< Moving the windows and wrapping their strips.
    TIMED_FRAME,  ///< Upload, draw, and the wait that stands for a buffer swap.
    TIMED_GPU,    ///< Upload and draw by a timer query, in frames of their own.
    TIMED_COUNT,
} stream_timed;

typedef struct stream_repeat {
    summary times_us[TIMED_COUNT];
    int64_t sent_bytes, new_bytes, regions; ///< Sums over the timed frames.
    int64_t wrong_texels;
    uint64_t digest; ///< Of every rectangle written and every byte read back.
} stream_repeat;

typedef struct stream_runner stream_runner;

typedef struct stream_runner_desc {
    int frames; ///< Timed in each repeat.
    uint64_t seed;
    bool overlap; ///< A frame's uploads may start while the frame before is still being drawn.
} stream_runner_desc;

/// Needs a current GL context. Returns NULL on failure.
stream_runner *stream_runner_create(const stream_runner_desc *desc, scarp_error *error);
void stream_runner_destroy(stream_runner *runner);

/// Makes new textures, warms up, times the frames and reads the textures back.
/// Fails with SCARP_UNSUPPORTED if the driver lacks the method or the size.
scarp_status stream_runner_run(stream_runner *runner, const stream_case *config,
                               stream_repeat *repeat, scarp_error *error);
