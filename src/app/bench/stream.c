#include "app/bench/stream.h"

#include "app/bench/frame_fences.h"
#include "app/bench/stream_limits.h"
#include "app/bench/stream_results.h"
#include "app/bench/stream_runner.h"
#include "app/bench/stream_table.h"
#include "app/bench/stream_verdict.h"
#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char TASK[] = "measuring uploads";

/// A sweep under way.
typedef struct sweep_run {
    const sweep *plan;
    const stream_settings *settings;
    stream_repeat *repeats; ///< Those of a case are together.
    bool unsupported[SWEEP_MAX_CASES];
    cJSON *report;
} sweep_run;

static stream_repeat *repeats_of(const sweep_run *all, int index) {
    return all->repeats + (size_t)index * (size_t)all->settings->repeats;
}

static void shuffle(int *order, int count, uint64_t seed) {
    for (int i = 0; i < count; i++) {
        seed = stream_hash(seed);
        int other = (int)(seed % (uint64_t)(i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

/// Lists the reason under the method if it is the method's, and else under the texture.
static void note_unsupported(cJSON *report, const stream_case *config, const char *reason) {
    const char *method = sweep_method_name(config->method);
    char texture[64];
    snprintf(texture, sizeof texture, "%d %s %s", config->size_texels,
             sweep_format_name(config->format), sweep_storage_name(config->storage));
    report_add_unsupported(report, strstr(reason, method) ? method : texture, reason);
}

/// Runs every case once, in an order of its own, so that a machine that warms up or is disturbed
/// for a while favours none of them.
static bool run_round(sweep_run *all, stream_runner *runner, int round,
                      const scarp_reporter *reporter, scarp_error *error) {
    int count = all->plan->count;
    int order[SWEEP_MAX_CASES];
    shuffle(order, count, stream_hash((uint64_t)all->settings->seed) + (uint64_t)round);
    for (int i = 0; i < count; i++) {
        int index = order[i];
        scarp_status status = all->unsupported[index]
                                  ? SCARP_OK
                                  : stream_runner_run(runner, &all->plan->cases[index], round == 0,
                                                      repeats_of(all, index) + round, error);
        if (status == SCARP_UNSUPPORTED) {
            all->unsupported[index] = true;
            note_unsupported(all->report, &all->plan->cases[index], error->message);
        } else if (status != SCARP_OK) {
            return false;
        }
        double share = (round + (i + 1.0) / count) / all->settings->repeats;
        if (reporter->progress && !reporter->progress(reporter->user, TASK, share)) {
            return failed(error, SCARP_CANCELLED, "interrupted");
        }
    }
    return true;
}

static void add_timings(cJSON *result, const stream_repeat *repeats, int count) {
    static const char *const names[TIMED_COUNT] = {
        "upload_us",           "bounds_us",   "frame_us", "gpu_us", "gpu_upload_us", "gpu_draw_us",
        "upload_on_change_us", "baseline_us", "added_us", "upload", "frame"};
    for (int which = 0; which < TIMED_COUNT; which++) {
        result =
            which == TIMED_CONTROL_UPLOAD ? cJSON_AddObjectToObject(result, "control") : result;
        summary each[TIMING_MAX_REPEATS];
        for (int i = 0; i < count; i++) {
            each[i] = repeats[i].times_us[which];
        }
        timing times = timing_of_repeats(each, count);
        timing_to_json(result, names[which], &times);
    }
}

static cJSON *result_of(const sweep_run *all, int index) {
    const stream_case *config = &all->plan->cases[index];
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "method", sweep_method_name(config->method));
    cJSON_AddNumberToObject(result, "size", config->size_texels);
    cJSON_AddStringToObject(result, "format", sweep_format_name(config->format));
    cJSON_AddNumberToObject(result, "multiple_texels", config->multiple_texels);
    cJSON_AddNumberToObject(result, "levels", config->levels);
    cJSON_AddNumberToObject(result, "speed_texels", config->speed_texels);
    cJSON_AddStringToObject(result, "motion", sweep_motion_name(config->motion));

    const stream_repeat *repeats = repeats_of(all, index);
    stream_counts sum = {0};
    double frames = 0;
    int64_t wrong_texels = 0;
    for (int i = 0; i < all->settings->repeats; i++) {
        stream_counts_add(&sum, repeats[i].counts);
        frames += repeats[i].frames;
        wrong_texels += repeats[i].wrong_texels;
    }
    double bytes = (double)sum.sent_bytes / frames;
    cJSON_AddNumberToObject(result, "bytes_per_frame", bytes);
    cJSON_AddNumberToObject(result, "new_bytes_per_frame", (double)sum.new_bytes / frames);
    cJSON_AddNumberToObject(result, "regions_per_frame", (double)sum.regions / frames);
    cJSON_AddNumberToObject(result, "wrong_texels", (double)wrong_texels);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, repeats[0].digest);
    cJSON_AddStringToObject(result, "digest", digest);
    add_timings(result, repeats, all->settings->repeats);

    cJSON_AddStringToObject(result, "storage", sweep_storage_name(config->storage));
    cJSON_AddNumberToObject(result, "tile_texels", config->tile_texels);
    cJSON_AddNumberToObject(result, "timed_frames", frames);
    cJSON_AddNumberToObject(result, "changed_share",
                            (double)sum.changed_levels / config->levels / frames);
    // The calls and the GPU's transfer are stages of a pipeline, and the slower sets its rate.
    double us = fmax(report_number(result, "upload_us.mean"),
                     context_is_software() ? 0 : report_number(result, "gpu_upload_us.mean"));
    cJSON_AddNumberToObject(result, "gb_s", timing_rounded(bytes / us / 1e3));
    return result;
}

/// A GPU goes on drawing after a buffer swap. A software driver has to finish the frame in order to
/// show it, and a load would only take the CPU from the uploads. Its timestamps mean little.
static stream_runner_desc runner_desc(const stream_settings *settings) {
    bool has_gpu = !context_is_software();
    bool overlap = settings->overlap == OVERLAP_AUTO ? has_gpu : settings->overlap == OVERLAP_ON;
    return (stream_runner_desc){
        .frames = settings->frames,
        .gpu_frames = SDL_min(settings->frames, has_gpu ? STREAM_USUAL_FRAMES : 16),
        .digest_frames = SDL_min(settings->frames, 64),
        .sample_ms = settings->sample_ms,
        .seed = (uint64_t)settings->seed,
        .in_flight = settings->in_flight ? settings->in_flight : 1 + overlap,
        .draw_load_ms = settings->draw_load_ms.count ? settings->draw_load_ms.values[0]
                        : has_gpu                    ? 0.5
                                                     : 0,
    };
}

static bool run_sweep(sweep_run *all, const scarp_reporter *reporter, scarp_error *error) {
    const stream_settings *settings = all->settings;
    if (!all->repeats) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the results");
    }
    stream_runner_desc desc = runner_desc(settings);
    stream_runner *runner = stream_runner_create(&desc, error);
    bool done = runner != NULL;
    for (int round = 0; round < settings->repeats && done; round++) {
        done = run_round(all, runner, round, reporter, error);
    }
    stream_runner_destroy(runner);
    return done;
}

cJSON *stream_measure(const sweep *plan, const stream_settings *settings,
                      const scarp_reporter *reporter, scarp_error *error) {
    cJSON *report = report_begin("stream", true);
    cJSON *used = cJSON_AddObjectToObject(report, "settings");
    cJSON_AddNumberToObject(used, "frames", settings->frames);
    cJSON_AddNumberToObject(used, "repeats", settings->repeats);
    cJSON_AddNumberToObject(used, "seed", settings->seed);
    stream_runner_desc desc = runner_desc(settings);
    cJSON_AddBoolToObject(used, "overlap", desc.in_flight > 1);
    cJSON_AddNumberToObject(used, "in_flight", desc.in_flight);
    cJSON_AddNumberToObject(used, "draw_load_ms", desc.draw_load_ms);
    cJSON_AddNumberToObject(used, "digest_frames", desc.digest_frames);
    cJSON_AddNumberToObject(used, "sample_ms", desc.sample_ms);
    cJSON *results = cJSON_AddArrayToObject(report, "results");

    sweep_run all = {
        .plan = plan,
        .settings = settings,
        .repeats = calloc((size_t)plan->count * (size_t)settings->repeats, sizeof *all.repeats),
        .report = report};
    bool done = run_sweep(&all, reporter, error);
    for (int i = 0; i < plan->count && done; i++) {
        if (!all.unsupported[i]) {
            cJSON_AddItemToArray(results, result_of(&all, i));
        }
    }
    free(all.repeats);
    // If the driver lacks every case, the error already says why.
    if (!results->child) {
        cJSON_Delete(report);
        return NULL;
    }
    stream_add_verdict(report);
    return report;
}

cJSON *stream_measure_alone(const stream_settings *settings, const scarp_reporter *reporter,
                            scarp_error *error) {
    sweep plan;
    context gl;
    if (!sweep_plan(&plan, &settings->sweep, error) ||
        !context_open(&gl, &(context_desc){.gpu = settings->gpu}, error)) {
        return NULL;
    }
    cJSON *report = stream_measure(&plan, settings, reporter, error);
    if (report && !stream_add_limits(report, error)) {
        cJSON_Delete(report);
        report = NULL;
    }
    context_close(&gl);
    return report;
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const stream_settings *settings = options;
    cJSON *report = stream_measure_alone(settings, &call->reporter, error);
    bool done = report &&
                report_publish(&settings->report, report, NULL, stream_print_table, error) &&
                stream_check(report, error);
    cJSON_Delete(report);
    return done;
}

#define FIELD(name) .offset = offsetof(stream_settings, name)

static const option_row TIMING_OPTIONS[] = {
    {"frames", "N", "The least that are timed in each repeat", OPTION_INTEGER, FIELD(frames),
     .preset = "100", .min = 1, .max = 100000},
    {"sample", "MS", "The least time for which each repeat of a case is timed", OPTION_NUMBER,
     FIELD(sample_ms), .preset = "8", .max = 10000},
    {"repeats", "N", "Of the whole sweep", OPTION_INTEGER, FIELD(repeats), .preset = "5", .min = 1,
     .max = TIMING_MAX_REPEATS},
    {"seed", "N", "Of the texels, the random motions and the order", OPTION_INTEGER, FIELD(seed),
     .preset = "0", .max = 2147483647},
    {"draw-load", "MS", "GPU work in every frame; by default 0.5 with a GPU, and else 0",
     OPTION_NUMBERS, FIELD(draw_load_ms), .max = 100},
    {"in-flight", "N", "Frames that may be unfinished; by default as --overlap says",
     OPTION_INTEGER, FIELD(in_flight), .min = 1, .max = MAX_FRAMES_IN_FLIGHT},
    {"overlap", "auto|on|off", "Two frames in flight, or one; auto is on with a GPU", OPTION_CHOICE,
     FIELD(overlap), .preset = "auto"},
    GPU_OPTION(offsetof(stream_settings, gpu)),
    {0},
};

const command BENCH_STREAM_COMMAND = {
    .name = "bench stream",
    .summary = "Measures each way of uploading texels on this driver",
    .details = "It varies one axis at a time around a base case. Give lists on any axes to run\n"
               "all of their combinations instead. A wrong texel fails the run.",
    .example = "scarp bench stream --size 512,1024 --motion x,z --html report.html",
    .settings_bytes = sizeof(stream_settings),
    .groups = {{"Sweep", SWEEP_OPTIONS, offsetof(stream_settings, sweep)},
               {"Timing", TIMING_OPTIONS, 0},
               {"Output", REPORT_OPTIONS, offsetof(stream_settings, report)}},
    .run = run,
};
