#include "app/bench/flight_log.h"

#include "app/bench/timing.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

/// A hitch takes more than this many times the median frame.
#define HITCH_FACTOR 2.0

typedef enum measure {
    FRAME_MS,
    CPU_MS,
    OTHER_THREADS_CPU_MS,
    GPU_MS,
    STREAM_MS,
    BAKE_MS,
    PLAN_MS,
    DRAW_MS,
    FINISH_MS,
    UPLOADED_BYTES,
    GEOMETRY_BYTES,
    TRIANGLES,
    DRAW_CALLS,
    MEASURE_COUNT,
} measure;

static const struct {
    const char *key, *label;
} MEASURES[MEASURE_COUNT] = {
    {"frame_ms", "frame, ms"},
    {"cpu_ms", "CPU of all threads, ms"},
    {"other_threads_cpu_ms", "  of other threads"},
    {"gpu_ms", "GPU, ms"},
    {"stream_ms", "  streaming"},
    {"bake_ms", "  preparing the shading"},
    {"plan_ms", "  choosing the mesh"},
    {"draw_ms", "  drawing"},
    {"finish_ms", "  waiting for the GPU"},
    {"uploaded_bytes", "bytes uploaded"},
    {"geometry_bytes", "bytes of geometry"},
    {"triangles", "triangles"},
    {"draw_calls", "draw calls"},
};

static const char *const PASS_NAMES[SCARP_PASS_COUNT] = {
    "upload", "bake", "scatter", "terrain", "sky", "water", "fire", "antialias", "light"};

static const struct {
    const char *key, *label;
} WAITS[] = {[SCARP_WAIT_TEXELS] = {"texels", "finer texels"},
             [SCARP_WAIT_SHADING] = {"shading", "baked colours and shadows"},
             [SCARP_WAIT_PLANTS] = {"plants", "plants"}};

enum { SENTENCES_BYTES = 400 };

static double value_of(const frame_record *frame, measure which) {
    const scarp_stats *stats = &frame->stats;
    const double values[MEASURE_COUNT] = {frame->frame_ms,
                                          frame->cpu_ms,
                                          frame->other_threads_cpu_ms,
                                          frame->gpu.gpu_ms,
                                          stats->stream_ms,
                                          stats->bake_ms,
                                          stats->plan_ms,
                                          stats->draw_ms,
                                          frame->finish_ms,
                                          (double)stats->uploaded_bytes,
                                          (double)stats->geometry_bytes,
                                          stats->triangles,
                                          stats->draw_calls};
    return values[which];
}

static int count_hitches(const flight_log *log, double median_ms) {
    int hitches = 0;
    for (int i = 1; i < log->frame_count; i++) {
        hitches += log->frames[i].frame_ms > HITCH_FACTOR * median_ms;
    }
    return hitches;
}

/// Counts the frames that were not sharp by what they lacked, and says so in words.
static void explain_waits(const flight_log *log, cJSON *sharp) {
    int counts[SCARP_WAIT_PLANTS + 1] = {0};
    for (int i = 1; i < log->frame_count; i++) {
        counts[log->frames[i].stats.waits_for]++;
    }
    cJSON *lacking = cJSON_AddObjectToObject(sharp, "lacking");
    char text[SENTENCES_BYTES] = "";
    for (scarp_wait wait = SCARP_WAIT_TEXELS; wait <= SCARP_WAIT_PLANTS; wait++) {
        cJSON_AddNumberToObject(lacking, WAITS[wait].key, counts[wait]);
        if (counts[wait] > 0) {
            report_append(text, sizeof text, "%s %d lacked some %s",
                          *text ? "," : "Frames do not wait for detail:", counts[wait],
                          WAITS[wait].label);
        }
    }
    report_append(text, sizeof text, "%s", *text ? "." : "Every frame was fully loaded.");
    const frame_record *first = log->frames;
    const frame_record *last = first + log->frame_count - 1;
    double pace =
        (last->path_s - first->path_s) * 1e3 / (last->start_ms + last->frame_ms - first->frame_ms);
    if (pace > 1.1 && counts[SCARP_WAIT_NONE] < log->frame_count - 1) {
        report_append(text, sizeof text,
                      " The flight ran at %.1f times real time, which leaves less time to load; "
                      "--real-time slows it.",
                      pace);
    }
    cJSON_AddStringToObject(sharp, "reason", text);
}

