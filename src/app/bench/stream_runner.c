#include "app/bench/stream_runner.h"

#include "app/bench/frame_fences.h"
#include "app/bench/stream_control.h"
#include "app/bench/stream_draw.h"
#include "base/clock.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_GPU_FRAMES = STREAM_USUAL_FRAMES + STREAM_MAX_PERIOD,
    /// Room for the samples of further batches.
    SPARE_FRAMES = 16384,
    WARM_UP_BATCH = 4,
    TIMED_BATCH = 25,
    CONTROL_BATCH = 10,
    /// A GPU takes long to raise its clocks, so the first warm-up lasts this much longer.
    FIRST_WARM_UP_MS = 400,
};

/// A mean has settled if one more batch moves it by less than this share.
#define SETTLED_SHARE 0.05

/// Before the upload, between it and the draw, and after the draw.
typedef GLuint frame_timestamps[3];

struct stream_runner {
    stream_runner_desc desc;
    stream_draw draw;
    stream_control control;
    frame_fences fences;
    bool warm;
    frame_timestamps timestamps[MOST_GPU_FRAMES];
    int capacity;
    double *samples_us[TIMED_COUNT]; ///< Those of TIMED_ADDED are whole frames.
};

typedef struct frame_cost {
    stream_step step;
    double whole_ms;
} frame_cost;

/// `timestamps` may be NULL.
static frame_cost play_frame(stream_runner *runner, stream_levels *levels, stream_work work,
                             const GLuint *timestamps) {
    double start_ms = clock_ms();
    if (timestamps) {
        glQueryCounter(timestamps[0], GL_TIMESTAMP);
    }
    stream_step step = stream_levels_step(levels, work);
    if (timestamps) {
        glQueryCounter(timestamps[1], GL_TIMESTAMP);
    }
    stream_draw_frame(&runner->draw, levels->textures, levels->config->levels);
    if (timestamps) {
        glQueryCounter(timestamps[2], GL_TIMESTAMP);
    }
    frame_fences_end_frame(&runner->fences);
    return (frame_cost){step, clock_ms() - start_ms};
}

static void play_frames(stream_runner *runner, stream_levels *levels, stream_work work, int count) {
    for (int i = 0; i < count; i++) {
        play_frame(runner, levels, work, NULL);
    }
}

/// The frame counts are part of the report's version: other counts give other digests.
static void take_digest(stream_runner *runner, stream_levels *levels, stream_repeat *repeat) {
    play_frames(runner, levels, WORK_BOTH, 8 + runner->desc.digest_frames);
    repeat->wrong_texels += stream_levels_verify(levels);
    play_frames(runner, levels, WORK_BOTH, SDL_min(runner->desc.digest_frames, 16));
    repeat->wrong_texels += stream_levels_verify(levels);
    repeat->digest = levels->digest;
}

/// Ends a run of batches after `least_ms` once their mean has settled, or after thrice that.
typedef struct settling {
    double start_ms, least_ms, mean;
} settling;

static bool has_settled(settling *state, double mean) {
    double elapsed_ms = clock_ms() - state->start_ms;
    bool steady = fabs(mean - state->mean) < SETTLED_SHARE * mean;
    state->mean = mean;
    return elapsed_ms >= (steady ? 1 : 3) * state->least_ms;
}

static void warm_up(stream_runner *runner, stream_levels *levels) {
    double least_ms = runner->desc.sample_ms / 2;
    least_ms += least_ms > 0 && !runner->warm ? FIRST_WARM_UP_MS : 0;
    settling state = {clock_ms(), least_ms, 0};
    int batches = 0;
    do {
        play_frames(runner, levels, WORK_BOTH, WARM_UP_BATCH);
    } while (!has_settled(&state, (clock_ms() - state.start_ms) / ++batches));
    runner->warm = true;
}

static int whole_periods(int frames, const stream_case *config) {
    int period = stream_case_period(config);
    return (frames + period - 1) / period * period;
}

