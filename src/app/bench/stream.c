#include "app/bench/stream.h"

#include "app/bench/stream_runner.h"
#include "app/bench/stream_table.h"
#include "app/context.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>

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
                                  : stream_runner_run(runner, &all->plan->cases[index],
                                                      repeats_of(all, index) + round, error);
        if (status == SCARP_UNSUPPORTED) {
            all->unsupported[index] = true;
            report_add_unsupported(all->report, sweep_method_name(all->plan->cases[index].method),
                                   error->message);
        } else if (status != SCARP_OK) {
            return false;
        }
        double share = (round + (i + 1.0) / count) / all->settings->repeats;
        if (reporter->progress && !reporter->progress(reporter->user, TASK, share)) {
            fail(error, SCARP_CANCELLED, "interrupted");
            return false;
        }
    }
    return true;
}

static void add_timings(cJSON *result, const stream_repeat *repeats, int count) {
    static const char *const names[TIMED_COUNT] = {"upload_us", "bounds_us", "frame_us", "gpu_us"};
    for (int which = 0; which < TIMED_COUNT; which++) {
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
    stream_repeat sum = {0};
    for (int i = 0; i < all->settings->repeats; i++) {
        sum.sent_bytes += repeats[i].sent_bytes;
        sum.new_bytes += repeats[i].new_bytes;
        sum.regions += repeats[i].regions;
        sum.wrong_texels += repeats[i].wrong_texels;
    }
    double frames = (double)all->settings->frames * all->settings->repeats;
    cJSON_AddNumberToObject(result, "bytes_per_frame", (double)sum.sent_bytes / frames);
    cJSON_AddNumberToObject(result, "new_bytes_per_frame", (double)sum.new_bytes / frames);
    cJSON_AddNumberToObject(result, "regions_per_frame", (double)sum.regions / frames);
    cJSON_AddNumberToObject(result, "wrong_texels", (double)sum.wrong_texels);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, repeats[0].digest);
    cJSON_AddStringToObject(result, "digest", digest);
    add_timings(result, repeats, all->settings->repeats);
    return result;
}

/// A GPU goes on drawing after a buffer swap, but a software driver has to finish the frame in
/// order to show it.
static bool frames_overlap(const stream_settings *settings) {
    return settings->overlap == OVERLAP_AUTO ? !context_is_software()
                                             : settings->overlap == OVERLAP_ON;
}

static bool run_sweep(sweep_run *all, const scarp_reporter *reporter, scarp_error *error) {
    const stream_settings *settings = all->settings;
    if (!all->repeats) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the results");
        return false;
    }
    stream_runner *runner =
        stream_runner_create(&(stream_runner_desc){.frames = settings->frames,
                                                   .seed = (uint64_t)settings->seed,
                                                   .overlap = frames_overlap(settings)},
                             error);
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
    cJSON_AddBoolToObject(used, "overlap", frames_overlap(settings));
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

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const stream_settings *settings = options;
    sweep plan;
    context gl;
    if (!sweep_plan(&plan, &settings->sweep, error) ||
        !context_open(&gl, &(context_desc){0}, error)) {
        return false;
    }
    cJSON *report = stream_measure(&plan, settings, &call->reporter, error);
    context_close(&gl);
    bool done = report &&
                report_publish(&settings->report, report, NULL, stream_print_table, error) &&
                stream_check(report, error);
    cJSON_Delete(report);
    return done;
}

#define FIELD(name) .offset = offsetof(stream_settings, name)

static const option_row TIMING_OPTIONS[] = {
    {"frames", "N", "Timed in each repeat", OPTION_INTEGER, FIELD(frames), .preset = "64", .min = 1,
     .max = 100000},
    {"repeats", "N", "Of the whole sweep", OPTION_INTEGER, FIELD(repeats), .preset = "7", .min = 1,
     .max = TIMING_MAX_REPEATS},
    {"seed", "N", "Of the texels, the random motions and the order", OPTION_INTEGER, FIELD(seed),
     .preset = "0", .max = 2147483647},
    {"overlap", "auto|on|off",
     "Uploads while the last frame is still being drawn; auto is on with a GPU", OPTION_CHOICE,
     FIELD(overlap), .preset = "auto"},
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
