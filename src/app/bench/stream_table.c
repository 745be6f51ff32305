#include "app/bench/stream_table.h"

#include "app/bench/stream_results.h"
#include "app/bench/timing.h"

typedef struct column {
    const char *head, *path, *unit;
    int width, decimals;
    double scale;
} column;

static const column COLUMNS[] = {
    {"p99", "added_us.p99", "", 8, 1, 1},
    {"upload", "upload_us.mean", "", 8, 1, 1},
    {"p99", "upload_us.p99", "", 8, 1, 1},
    {"GPU", "gpu_upload_us.mean", "", 8, 1, 1},
    {"vs full", "vs_full", "x", 9, 1, 1},
    {"changed", "vs_full_on_change", "x", 8, 1, 1},
    {"GB/s", "gb_s", "", 7, 2, 1},
    {"copy", "share_of_copy", "%", 6, 0, 100},
    {"best", "share_of_upload", "%", 6, 0, 100},
    {"bytes", "bytes_per_frame", "", 10, 0, 1},
    {"wrong", "wrong_texels", "", 6, 0, 1},
    {0},
};

static void print_result(const cJSON *result) {
    timing added;
    timing_from_json(result, "added_us", &added);
    printf("  %-7s%8.1f", report_text(result, "method"), added.value.of[STAT_MEAN]);
    report_print_cell(100 * timing_spread(&added, STAT_MEAN), 6, 0, "%");
    for (const column *each = COLUMNS; each->head; each++) {
        report_print_cell(each->scale * report_number(result, each->path), each->width,
                          each->decimals, each->unit);
    }
    putchar('\n');
}

static void print_ranking(const cJSON *ranking) {
    if (ranking->child) {
        printf("\nOver all cases that upload anything, by geometric means\n  %-7s%8s%8s%9s%8s\n",
               "method", "added", "p99", "vs full", "changed");
    }
    for (const cJSON *row = ranking->child; row; row = row->next) {
        printf("  %-7s%8.1f%8.1f", report_text(row, "method"), report_number(row, "added_mean_us"),
               report_number(row, "added_p99_us"));
        report_print_cell(report_number(row, "vs_full"), 9, 1, "x");
        report_print_cell(report_number(row, "vs_full_on_change"), 8, 1, "x");
        putchar('\n');
    }
}

void stream_print_table(const cJSON *report) {
    report_print_machine(report);
    printf(
        "Microseconds a frame: the median of %.0f repeats, with a draw load of %g ms and %.0f in "
        "flight.\n",
        report_number(report, "settings.repeats"), report_number(report, "settings.draw_load_ms"),
        report_number(report, "settings.in_flight"));
    printf("A plain copy moves %.1f GB/s, and the best large upload %.1f GB/s, by %s.\n\n",
           report_number(report, "limits.copy_gb_s"), report_number(report, "limits.upload_gb_s"),
           report_text(report, "limits.upload_method"));
    printf("  %-7s%8s%6s", "method", "added", "+-");
    for (const column *each = COLUMNS; each->head; each++) {
        printf("%*s", each->width, each->head);
    }
    putchar('\n');
    for (const cJSON *result = report_find(report, "results")->child; result;) {
        char name[STREAM_NAME_BYTES];
        stream_describe(result, name, sizeof name);
        puts(name);
        for (const cJSON *end = stream_next_case(result); result && result != end;
             result = result->next) {
            print_result(result);
        }
    }
    print_ranking(report_find(report, "ranking"));
    report_print_verdict(report);
}