/// Each batch starts with untimed frames, so that none of the other kind is still in flight.
static void time_baseline_batch(stream_runner *runner, stream_levels copy, int first, int count) {
    play_frames(runner, &copy, WORK_PRODUCE, runner->desc.in_flight);
    for (int i = first; i < first + count; i++) {
        runner->samples_us[TIMED_BASELINE][i] =
            1e3 * play_frame(runner, &copy, WORK_PRODUCE, NULL).whole_ms;
    }
}

/// A case that sends whole textures has a control that does too.
static void time_control_batch(stream_runner *runner, const stream_case *config, int first,
                               int count) {
    bool whole = config->method == SCARP_UPLOAD_FULL || config->motion == MOTION_TELEPORT;
    for (int i = first - runner->desc.in_flight; i < first + count; i++) {
        double start_ms = clock_ms();
        stream_control_upload(&runner->control, whole);
        double upload_ms = clock_ms() - start_ms;
        stream_draw_frame(&runner->draw, &runner->control.texture, 1);
        frame_fences_end_frame(&runner->fences);
        if (i >= first) {
            runner->samples_us[TIMED_CONTROL_UPLOAD][i] = 1e3 * upload_ms;
            runner->samples_us[TIMED_CONTROL_FRAME][i] = 1e3 * (clock_ms() - start_ms);
        }
    }
}

/// Returns the sum of the whole frames' times.
static double time_upload_batch(stream_runner *runner, stream_levels *levels, int count,
                                stream_repeat *repeat) {
    double sum_ms = 0;
    play_frames(runner, levels, WORK_BOTH, runner->desc.in_flight);
    for (int end = repeat->frames + count; repeat->frames < end; repeat->frames++) {
        frame_cost cost = play_frame(runner, levels, WORK_BOTH, NULL);
        const stream_step *step = &cost.step;
        runner->samples_us[TIMED_UPLOAD][repeat->frames] = 1e3 * step->upload_ms;
        runner->samples_us[TIMED_ON_CHANGE][repeat->frames] =
            1e3 * (step->upload_ms - step->unchanged_ms);
        runner->samples_us[TIMED_BOUNDS][repeat->frames] = 1e3 * step->bounds_ms;
        runner->samples_us[TIMED_FRAME][repeat->frames] =
            1e3 * (cost.whole_ms - step->produce_ms - step->bounds_ms);
        runner->samples_us[TIMED_ADDED][repeat->frames] = 1e3 * cost.whole_ms;
        stream_counts_add(&repeat->counts, step->counts);
        sum_ms += cost.whole_ms;
    }
    return sum_ms;
}

/// The three kinds of batch take turns, so that a drift of the machine is in all of them.
/// Returns how many frames of the control were timed.
static int time_on_cpu(stream_runner *runner, stream_levels *levels, stream_repeat *repeat) {
    int batch = whole_periods(SDL_min(runner->desc.frames, TIMED_BATCH), levels->config);
    settling state = {clock_ms(), runner->desc.sample_ms, 0};
    double sum_ms = 0;
    int control_frames = 0;
    for (bool done = false; !done; control_frames += SDL_min(batch, CONTROL_BATCH)) {
        time_control_batch(runner, levels->config, control_frames, SDL_min(batch, CONTROL_BATCH));
        time_baseline_batch(runner, *levels, repeat->frames, batch);
        sum_ms += time_upload_batch(runner, levels, batch, repeat);
        done = (has_settled(&state, sum_ms / repeat->frames) &&
                repeat->frames >= runner->desc.frames) ||
               repeat->frames + batch > runner->capacity;
    }
    return control_frames;
}

