// `scarp bench all`: checks the driver, and then runs every benchmark of it, for one report.
#include "app/bench/driver_check.h"
#include "app/bench/fly.h"
#include "app/bench/stream.h"
#include "app/bench/stream_results.h"
#include "app/bench/stream_table.h"
#include "app/bench/timing.h"
#include "system/host.h"
#include "system/usage.h"

#include <math.h>
#include <string.h>

enum { MAX_SIZES = 2, LINE_BYTES = 200, VERDICT_BYTES = 1024 };

/// How much is measured, as the options of `bench fly` and `bench stream`.
typedef struct workload {
    const char *sizes[MAX_SIZES];
    flight_kind first_flight;
    const char *stream;
} workload;

static const workload ON_GPU = {
    {"--size 1920x1080 --frames 600", "--size 3840x2160 --frames 300"}, 0, ""};
/// Just over a second of each flight, so that `teleports` jumps.
static const workload IN_SOFTWARE = {
    {"--size 320x180 --frames 70", "--size 640x360 --frames 70"}, 0, "--repeats 3"};
static const workload QUICK = {{"--size 96x54 --frames 9 --shading plain"},
                               FLIGHT_VISIT,
                               "--size 256 --repeats 1 --method direct"};

typedef struct suite_settings {
    report_options report;
    bool quick;
    scarp_mesh mesh;
    gpu_choice gpu;
} suite_settings;

#define FIELD(name) .offset = offsetof(suite_settings, name)

static const option_row WORK_OPTIONS[] = {
    {"quick", NULL, "Checks the driver as always, but measures only a few small frames",
     OPTION_FLAG, FIELD(quick)},
    {"mesh", "auto|gpu|cpu", "Where triangles are made; auto takes cpu in software rendering",
     OPTION_CHOICE, FIELD(mesh), .preset = "auto"},
    GPU_OPTION(offsetof(suite_settings, gpu)),
    {0},
};

static const option_row OUTPUT_OPTIONS[] = {
    {"json", NULL, "Prints JSON in place of the tables", OPTION_FLAG, FIELD(report.json)},
    {"html", "OUT.html", "Also writes a page with plots", OPTION_OUTPUT, FIELD(report.html_path)},
    {0},
};

/// Reads a command's options from words with spaces between them, which fills in its defaults too.
/// No option may be one that keeps its text.
static bool read_options(const command *chosen, const char *text, void *settings,
                         const invocation *call, scarp_error *error) {
    enum { MAX_WORDS = 16 };
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "%s", text);
    char *words[MAX_WORDS] = {"scarp"};
    int count = 1;
    for (char *word = strtok(line, " "); word && count < MAX_WORDS; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    const char *operands[MAX_WORDS];
    return options_read(chosen->groups, count, words, settings, &(option_list){0}, operands,
                        &(int){0}, &call->reporter, error) == OPTIONS_READ;
}

/// The parts share the machine and the process, so what is said of those is said once.
static cJSON *as_part(cJSON *part) {
    const char *shared[] = {"version", "machine", "warning", "peak_rss_mib"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        cJSON_DeleteItemFromObject(part, shared[i]);
    }
    return part;
}

static bool add_flight(cJSON *flights, flight_kind kind, const char *size,
                       const suite_settings *settings, const invocation *call, scarp_error *error) {
    fly_settings own = {0};
    if (!read_options(&BENCH_FLY_COMMAND, size, &own, call, error)) {
        return false;
    }
    own.flight = kind;
    own.scene.drawing.mesh = settings->mesh;
    own.scene.drawing.gpu = settings->gpu;
    double start_ms = host_process_age_ms();
    cJSON *flight = fly_measure(&own, call, error);
    if (flight) {
        double first_ms = timing_rounded(report_number(flight, "first_frame_ms") - start_ms);
        cJSON_ReplaceItemInObject(flight, "first_frame_ms", cJSON_CreateNumber(first_ms));
        cJSON_AddItemToArray(flights, as_part(flight));
    }
    return flight != NULL;
}

static bool add_flights(cJSON *report, const workload *work, const suite_settings *settings,
                        const invocation *call, scarp_error *error) {
    cJSON *flights = cJSON_GetObjectItem(report, "flights");
    bool done = true;
    for (int size = 0; size < MAX_SIZES && work->sizes[size]; size++) {
        for (flight_kind kind = work->first_flight; kind < FLIGHT_COUNT && done; kind++) {
            done = add_flight(flights, kind, work->sizes[size], settings, call, error);
        }
    }
    cJSON_AddNumberToObject(report, "peak_rss_mib", timing_rounded(usage_peak_mib()));
    return done;
}

static bool add_stream(cJSON *report, const workload *work, const suite_settings *settings,
                       const invocation *call, scarp_error *error) {
    stream_settings own = {0};
    if (!read_options(&BENCH_STREAM_COMMAND, work->stream, &own, call, error)) {
        return false;
    }
    own.gpu = settings->gpu;
    cJSON *stream = stream_measure_alone(&own, &call->reporter, error);
    if (!stream) {
        return false;
    }
    const cJSON *lack = NULL;
    cJSON_ArrayForEach(lack, report_find(stream, "unsupported")) {
        report_add_unsupported(report, report_text(lack, "name"), report_text(lack, "reason"));
    }
    cJSON_AddItemToObject(report, "stream", as_part(stream));
    return stream_check(stream, error);
}