/// A wait lasts from the start of a frame that lacks detail to the end of the next that has it all.
static void add_sharpness(const flight_log *log, cJSON *report, double *waits_ms) {
    int waits = 0;
    int sharp_frames = 0;
    const frame_record *blurred = NULL;
    for (int i = 1; i < log->frame_count; i++) {
        const frame_record *frame = &log->frames[i];
        bool sharp = frame->stats.loaded;
        sharp_frames += sharp;
        blurred = blurred || sharp ? blurred : frame;
        if (blurred && (sharp || i == log->frame_count - 1)) {
            waits_ms[waits++] = frame->start_ms + frame->frame_ms - blurred->start_ms +
                                (sharp ? 0 : log->last_load_ms);
            blurred = NULL;
        }
    }
    summary wait_ms = summarise(waits_ms, waits);
    cJSON *sharp = cJSON_AddObjectToObject(report, "sharp");
    cJSON_AddNumberToObject(sharp, "frames", sharp_frames);
    cJSON_AddNumberToObject(sharp, "waits", waits);
    cJSON_AddNumberToObject(sharp, "mean_wait_ms", timing_rounded(wait_ms.of[STAT_MEAN]));
    cJSON_AddNumberToObject(sharp, "max_wait_ms", timing_rounded(wait_ms.of[STAT_MAX]));
    explain_waits(log, sharp);
}

static void add_stills(const flight_log *log, cJSON *report, double *scratch) {
    timing cpu_ms = timing_of_series(log->still_cpu_ms, log->still_count, scratch);
    cJSON *still = cJSON_AddObjectToObject(report, "still");
    cJSON_AddNumberToObject(still, "views", log->still_count);
    timing_to_json(still, "cpu_ms", &cpu_ms);
    cJSON_AddNumberToObject(
        still, "flying_over_still",
        timing_rounded(report_number(report, "cpu_ms.mean") / cpu_ms.value.of[STAT_MEAN]));
}

/// Gathers a measure, or with GPU_MS and a `pass` that part of it. Returns how many frames have it.
static int gather(const frame_record *frames, int frame_count, measure which, int pass,
                  double *samples) {
    int count = 0;
    for (const frame_record *frame = frames + 1; frame < frames + frame_count; frame++) {
        if (which != GPU_MS || frame->gpu.gpu_frame) {
            samples[count++] = pass < 0 ? value_of(frame, which) : frame->gpu.gpu_pass_ms[pass];
        }
    }
    return count;
}

static const frame_record *frames_of(const flight_log *log, int repeat) {
    return log->frames + (size_t)repeat * (size_t)log->frame_count;
}

static summary summary_of(const flight_log *log, int repeat, measure which, int pass,
                          double *samples) {
    return summarise(samples,
                     gather(frames_of(log, repeat), log->frame_count, which, pass, samples));
}

/// `samples` holds two values for each frame.
static timing timing_of(const flight_log *log, measure which, int pass, double *samples) {
    if (log->repeats <= 1) {
        int count = gather(log->frames, log->frame_count, which, pass, samples);
        return timing_of_series(samples, count, samples + log->frame_count);
    }
    summary repeats[TIMING_MAX_REPEATS];
    for (int i = 0; i < log->repeats; i++) {
        repeats[i] = summary_of(log, i, which, pass, samples);
    }
    return timing_of_repeats(repeats, log->repeats);
}

/// The geometric mean of the control's times, or 0 if the clock is too coarse for them. The slowest
/// is left out, as the driver compiles a shader for the first.
static double control_of(const frame_record *frames, int frame_count, double *samples) {
    int count = 0;
    for (const frame_record *frame = frames; frame < frames + frame_count; frame++) {
        if (frame->control_us > 0) {
            samples[count++] = log(frame->control_us);
        }
    }
    summarise(samples, count);
    return count ? exp(summarise(samples, count - (count > 1)).of[STAT_MEAN]) : 0;
}

