#include "app/bench/compare.h"

#include "app/bench/figures.h"
#include "app/bench/fly.h"
#include "app/common/io/command.h"
#include "base/status.h"
#include "system/input_file.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REPORT_BYTES = 32 << 20 };

static bool check_report(const cJSON *report, const char *path, scarp_error *error) {
    double version = report_number(report, "version");
    if (version > REPORT_VERSION) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: a report of version %g, but this program reads version %d", path,
                      version, REPORT_VERSION);
    }
    figures list = {0};
    scarp_status status = version == REPORT_VERSION ? figures_list(report, &list) : SCARP_BAD_INPUT;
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

/// A flight of 0.2 names no world and no weather, as there was only one of each.
static void add_implied_settings(cJSON *report) {
    cJSON *settings = cJSON_GetObjectItemCaseSensitive(report, "settings");
    if (strcmp(report_text(report, "benchmark"), "fly") != 0 || !cJSON_IsObject(settings)) {
        return;
    }
    if (!report_find(settings, "world")) {
        bool is_procedural = strcmp(report_text(settings, "terrain"), PROCEDURAL_TERRAIN) == 0;
        cJSON_AddStringToObject(settings, "world", is_procedural ? "1" : "default");
    }
    if (!report_find(settings, "weather")) {
        cJSON_AddStringToObject(settings, "weather", "clear");
    }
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
    add_implied_settings(report);
    return report;
}

static bool are_equal(const cJSON *before, const cJSON *after, const char *path) {
    const cJSON *first = report_find(before, path);
    const cJSON *second = report_find(after, path);
    return first == second || cJSON_Compare(first, second, true);
}

/// Reports of 0.1.0 took their digests over `frames`.
static double digest_frames(const cJSON *report) {
    const char *path = "settings.digest_frames";
    return report_number(report, report_find(report, path) ? path : "settings.frames");
}

/// The part of a report of `bench all` that has the sweep's settings, or else the report itself.
static const cJSON *sweep_of(const cJSON *report) {
    const cJSON *part = report_find(report, "stream");
    return part ? part : report;
}

/// Where the machine, the driver or the load differs, its effect is what the user wants to see.
static comparison_rules rules_for(const cJSON *before, const cJSON *after, double threshold_share) {
    const cJSON *first = sweep_of(before);
    const cJSON *second = sweep_of(after);
    return (comparison_rules){.threshold_share = threshold_share,
                              .by_control = are_equal(before, after, "machine.cpu") &&
                                            are_equal(before, after, "machine.gl_renderer") &&
                                            are_equal(before, after, "machine.gl_driver") &&
                                            are_equal(first, second, "settings.in_flight") &&
                                            are_equal(first, second, "settings.draw_load_ms"),
                              .by_digest = are_equal(first, second, "settings.seed") &&
                                           digest_frames(first) == digest_frames(second)};
}

bool compare_reports(const cJSON *before, const cJSON *after, double threshold_share, FILE *out,
                     comparison *found, scarp_error *error) {
    *found = (comparison){0};
    const char *kinds[] = {report_text(before, "benchmark"), report_text(after, "benchmark")};
    if (strcmp(kinds[0], kinds[1]) != 0) {
        return failed(error, SCARP_BAD_INPUT,
                      "a report of 'bench %s' cannot be compared with one of 'bench %s'", kinds[0],
                      kinds[1]);
    }
    figures lists[2] = {0};
    comparison_rules rules = rules_for(before, after, threshold_share);
    if (figures_list(before, &lists[0]) != SCARP_OK || figures_list(after, &lists[1]) != SCARP_OK ||
        !judge_figures(&lists[0], &lists[1], &rules, out, found)) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the comparison");
    } else if (found->compared == 0) {
        fail(error, SCARP_BAD_INPUT, "the reports have no configuration in common");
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
            char line[FIGURE_LABEL_BYTES];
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
        return failed(error, SCARP_BAD_INPUT, "a regression: %d worse and %d wrong", found->worse,
                      found->wrong);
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
    {"fail-on-regression", NULL,
     "Exits with 1 if a figure is worse, or a result or a digest is wrong", OPTION_FLAG,
     FIELD(fail_on_regression)},
    {0},
};

const command BENCH_COMPARE_COMMAND = {
    .name = "bench compare",
    .operands = "BEFORE.json AFTER.json",
    .summary = "Shows what changed between two benchmark reports",
    .details = "A figure, or the mean over a sweep, has changed if it differs by more than its\n"
               "noise and by more than the threshold.",
    .example = "scarp bench compare main.json branch.json --fail-on-regression",
    .min_operands = 2,
    .max_operands = 2,
    .settings_bytes = sizeof(compare_settings),
    .groups = {{"Options", COMPARE_OPTIONS, 0}},
    .run = run,
};
