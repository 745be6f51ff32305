#include "app/bench/kernel_cases.h"

#include "app/bench/report.h"
#include "app/bench/timing.h"
#include "app/common/io/command.h"
#include "base/simd.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

enum { PLAIN, FAST };

typedef struct kernel_settings {
    int repeats;
    report_options report;
} kernel_settings;

static bool results_agree(const kernel_run runs[2], float tolerance) {
    bool agree = runs[PLAIN].value_count == runs[FAST].value_count;
    for (int i = 0; i < runs[PLAIN].value_count && agree; i++) {
        agree = fabsf(runs[PLAIN].values[i] - runs[FAST].values[i]) <= tolerance;
    }
    return agree;
}

/// The twins take turns, after one round that is not counted.
static bool measure(const kernel *pair, int repeats, kernel_run runs[2], cJSON *results) {
    summary times_ns[2][TIMING_MAX_REPEATS];
    for (int round = -1; round < repeats; round++) {
        for (int twin = PLAIN; twin <= FAST; twin++) {
            if (!pair->run(twin == FAST, &runs[twin])) {
                return false;
            }
            double item_ns = runs[twin].elapsed_ms * 1e6 / runs[twin].items;
            times_ns[twin][round < 0 ? 0 : round] = summarise(&item_ns, 1);
        }
    }
    timing plain = timing_of_repeats(times_ns[PLAIN], repeats);
    timing fast = timing_of_repeats(times_ns[FAST], repeats);
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "kernel", pair->name);
    cJSON_AddStringToObject(result, "item", pair->item);
    cJSON_AddStringToObject(result, "plain", pair->plain);
    cJSON_AddStringToObject(result, "fast", pair->fast);
    cJSON_AddNumberToObject(result, "speed_up",
                            timing_rounded(plain.value.of[STAT_P50] / fast.value.of[STAT_P50]));
    cJSON_AddBoolToObject(result, "agree", results_agree(runs, pair->tolerance));
    timing_to_json(result, "plain_ns", &plain);
    timing_to_json(result, "fast_ns", &fast);
    return cJSON_AddItemToArray(results, result);
}

static bool measure_all(cJSON *report, int repeats, const scarp_reporter *reporter,
                        scarp_error *error) {
    cJSON *results = cJSON_AddArrayToObject(report, "results");
    float *values = calloc(2 * (size_t)KERNEL_MAX_VALUES, sizeof *values);
    bool done = values != NULL;
    for (int i = 0; i < KERNEL_COUNT && done; i++) {
        if (KERNELS[i].needs_vectors && !HAVE_NEON_KERNELS && !cpu_has_avx2()) {
            report_add_unsupported(report, KERNELS[i].name, "this processor lacks AVX2");
        } else {
            kernel_run runs[2] = {{.values = values}, {.values = values + KERNEL_MAX_VALUES}};
            done = measure(&KERNELS[i], repeats, runs, results);
        }
        reporter->progress(reporter->user, "timing kernels", (i + 1.0) / KERNEL_COUNT);
    }
    free(values);
    if (!done) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the kernels' data");
    }
    return done;
}

/// Returns the name of a kernel that disagrees with its twin, or NULL.
static const char *add_verdict(cJSON *report) {
    const char *wrong = NULL;
    double least = INFINITY;
    double most = 0;
    for (const cJSON *result = report_find(report, "results")->child; result;
         result = result->next) {
        least = fmin(least, report_number(result, "speed_up"));
        most = fmax(most, report_number(result, "speed_up"));
        wrong = cJSON_IsTrue(report_find(result, "agree")) ? wrong : report_text(result, "kernel");
    }
    char verdict[128];
    if (wrong) {
        snprintf(verdict, sizeof verdict, "FAILED: %s disagrees with its twin.", wrong);
    } else {
        snprintf(verdict, sizeof verdict,
                 "The kernels are %.1f to %.1f times as fast as their twins, and agree with them.",
                 least, most);
    }
    cJSON_AddStringToObject(report, "verdict", verdict);
    return wrong;
}

static void print_twin(const cJSON *result, const char *name, const char *key) {
    timing times;
    timing_from_json(result, key, &times);
    printf("  %-13s%11.*f", report_text(result, name), times.value.of[STAT_P50] < 1000 ? 2 : 0,
           times.value.of[STAT_P50]);
    report_print_cell(100 * timing_spread(&times, STAT_P50), 5, 0, "%");
}

static void print_table(const cJSON *report) {
    report_print_heading(report);
    printf("Nanoseconds an item on one thread: the median of %.0f repeats.\n\n",
           report_number(report, "settings.repeats"));
    printf("%-19s%-8s  %-13s%11s%5s  %-13s%11s%5s%10s\n", "kernel", "item", "plain", "ns", "+-",
           "fast", "ns", "+-", "speed-up");
    for (const cJSON *result = report_find(report, "results")->child; result;
         result = result->next) {
        printf("%-19s%-8s", report_text(result, "kernel"), report_text(result, "item"));
        print_twin(result, "plain", "plain_ns");
        print_twin(result, "fast", "fast_ns");
        printf("%9.1fx\n", report_number(result, "speed_up"));
    }
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const kernel_settings *settings = options;
    cJSON *report = report_begin("kernels", false);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(report, "settings"), "repeats",
                            settings->repeats);
    bool done = measure_all(report, settings->repeats, &call->reporter, error);
    if (done) {
        const char *wrong = add_verdict(report);
        done = report_publish(&settings->report, report, NULL, print_table, error) && !wrong;
        if (wrong) {
            fail(error, SCARP_BAD_INPUT, "%s disagrees with its twin", wrong);
        }
    }
    cJSON_Delete(report);
    return done;
}

static const option_row OPTIONS[] = {
    {"repeats", "N", "Of each twin", OPTION_INTEGER, .offset = offsetof(kernel_settings, repeats),
     .preset = "15", .min = 1, .max = TIMING_MAX_REPEATS},
    {0},
};

const command BENCH_KERNELS_COMMAND = {
    .name = "bench kernels",
    .summary = "Measures each fast CPU kernel beside its plain twin",
    .details = "A kernel whose results differ from its twin's fails the run.",
    .example = "scarp bench kernels --json",
    .settings_bytes = sizeof(kernel_settings),
    .groups = {{"Options", OPTIONS, 0},
               {"Output", REPORT_OPTIONS, offsetof(kernel_settings, report)}},
    .run = run,
};
