#include "app/bench/figures.h"

#include "app/bench/stream_results.h"
#include "app/bench/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A smaller change in a time of `bench stream` is within what reading the clock costs.
#define CLOCK_NOISE_US 0.5

/// The system gives a process's start only to this.
#define START_NOISE_MS 10.0

/// Fewer repeats say little of how runs differ, so a time is taken to be this far off either way.
enum { FEW_REPEATS = 3 };
#define UNKNOWN_NOISE_FACTOR 1.3

typedef struct figure_reader {
    figures *list;
    bool few_repeats;
    bool failed;
} figure_reader;

void make_printable(char *text) {
    for (; *text; text++) {
        if (*text < ' ' || *text > '~') {
            *text = '?';
        }
    }
}

static figure *add_figure(figure_reader *reader, const char *subject, const char *name,
                          const char *unit) {
    figure *added = &reader->list->items[reader->list->count++];
    *added = (figure){.unit = unit, .digest = "", .control = NAN};
    snprintf(added->label, sizeof added->label, "%.130s%s%.24s", subject, *subject ? ": " : "",
             name);
    make_printable(added->label);
    return added;
}

/// Widens the spread to at least `factor` either way, and then by `noise`.
static void widen(figure *into, double factor, double noise) {
    into->low = fmin(into->low, into->value / factor) - noise / 2;
    into->high = fmax(into->high, into->value * factor) + noise / 2;
}

static void read_timing(figure_reader *reader, figure *into, const cJSON *object, const char *key,
                        statistic which, double noise) {
    timing times;
    reader->failed |= !timing_from_json(object, key, &times);
    into->value = times.value.of[which];
    into->low = times.low.of[which];
    into->high = times.high.of[which];
    widen(into, reader->few_repeats ? UNKNOWN_NOISE_FACTOR : 1, noise);
}

static figure *read_single(figure_reader *reader, figure *into, const cJSON *object,
                           const char *key) {
    into->low = into->high = into->value = report_number(object, key);
    reader->failed |= !(isfinite(into->value) && into->value >= 0);
    return into;
}

static void list_stream(figure_reader *reader, const cJSON *result) {
    static const struct {
        const char *name, *key, *control;
    } clocks[] = {{"upload", "upload_us", "control.upload.mean"},
                  {"frame", "frame_us", "control.frame.mean"},
                  {"GPU", "gpu_us", "control.frame.mean"}};
    char config[STREAM_NAME_BYTES];
    char subject[FIGURE_LABEL_BYTES];
    stream_describe(result, config, sizeof config);
    snprintf(subject, sizeof subject, "%s, %.16s", config, report_text(result, "method"));
    for (size_t i = 0; i < sizeof clocks / sizeof *clocks; i++) {
        figure *added = add_figure(reader, subject, clocks[i].name, "us");
        read_timing(reader, added, result, clocks[i].key, STAT_MEAN, CLOCK_NOISE_US);
        added->method = report_text(result, "method");
        added->clock = clocks[i].name;
        added->control = report_number(result, clocks[i].control);
        if (i == 0) {
            added->wrong = report_number(result, "wrong_texels") != 0;
            added->digest = report_text(result, "digest");
        }
    }
}

static void list_kernel(figure_reader *reader, const cJSON *result) {
    figure *fast = add_figure(reader, report_text(result, "kernel"), "fast", "ns");
    fast->wrong = !cJSON_IsTrue(report_find(result, "agree"));
    read_timing(reader, fast, result, "fast_ns", STAT_P50, 0);
}

static void list_flight(figure_reader *reader, const cJSON *report) {
    read_timing(reader, add_figure(reader, "", "frame, median", "ms"), report, "frame_ms", STAT_P50,
                0);
    read_timing(reader, add_figure(reader, "", "frame, p99", "ms"), report, "frame_ms", STAT_P99,
                0);
    read_timing(reader, add_figure(reader, "", "CPU, mean", "ms"), report, "cpu_ms", STAT_MEAN, 0);
    if (report_number(report, "gpu_ms.p50") > 0) {
        read_timing(reader, add_figure(reader, "", "GPU, median", "ms"), report, "gpu_ms", STAT_P50,
                    0);
    }
    read_single(reader, add_figure(reader, "", "peak memory", "MiB"), report, "peak_rss_mib");
    // A process starts only once, however many repeats it flies.
    widen(
        read_single(reader, add_figure(reader, "", "first frame", "ms"), report, "first_frame_ms"),
        UNKNOWN_NOISE_FACTOR, START_NOISE_MS);
}

int figure_by_label(const void *a, const void *b) {
    return strcmp(((const figure *)a)->label, ((const figure *)b)->label);
}

scarp_status figures_list(const cJSON *report, figures *list) {
    enum { FLIGHT_FIGURES = 6, RESULT_FIGURES = 3 };
    const char *benchmark = report_text(report, "benchmark");
    const cJSON *results = report_find(report, "results");
    size_t capacity = (size_t)cJSON_GetArraySize(results) * RESULT_FIGURES + FLIGHT_FIGURES;
    *list = (figures){.items = calloc(capacity, sizeof(figure))};
    if (!list->items) {
        return SCARP_NO_MEMORY;
    }
    figure_reader reader = {list, !(report_number(report, "settings.repeats") >= FEW_REPEATS),
                            false};
    bool is_stream = strcmp(benchmark, "stream") == 0;
    if (strcmp(benchmark, "fly") == 0) {
        list_flight(&reader, report);
    } else if (cJSON_IsArray(results) && (is_stream || strcmp(benchmark, "kernels") == 0)) {
        for (const cJSON *result = results->child; result && !reader.failed;
             result = result->next) {
            (is_stream ? list_stream : list_kernel)(&reader, result);
        }
    }
    qsort(list->items, list->count, sizeof(figure), figure_by_label);
    return list->count > 0 && !reader.failed ? SCARP_OK : SCARP_BAD_INPUT;
}
