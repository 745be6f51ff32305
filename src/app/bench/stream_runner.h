// Times one configuration of the streaming benchmark.
#pragma once

#include "app/bench/stream_levels.h"
#include "app/bench/timing.h"

/// What is timed in each frame, in microseconds.
typedef enum stream_timed {
    TIMED_UPLOAD,     ///< The uploader's calls, with any wait inside them.
    TIMED_BOUNDS,     ///< Moving the windows and wrapping their strips.
    TIMED_FRAME,      ///< Upload, draw, and the wait that stands for a buffer swap.
    TIMED_GPU,        ///< Upload and draw by timestamps, in frames of their own.
    TIMED_GPU_UPLOAD, ///< Its two parts.
    TIMED_GPU_DRAW,
    TIMED_ON_CHANGE,      ///< The upload, less what `full` spent on levels with nothing new.
    TIMED_BASELINE,       ///< A whole frame that makes the same texels, and uploads none.
    TIMED_ADDED,          ///< Each statistic of the whole frames that upload, less the baseline's.
    TIMED_CONTROL_UPLOAD, ///< The control's calls, and its whole frame.
    TIMED_CONTROL_FRAME,
    TIMED_COUNT,
} stream_timed;

typedef struct stream_repeat {
    summary times_us[TIMED_COUNT];
    int frames;
    stream_counts counts; ///< Summed over those frames.
    int64_t wrong_texels;
    uint64_t digest;
} stream_repeat;

/// With fewer, the 99th percentile is the maximum.
enum { STREAM_USUAL_FRAMES = 100 };

typedef struct stream_runner stream_runner;

typedef struct stream_runner_desc {
    int frames;     ///< The least to time by the CPU's clock.
    int gpu_frames; ///< The least to time by timestamps; up to STREAM_USUAL_FRAMES.
    int digest_frames;
    double sample_ms; ///< The least time to sample for; half of it to warm up.
    uint64_t seed;
    int in_flight;
    double draw_load_ms;
} stream_runner_desc;

/// Needs a current GL context. Returns NULL on failure.
stream_runner *stream_runner_create(const stream_runner_desc *desc, scarp_error *error);
void stream_runner_destroy(stream_runner *runner);

/// Makes new textures, warms up, times the frames and reads the textures back. `with_digest` first
/// plays a fixed number of frames for the digest. Fails as `stream_levels_init` does.
scarp_status stream_runner_run(stream_runner *runner, const stream_case *config, bool with_digest,
                               stream_repeat *repeat, scarp_error *error);
