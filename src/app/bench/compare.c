#include "app/bench/compare.h"

#include "app/bench/stream_table.h"
#include "app/bench/timing.h"
#include "app/command.h"
#include "base/status.h"
#include "system/input_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPORT_BYTES = 32 << 20, LABEL_BYTES = 160 };

/// A smaller change in a time of `bench stream` is within what reading the clock costs.
#define CLOCK_NOISE_US 0.5

/// The system gives a process's start only to this.
#define START_NOISE_MS 10.0

/// One number that is worse when it is higher.
typedef struct figure {
    char label[LABEL_BYTES];
    const char *unit;
    double value, low, high;
    bool wrong;
} figure;

typedef struct figures {
    figure *items;
    size_t count;
} figures;

/// Replaces control characters, which could be terminal escapes.
static void make_printable(char *text) {
    for (; *text; text++) {
        if (*text < ' ' || *text > '~') {
            *text = '?';
        }
    }
}

static figure *add_figure(figures *list, const char *subject, const char *name, const char *unit) {
    figure *added = &list->items[list->count++];
    snprintf(added->label, sizeof added->label, "%.130s%s%.24s", subject, *subject ? ": " : "",
             name);
    make_printable(added->label);
    added->unit = unit;
    return added;
}

static bool read_timing(figure *into, const cJSON *object, const char *key, statistic which,
                        double noise) {
    timing times;
    bool read = timing_from_json(object, key, &times);
    into->value = times.value.of[which];
    into->low = times.low.of[which] - noise / 2;
    into->high = times.high.of[which] + noise / 2;
    return read;
}

static bool read_single(figure *into, const cJSON *object, const char *key, double noise) {
    into->value = report_number(object, key);
    into->low = into->value - noise / 2;
    into->high = into->value + noise / 2;
    return isfinite(into->value) && into->value >= 0;
}

static bool list_stream(const cJSON *result, figures *list) {
    char config[112];
    char subject[LABEL_BYTES];
    stream_describe(result, config, sizeof config);
    snprintf(subject, sizeof subject, "%s, %.16s", config, report_text(result, "method"));
    figure *upload = add_figure(list, subject, "upload", "us");
    upload->wrong = report_number(result, "wrong_texels") != 0;
    return read_timing(upload, result, "upload_us", STAT_MEAN, CLOCK_NOISE_US);
}

static bool list_kernel(const cJSON *result, figures *list) {
    figure *fast = add_figure(list, report_text(result, "kernel"), "fast", "ns");
    fast->wrong = !cJSON_IsTrue(report_find(result, "agree"));
    return read_timing(fast, result, "fast_ns", STAT_P50, 0);
}

static bool list_flight(const cJSON *report, figures *list) {
    return read_timing(add_figure(list, "", "frame, median", "ms"), report, "frame_ms", STAT_P50,
                       0) &&
           read_timing(add_figure(list, "", "frame, p99", "ms"), report, "frame_ms", STAT_P99, 0) &&
           read_timing(add_figure(list, "", "CPU, mean", "ms"), report, "cpu_ms", STAT_MEAN, 0) &&
           read_single(add_figure(list, "", "first frame", "ms"), report, "first_frame_ms",
                       START_NOISE_MS) &&
           read_single(add_figure(list, "", "peak memory", "MiB"), report, "peak_rss_mib", 0);
}

static int by_label(const void *a, const void *b) {
    return strcmp(((const figure *)a)->label, ((const figure *)b)->label);
}