/// Gives the range of the median frames at each size. The flights of a size are neighbours.
static void write_verdict(const cJSON *report, char *text, size_t size) {
    report_append(text, size, "The driver draws correctly. A frame takes");
    const cJSON *first = report_find(report, "flights")->child;
    for (const cJSON *flight = first; flight;) {
        const cJSON *start = flight;
        double height_px = report_number(start, "settings.height_px");
        double low_ms = INFINITY;
        double high_ms = 0;
        for (; report_number(flight, "settings.height_px") == height_px; flight = flight->next) {
            low_ms = fmin(low_ms, report_number(flight, "frame_ms.p50"));
            high_ms = fmax(high_ms, report_number(flight, "frame_ms.p50"));
        }
        report_append(text, size, "%s %.1f", start == first ? "" : ", and", low_ms);
        if (high_ms > low_ms) {
            report_append(text, size, " to %.1f", high_ms);
        }
        report_append(text, size, " ms at %.0fx%.0f", report_number(start, "settings.width_px"),
                      height_px);
    }
    report_append(text, size, ". %s", report_text(report, "stream.verdict"));
}

static void print_checks(const cJSON *views) {
    printf("\n%-24s%8s%14s%15s\n", "reference view", "pixels", "wrong depths", "wrong colours");
    for (const cJSON *view = views->child; view; view = view->next) {
        printf("%-24s%8.0f%14.0f%15.0f  %s\n", report_text(view, "view"),
               report_number(view, "pixels"), report_number(view, "wrong_depths"),
               report_number(view, "wrong_colours"),
               cJSON_IsTrue(report_find(view, "passed")) ? "passed" : "FAILED");
    }
}

static void print_flights(const cJSON *flights) {
    static const char *const times[] = {"frame_ms.p50", "frame_ms.p99", "frame_ms.max",
                                        "gpu_ms.p50", "cpu_ms.mean"};
    if (flights->child) {
        printf("\n%-21s%9s%9s%9s%9s%9s%11s\n", "flight, ms a frame", "median", "p99", "slowest",
               "GPU", "CPU", "triangles");
    }
    for (const cJSON *flight = flights->child; flight; flight = flight->next) {
        printf("%-11s%4.0fx%-5.0f", report_text(flight, "settings.path"),
               report_number(flight, "settings.width_px"),
               report_number(flight, "settings.height_px"));
        for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
            report_print_cell(report_number(flight, times[i]), 9, 2, "");
        }
        printf("%11.0f\n", report_number(flight, "triangles.mean"));
    }
}

static void print_table(const cJSON *report) {
    report_print_heading(report);
    print_checks(report_find(report, "checks"));
    print_flights(report_find(report, "flights"));
    if (report_find(report, "stream")) {
        stream_print_ranking(report_find(report, "stream"));
    }
}

/// A run that fails is published as far as it got, since that is what a bug report needs.
static bool run(const void *options, const invocation *call, scarp_error *error) {
    const suite_settings *settings = options;
    context gl;
    if (!context_open(&gl, &(context_desc){.gpu = settings->gpu}, error)) {
        return false;
    }
    const workload *work = settings->quick         ? &QUICK
                           : context_is_software() ? &IN_SOFTWARE
                                                   : &ON_GPU;
    cJSON *report = report_begin("all", true);
    report_add_options(cJSON_AddObjectToObject(report, "settings"), WORK_OPTIONS, settings);
    bool passed = driver_check(SDL_GL_GetProcAddress, settings->mesh,
                               cJSON_AddArrayToObject(report, "checks"), error);
    context_close(&gl);
    cJSON_AddArrayToObject(report, "flights");
    passed = passed && add_flights(report, work, settings, call, error) &&
             add_stream(report, work, settings, call, error);

    char verdict[VERDICT_BYTES] = "";
    if (passed) {
        write_verdict(report, verdict, sizeof verdict);
    } else {
        report_append(verdict, sizeof verdict, "FAILED: %s.", error->message);
    }
    cJSON_AddBoolToObject(report, "passed", passed);
    cJSON_AddStringToObject(report, "verdict", verdict);
    bool published = report_publish(&settings->report, report, NULL, print_table, error);
    cJSON_Delete(report);
    return published && passed;
}

const command BENCH_ALL_COMMAND = {
    .name = "bench all",
    .summary = "Checks the driver, and measures flights and uploads on it",
    .details = "It takes about two minutes, needs no file and no network, and fails if the driver\n"
               "draws wrongly. Its report names the hardware, and nothing private.",
    .example = "scarp bench all --html report.html --json > report.json",
    .settings_bytes = sizeof(suite_settings),
    .groups = {{"Options", WORK_OPTIONS, 0}, {"Output", OUTPUT_OPTIONS, 0}},
    .run = run,
};