/// For `bench compare`: each repeat's typical times, and how fast and how busy the machine was.
static void add_conditions(const flight_log *log, cJSON *report, double *samples) {
    static const measure compared[] = {FRAME_MS, CPU_MS, GPU_MS};
    double controls_us[TIMING_MAX_REPEATS];
    cJSON *rows = cJSON_AddArrayToObject(report, "by_repeat");
    for (int repeat = 0; repeat < log->repeats; repeat++) {
        cJSON *row = cJSON_CreateObject();
        for (size_t i = 0; i < sizeof compared / sizeof *compared; i++) {
            summary times = summary_of(log, repeat, compared[i], -1, samples);
            double typical = times.of[compared[i] == CPU_MS ? STAT_MEAN : STAT_P50];
            cJSON_AddNumberToObject(row, MEASURES[compared[i]].key, timing_rounded(typical));
        }
        controls_us[repeat] =
            timing_rounded(control_of(frames_of(log, repeat), log->frame_count, samples));
        cJSON_AddNumberToObject(row, "control_us", controls_us[repeat]);
        cJSON_AddItemToArray(rows, row);
    }
    cJSON_AddNumberToObject(report, "control_us",
                            summarise(controls_us, log->repeats).of[STAT_P50]);
    cJSON_AddNumberToObject(report, "busy_share", timing_rounded(log->busy_share));
}

static void add_verdict(const flight_log *log, cJSON *report) {
    const frame_record *slowest = &log->frames[1];
    for (const frame_record *frame = slowest; frame < log->frames + log->frame_count; frame++) {
        slowest = frame->frame_ms > slowest->frame_ms ? frame : slowest;
    }
    double hitches = report_number(report, "hitches");
    char verdict[SENTENCES_BYTES];
    snprintf(verdict, sizeof verdict,
             "%.1f ms a frame and %.1f ms at p99, with %.0f hitch%s in %d frames. The slowest took "
             "%.1f ms%s%s.",
             report_number(report, "frame_ms.p50"), report_number(report, "frame_ms.p99"), hitches,
             hitches == 1 ? "" : "es", log->frame_count - 1, slowest->frame_ms,
             slowest->activity ? ", while " : "", slowest->activity ? slowest->activity : "");
    cJSON_AddStringToObject(report, "verdict", verdict);
}

bool flight_log_summarise(const flight_log *log, cJSON *report, scarp_error *error) {
    double *samples = calloc(2 * (size_t)log->frame_count, sizeof *samples);
    if (!samples) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the report");
    }
    double *scratch = samples + log->frame_count;
    cJSON_AddNumberToObject(report, "first_frame_ms", timing_rounded(log->first_frame_ms));
    cJSON_AddNumberToObject(report, "peak_rss_mib", timing_rounded(log->peak_mib));
    cJSON_AddNumberToObject(report, "timed_frames", log->frame_count - 1);
    for (measure which = 0; which < MEASURE_COUNT; which++) {
        timing series = timing_of(log, which, -1, samples);
        timing_to_json(report, MEASURES[which].key, &series);
    }
    cJSON *passes = cJSON_AddObjectToObject(report, "gpu_pass_ms");
    for (int pass = 0; pass < SCARP_PASS_COUNT; pass++) {
        timing series = timing_of(log, GPU_MS, pass, samples);
        timing_to_json(passes, PASS_NAMES[pass], &series);
    }
    cJSON_AddNumberToObject(report, "hitches",
                            count_hitches(log, report_number(report, "frame_ms.p50")));
    add_sharpness(log, report, scratch);
    if (log->still_count > 0) {
        add_stills(log, report, scratch);
    }
    add_conditions(log, report, samples);
    add_verdict(log, report);
    free(samples);
    return true;
}

cJSON *flight_log_frames(const flight_log *log) {
    cJSON *frames = cJSON_CreateArray();
    for (int i = 0; i < log->frame_count; i++) {
        const frame_record *frame = &log->frames[i];
        cJSON *row = cJSON_CreateObject();
        cJSON_AddNumberToObject(row, "frame", i);
        cJSON_AddNumberToObject(row, "t", frame->path_s);
        cJSON_AddNumberToObject(row, "start_ms", timing_rounded(frame->start_ms));
        for (measure which = 0; which < MEASURE_COUNT; which++) {
            cJSON_AddNumberToObject(row, MEASURES[which].key,
                                    timing_rounded(value_of(frame, which)));
        }
        cJSON_AddBoolToObject(row, "sharp", frame->stats.loaded);
        cJSON_AddItemToArray(frames, row);
    }
    return frames;
}

static void print_series(const char *label, const cJSON *series, int decimals) {
    printf("\n%-24s", label);
    for (statistic column = 0; column < STAT_COUNT; column++) {
        printf("%11.*f", decimals, report_number(series, statistic_name(column)));
    }
}

