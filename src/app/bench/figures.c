#include "app/bench/figures.h"

#include "app/bench/stream_results.h"
#include "app/bench/timing.h"
#include "base/software_driver.h"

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

/// The same for a flight with a control: on an idle machine, and what a fully busy one adds.
#define IDLE_NOISE_FACTOR 1.02
#define BUSY_NOISE_SHARE 0.15

/// With more repeats, a flight's spread is this many standard errors either way.
#define SPREAD_ERRORS 1.5

/// What a frame may lose to refilling the caches, when other programs keep every core busy.
#define BUSY_REFILL_MS 1.5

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
    *added = (figure){.unit = unit, .method = "", .clock = "", .digest = "", .control = NAN};
    snprintf(added->label, sizeof added->label, "%.130s%s%.24s", subject, *subject ? ": " : "",
             name);
    make_printable(added->label);
    return added;
}

static void read_repeats(figure_reader *reader, const cJSON *report) {
    reader->few_repeats = !(report_number(report, "settings.repeats") >= FEW_REPEATS);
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

/// Sets a figure to the geometric mean of the repeats' times, each taken against its own control if
/// the figure has one. The slowest is left out, as one disturbance would widen the spread.
static void average_repeats(figure_reader *reader, figure *into, const cJSON *rows,
                            const char *key) {
    double logs[TIMING_MAX_REPEATS];
    int count = 0;
    for (const cJSON *row = rows->child; row && count < TIMING_MAX_REPEATS; row = row->next) {
        double control = report_number(row, "control_us");
        double scale = into->control > 0 && control > 0 ? into->control / control : 1;
        double time = report_number(row, key);
        logs[count] = log(fmax(time, 1e-3) * scale);
        reader->failed |= !isfinite(logs[count++]) || !(time >= 0);
    }
    summarise(logs, count);
    count -= count > FEW_REPEATS;
    double mean = summarise(logs, count).of[STAT_MEAN];
    double squares = 0;
    for (int i = 0; i < count; i++) {
        squares += (logs[i] - mean) * (logs[i] - mean);
    }
    into->low = into->high = into->value = exp(mean);
    // One degree of freedom fewer stands for the wider tails of Student's t.
    widen(into, exp(SPREAD_ERRORS * sqrt(squares / (count - 2) / count)), 0);
}

/// With a control, a typical time is known better than its repeats' range says.
static void read_typical(figure_reader *reader, figure *into, const cJSON *flight, const char *key,
                         statistic which) {
    read_timing(reader, into, flight, key, which, 0);
    const cJSON *rows = report_find(flight, "by_repeat");
    double factor = IDLE_NOISE_FACTOR + BUSY_NOISE_SHARE * report_number(flight, "busy_share");
    if (cJSON_GetArraySize(rows) >= FEW_REPEATS) {
        average_repeats(reader, into, rows, key);
    } else if (rows && !isnan(factor)) {
        into->low = into->high = into->value;
        widen(into, factor, 0);
    }
}

/// `on_cpu` says that the driver draws there, so that all times follow the control.
static void list_flight(figure_reader *reader, const cJSON *flight, const char *subject,
                        bool on_cpu) {
    read_repeats(reader, flight);
    double control = report_number(flight, "control_us");
    double busy_share = fmin(fmax(report_number(flight, "busy_share"), 0), 1);
    figure *cpu = add_figure(reader, subject, "CPU, mean", "ms");
    cpu->control = control;
    read_typical(reader, cpu, flight, "cpu_ms", STAT_MEAN);
    cpu->low = fmin(cpu->low, cpu->value - busy_share * BUSY_REFILL_MS);
    if (!on_cpu && report_number(flight, "gpu_ms.p50") > 0) {
        read_typical(reader, add_figure(reader, subject, "GPU, median", "ms"), flight, "gpu_ms",
                     STAT_P50);
    }
    figure *median = add_figure(reader, subject, "frame, median", "ms");
    median->control = on_cpu ? control : NAN;
    read_typical(reader, median, flight, "frame_ms", STAT_P50);
    read_timing(reader, add_figure(reader, subject, "frame, p99", "ms"), flight, "frame_ms",
                STAT_P99, 0);
    // A process starts only once, however many repeats it flies.
    figure *first = add_figure(reader, subject, "first frame", "ms");
    widen(read_single(reader, first, flight, "first_frame_ms"), UNKNOWN_NOISE_FACTOR,
          START_NOISE_MS);
    for (figure *wall = median; wall <= first; wall++) {
        wall->control = median->control;
        wall->low *= 1 - busy_share; // That share of it may have gone in waiting for a core.
    }
}

static void list_results(figure_reader *reader, const cJSON *report,
                         void (*list_result)(figure_reader *reader, const cJSON *result)) {
    read_repeats(reader, report);
    const cJSON *result = NULL;
    cJSON_ArrayForEach(result, report_find(report, "results")) {
        list_result(reader, result);
    }
}

static void list_suite(figure_reader *reader, const cJSON *report, bool on_cpu) {
    const cJSON *flight = NULL;
    cJSON_ArrayForEach(flight, report_find(report, "flights")) {
        char subject[FIGURE_LABEL_BYTES];
        snprintf(subject, sizeof subject, "%.16s at %.6gx%.6g",
                 report_text(flight, "settings.path"), report_number(flight, "settings.width_px"),
                 report_number(flight, "settings.height_px"));
        list_flight(reader, flight, subject, on_cpu);
    }
    list_results(reader, report_find(report, "stream"), list_stream);
    add_figure(reader, "", "driver check", "")->wrong =
        !cJSON_IsTrue(report_find(report, "passed"));
}

int figure_by_label(const void *a, const void *b) {
    return strcmp(((const figure *)a)->label, ((const figure *)b)->label);
}

scarp_status figures_list(const cJSON *report, figures *list) {
    enum { MOST_FIGURES_EACH = 6 };
    const char *parts[] = {"results", "stream.results", "flights"};
    size_t count = 1;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        count += (size_t)cJSON_GetArraySize(report_find(report, parts[i]));
    }
    *list = (figures){.items = calloc(count * MOST_FIGURES_EACH, sizeof(figure))};
    if (!list->items) {
        return SCARP_NO_MEMORY;
    }
    figure_reader reader = {.list = list};
    const char *benchmark = report_text(report, "benchmark");
    bool on_cpu = is_software_driver(report_text(report, "machine.gl_renderer"));
    if (strcmp(benchmark, "fly") == 0) {
        list_flight(&reader, report, "", on_cpu);
        read_single(&reader, add_figure(&reader, "", "peak memory", "MiB"), report, "peak_rss_mib");
    } else if (strcmp(benchmark, "all") == 0) {
        list_suite(&reader, report, on_cpu);
    } else if (strcmp(benchmark, "stream") == 0) {
        list_results(&reader, report, list_stream);
    } else if (strcmp(benchmark, "kernels") == 0) {
        list_results(&reader, report, list_kernel);
    }
    qsort(list->items, list->count, sizeof(figure), figure_by_label);
    return list->count > 0 && !reader.failed ? SCARP_OK : SCARP_BAD_INPUT;
}
