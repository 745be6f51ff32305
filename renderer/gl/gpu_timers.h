// Times the passes of a frame on the GPU with timer queries. Results are read only once they
// are there, a few frames later, so nothing waits for them.
#pragma once

#include <glad/gl.h>
#include <scarp/renderer.h>

enum { TIMED_FRAMES = 8, MARKS_PER_FRAME = 96 };

typedef struct gpu_times {
    int64_t frame; ///< Counted from 1.
    double pass_ms[SCARP_PASS_COUNT];
    int64_t baked_texels; ///< What the bake pass did in its time.
} gpu_times;

typedef struct timed_frame {
    gpu_times times;
    GLuint queries[MARKS_PER_FRAME];
    scarp_pass passes[MARKS_PER_FRAME]; ///< The one that starts at each query.
    int mark_count;
} timed_frame;

/// Starts as zeros.
typedef struct gpu_timers {
    const int *draw_calls; ///< Set it first. It tells which passes have drawn nothing.
    int marked_draws;
    timed_frame frames[TIMED_FRAMES];
    /// A driver such as macOS's has no timestamps. Elapsed-time queries stand in, which cannot run
    /// while the caller has one.
    bool lacks_timestamps;
    bool is_timing;      ///< A pass is running,
    scarp_pass current;  ///< and this is it.
    int64_t begun, read; ///< Counts of frames.
    gpu_times latest;    ///< Of the last frame that was read.
} gpu_timers;

void gpu_timers_free(gpu_timers *self);

/// Reads the oldest frame if it has finished, and starts another.
void gpu_timers_begin_frame(gpu_timers *self);

/// Ends the running pass, and starts `pass`, or none for SCARP_PASS_COUNT. `self` may be NULL.
void gpu_timers_mark(gpu_timers *self, scarp_pass pass);

static inline gpu_times *gpu_timers_current(gpu_timers *self) {
    return &self->frames[self->begun % TIMED_FRAMES].times;
}