void flight_print_table(const cJSON *report) {
    report_print_heading(report);
    printf("%s over %s, at %.0fx%.0f.\n\n%-24s", report_text(report, "settings.path"),
           report_text(report, "settings.terrain"), report_number(report, "settings.width_px"),
           report_number(report, "settings.height_px"), "");
    for (statistic column = 0; column < STAT_COUNT; column++) {
        printf("%11s", statistic_name(column));
    }
    for (measure which = 0; which < MEASURE_COUNT; which++) {
        fputs(which == STREAM_MS ? "\nmain thread, ms" : "", stdout);
        print_series(MEASURES[which].label, report_find(report, MEASURES[which].key),
                     which <= FINISH_MS ? 2 : 0);
        const cJSON *passes = report_find(report, "gpu_pass_ms");
        for (const cJSON *pass = passes->child; which == GPU_MS && pass; pass = pass->next) {
            char label[24];
            snprintf(label, sizeof label, "  %s pass", pass->string);
            if (report_number(pass, "max") > 0) {
                print_series(label, pass, 2);
            }
        }
    }
    printf("\n\n%-24s%.0f ms from the start of the process\n", "first frame",
           report_number(report, "first_frame_ms"));
    printf("%-24s%.0f MiB\n", "peak memory", report_number(report, "peak_rss_mib"));
    printf("%-24s", "other programs");
    report_print_cell(100 * report_number(report, "busy_share"), 1, 0, "%");
    puts(" of the CPU");
    if (report_find(report, "still")) {
        printf("%-24s%.3f (%.2f ms of CPU in %.0f still views)\n", "flying over still",
               report_number(report, "still.flying_over_still"),
               report_number(report, "still.cpu_ms.mean"), report_number(report, "still.views"));
    }
    printf("\n%s\n", report_text(report, "sharp.reason"));
    if (report_number(report, "sharp.waits") > 0) {
        printf("The view was fully loaded again after %.0f ms on average, and %.0f ms at most.\n",
               report_number(report, "sharp.mean_wait_ms"),
               report_number(report, "sharp.max_wait_ms"));
    }
}

/// Times are whole microseconds, so that rounding cannot make slices overlap.
static void trace_slice(FILE *out, const char *name, double start_ms, double end_ms) {
    fprintf(out, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"%s\",\"ts\":%.0f,\"dur\":%.0f}",
            name, floor(start_ms * 1e3), floor(end_ms * 1e3) - floor(start_ms * 1e3));
}

static void trace_counter(FILE *out, const char *name, double at_ms, double value) {
    fprintf(out,
            ",\n{\"ph\":\"C\",\"pid\":1,\"name\":\"%s\",\"ts\":%.0f,\"args\":{\"value\":%.10g}}",
            name, floor(at_ms * 1e3), value);
}

/// The renderer gives each stage's length, not its start, so they are laid end to end.
static void trace_frame(FILE *out, const frame_record *frame, const char *name) {
    static const char *const stages[] = {"stream", "bake", "plan", "draw"};
    double end_ms = frame->start_ms + frame->frame_ms;
    double finish_start_ms = end_ms - frame->finish_ms;
    trace_slice(out, name, frame->start_ms, end_ms);
    double at_ms = frame->start_ms;
    for (measure which = STREAM_MS; which <= DRAW_MS; which++) {
        double next_ms = fmin(at_ms + value_of(frame, which), finish_start_ms);
        trace_slice(out, stages[which - STREAM_MS], at_ms, next_ms);
        at_ms = next_ms;
    }
    trace_slice(out, "finish", finish_start_ms, end_ms);
    trace_counter(out, "cpu_ms", frame->start_ms, frame->cpu_ms);
    trace_counter(out, "gpu_ms", frame->start_ms, frame->gpu.gpu_ms);
    trace_counter(out, "sharp", frame->start_ms, frame->stats.loaded);
    for (measure which = UPLOADED_BYTES; which < MEASURE_COUNT; which++) {
        trace_counter(out, MEASURES[which].key, frame->start_ms, value_of(frame, which));
    }
}

void flight_log_write_trace(const flight_log *log, FILE *out) {
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"scarp\"}},\n"
          "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":"
          "\"frames\"}}",
          out);
    for (int i = 0; i < log->frame_count; i++) {
        trace_frame(out, &log->frames[i], i == 0 ? "first frame" : "frame");
    }
    fputs("\n]}\n", out);
}