/// A query can make a driver flush or wait, so it never shares a frame with the CPU's clocks. The
/// producer is left out, since the GPU might idle between two timestamps while it works.
static int time_on_gpu(stream_runner *runner, stream_levels *levels) {
    int frames = whole_periods(runner->desc.gpu_frames, levels->config);
    for (int frame = 0; frame < frames; frame++) {
        play_frame(runner, levels, WORK_UPLOAD, runner->timestamps[frame]);
    }
    for (int frame = 0; frame < frames; frame++) {
        GLint64 at_ns[3];
        for (int i = 0; i < 3; i++) {
            glGetQueryObjecti64v(runner->timestamps[frame][i], GL_QUERY_RESULT, &at_ns[i]);
        }
        double upload_us = fmax((double)(at_ns[1] - at_ns[0]) / 1e3, 0);
        double draw_us = fmax((double)(at_ns[2] - at_ns[1]) / 1e3, 0);
        runner->samples_us[TIMED_GPU_UPLOAD][frame] = upload_us;
        runner->samples_us[TIMED_GPU_DRAW][frame] = draw_us;
        runner->samples_us[TIMED_GPU][frame] = upload_us + draw_us;
    }
    return frames;
}

static void summarise_samples(stream_runner *runner, int gpu_frames, int control_frames,
                              stream_repeat *repeat) {
    for (int which = 0; which < TIMED_COUNT; which++) {
        bool on_gpu = which >= TIMED_GPU && which <= TIMED_GPU_DRAW;
        int count = on_gpu                          ? gpu_frames
                    : which >= TIMED_CONTROL_UPLOAD ? control_frames
                                                    : repeat->frames;
        repeat->times_us[which] = summarise(runner->samples_us[which], count);
    }
    double *added_us = repeat->times_us[TIMED_ADDED].of;
    for (int which = 0; which < STAT_COUNT; which++) {
        added_us[which] = fmax(added_us[which] - repeat->times_us[TIMED_BASELINE].of[which], 0);
    }
}

scarp_status stream_runner_run(stream_runner *runner, const stream_case *config, bool with_digest,
                               stream_repeat *repeat, scarp_error *error) {
    *repeat = (stream_repeat){0};
    stream_levels levels;
    scarp_status status =
        stream_levels_init(&levels, config, runner->desc.seed, runner->desc.in_flight, error);
    if (status == SCARP_OK) {
        if (with_digest) {
            take_digest(runner, &levels, repeat);
        }
        warm_up(runner, &levels);
        int control_frames = time_on_cpu(runner, &levels, repeat);
        repeat->wrong_texels += stream_levels_verify(&levels);
        summarise_samples(runner, time_on_gpu(runner, &levels), control_frames, repeat);
        frame_fences_drain(&runner->fences);
    }
    stream_levels_free(&levels);
    return status;
}

stream_runner *stream_runner_create(const stream_runner_desc *desc, scarp_error *error) {
    int capacity = desc->frames + STREAM_MAX_PERIOD + SPARE_FRAMES;
    stream_runner *runner = calloc(1, sizeof *runner);
    double *samples = calloc((size_t)capacity * TIMED_COUNT, sizeof *samples);
    if (!runner || !samples) {
        free(runner);
        free(samples);
        fail(error, SCARP_NO_MEMORY, "out of memory for the times of %d frames", capacity);
        return NULL;
    }
    runner->desc = *desc;
    runner->fences.in_flight = desc->in_flight > 1 ? desc->in_flight : 0;
    runner->capacity = capacity;
    for (size_t which = 0; which < TIMED_COUNT; which++) {
        runner->samples_us[which] = samples + which * (size_t)capacity;
    }
    glGenQueries(3 * MOST_GPU_FRAMES, (GLuint *)runner->timestamps);
    if (!stream_control_init(&runner->control)) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the control's texture");
    } else if (stream_draw_init(&runner->draw, desc->draw_load_ms, error)) {
        return runner;
    }
    stream_runner_destroy(runner);
    return NULL;
}

void stream_runner_destroy(stream_runner *runner) {
    if (runner) {
        stream_control_free(&runner->control);
        stream_draw_free(&runner->draw);
        glDeleteQueries(3 * MOST_GPU_FRAMES, (GLuint *)runner->timestamps);
        free(runner->samples_us[0]);
        free(runner);
    }
}