/// Lists a report's figures, sorted by label. The caller frees `items`, also after a failure.
static scarp_status list_figures(const cJSON *report, figures *list) {
    enum { FLIGHT_FIGURES = 5 };
    const char *benchmark = report_text(report, "benchmark");
    const cJSON *results = report_find(report, "results");
    *list = (figures){
        .items = calloc((size_t)cJSON_GetArraySize(results) + FLIGHT_FIGURES, sizeof(figure))};
    if (!list->items) {
        return SCARP_NO_MEMORY;
    }
    bool is_stream = strcmp(benchmark, "stream") == 0;
    bool read = false;
    if (strcmp(benchmark, "fly") == 0) {
        read = list_flight(report, list);
    } else if (cJSON_IsArray(results) && (is_stream || strcmp(benchmark, "kernels") == 0)) {
        read = results->child != NULL;
        for (const cJSON *result = results->child; result && read; result = result->next) {
            read = is_stream ? list_stream(result, list) : list_kernel(result, list);
        }
    }
    qsort(list->items, list->count, sizeof(figure), by_label);
    return read ? SCARP_OK : SCARP_BAD_INPUT;
}

static bool check_report(const cJSON *report, const char *path, scarp_error *error) {
    double version = report_number(report, "version");
    if (version > REPORT_VERSION) {
        fail(error, SCARP_BAD_INPUT,
             "%s: a report of version %g, but this program reads version %d", path, version,
             REPORT_VERSION);
        return false;
    }
    figures list = {0};
    scarp_status status = version == REPORT_VERSION ? list_figures(report, &list) : SCARP_BAD_INPUT;
    free(list.items);
    if (status != SCARP_OK) {
        fail(error, status, "%s: %s", path,
             status == SCARP_NO_MEMORY ? "out of memory"
                                       : "not a whole report of 'scarp bench ... --json'");
    }
    return status == SCARP_OK;
}

static cJSON *parse_file(const input_file *file, scarp_error *error) {
    if (file->size_bytes > MAX_REPORT_BYTES) {
        fail(error, SCARP_BAD_INPUT, "%s: over %d MiB, which no report is", file->path,
             MAX_REPORT_BYTES >> 20);
        return NULL;
    }
    uint8_t *bytes = NULL;
    if (input_file_load(file, &bytes, error) != SCARP_OK) {
        return NULL;
    }
    const char *text = (const char *)bytes;
    const char *end = text;
    cJSON *report = cJSON_ParseWithOpts(text, &end, true);
    if (!report) {
        fail(error, SCARP_BAD_INPUT,
             "%s: not JSON at byte %td; give the output of 'scarp bench ... --json'", file->path,
             end - text);
    }
    free(bytes);
    return report;
}

cJSON *compare_load(const char *path, scarp_error *error) {
    input_file file;
    if (input_file_open(&file, path, error) != SCARP_OK) {
        return NULL;
    }
    cJSON *report = parse_file(&file, error);
    input_file_close(&file);
    if (report && !check_report(report, path, error)) {
        cJSON_Delete(report);
        return NULL;
    }
    return report;
}

static void judge(const figure *before, const figure *after, double threshold_share, FILE *out,
                  comparison *found) {
    bool worse = after->low > before->high && after->value > before->value * (1 + threshold_share);
    bool better = after->high < before->low && before->value > after->value * (1 + threshold_share);
    found->compared++;
    found->worse += worse;
    found->better += better;
    if (worse || better) {
        fprintf(out, "%-6s %+6.0f%% %9.4g -> %-9.4g%-4s %s\n", worse ? "WORSE" : "better",
                100 * (after->value / before->value - 1), before->value, after->value, after->unit,
                after->label);
    }
}

/// Joins two lists that are sorted by label.
static void judge_all(const figures *before, const figures *after, double threshold_share,
                      FILE *out, comparison *found) {
    for (size_t a = 0, b = 0; a < before->count && b < after->count;) {
        int order = by_label(&before->items[a], &after->items[b]);
        if (order == 0) {
            judge(&before->items[a], &after->items[b], threshold_share, out, found);
        }
        a += order <= 0;
        b += order >= 0;
    }
    found->unmatched = (int)(before->count + after->count) - 2 * found->compared;
    for (size_t b = 0; b < after->count; b++) {
        if (after->items[b].wrong) {
            fprintf(out, "WRONG  %s\n", after->items[b].label);
            found->wrong++;
        }
    }
}

bool compare_reports(const cJSON *before, const cJSON *after, double threshold_share, FILE *out,
                     comparison *found, scarp_error *error) {
    *found = (comparison){0};
    const char *kinds[] = {report_text(before, "benchmark"), report_text(after, "benchmark")};
    if (strcmp(kinds[0], kinds[1]) != 0) {
        fail(error, SCARP_BAD_INPUT,
             "a report of 'bench %s' cannot be compared with one of 'bench %s'", kinds[0],
             kinds[1]);
        return false;
    }
    figures lists[2] = {0};
    if (list_figures(before, &lists[0]) != SCARP_OK || list_figures(after, &lists[1]) != SCARP_OK) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the comparison");
    } else {
        judge_all(&lists[0], &lists[1], threshold_share, out, found);
        if (found->compared == 0) {
            fail(error, SCARP_BAD_INPUT, "the reports have no configuration in common");
        }
    }
    free(lists[0].items);
    free(lists[1].items);
    return found->compared > 0;
}

/// Figures from two machines or two workloads may be what the user wants, so this only warns.
static void note_differences(const cJSON *before, const cJSON *after, const char *section,
                             const scarp_reporter *reporter) {
    const cJSON *others = report_find(after, section);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, report_find(before, section)) {
        if (item->string &&
            !cJSON_Compare(item, cJSON_GetObjectItemCaseSensitive(others, item->string), true)) {
            char line[LABEL_BYTES];
            snprintf(line, sizeof line, "the reports differ in %s.%s", section, item->string);
            make_printable(line);
            reporter->note(reporter->user, line);
        }
    }
}

typedef struct compare_settings {
    double threshold_percent;
    bool fail_on_regression;
} compare_settings;

static bool conclude(const compare_settings *settings, const comparison *found,
                     scarp_error *error) {
    printf("%d worse, %d better and %d within the noise", found->worse, found->better,
           found->compared - found->worse - found->better);
    if (found->unmatched) {
        printf("; %d in one report only", found->unmatched);
    }
    puts(".");
    if (settings->fail_on_regression && found->worse + found->wrong > 0) {
        fail(error, SCARP_BAD_INPUT, "a regression: %d worse and %d wrong", found->worse,
             found->wrong);
        return false;
    }
    return true;
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const compare_settings *settings = options;
    cJSON *before = compare_load(call->operands[0], error);
    cJSON *after = before ? compare_load(call->operands[1], error) : NULL;
    comparison found;
    bool done = after && compare_reports(before, after, settings->threshold_percent / 100, stdout,
                                         &found, error);
    if (done) {
        note_differences(before, after, "machine", &call->reporter);
        note_differences(before, after, "settings", &call->reporter);
        done = conclude(settings, &found, error);
    }
    cJSON_Delete(before);
    cJSON_Delete(after);
    return done;
}

#define FIELD(name) .offset = offsetof(compare_settings, name)

static const option_row COMPARE_OPTIONS[] = {
    {"threshold", "PERCENT", "The smallest change that counts", OPTION_NUMBER,
     FIELD(threshold_percent), .preset = "10", .max = 10000},
    {"fail-on-regression", NULL, "Exits with 1 if a figure is worse or a result is wrong",
     OPTION_FLAG, FIELD(fail_on_regression)},
    {0},
};

const command BENCH_COMPARE_COMMAND = {
    .name = "bench compare",
    .operands = "BEFORE.json AFTER.json",
    .summary = "Shows what changed between two benchmark reports",
    .details = "A figure has changed if its spreads in the two reports do not overlap, and it\n"
               "differs by more than the threshold.",
    .example = "scarp bench compare main.json branch.json --fail-on-regression",
    .min_operands = 2,
    .max_operands = 2,
    .settings_bytes = sizeof(compare_settings),
    .groups = {{"Options", COMPARE_OPTIONS, 0}},
    .run = run,
};
