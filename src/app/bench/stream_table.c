#include "app/bench/stream_table.h"

#include "app/bench/report.h"

void stream_print_ranking(const cJSON *report) {
    const cJSON *best = report_find(report, "ranking")->child;
    if (!best) {
        return;
    }
    printf("\nMicroseconds that uploads add to a frame, as geometric means and in the worst case:\n"
           "%-7s%8s%8s%9s  %s\n",
           "method", "mean", "p99", "worst", "how");
    for (const cJSON *row = best; row; row = row->next) {
        printf("%-7s%8.1f%8.1f%9.1f  %s\n", report_text(row, "method"),
               report_number(row, "added_mean_us"), report_number(row, "added_p99_us"),
               report_number(row, "worst_added_us"), report_text(row, "how"));
    }
    printf("The worst case of %s is %s.\n", report_text(best, "method"),
           report_text(best, "worst_case"));
}

void stream_print_table(const cJSON *report) {
    report_print_heading(report);
    stream_print_ranking(report);
    puts("\nFor every case, add --html OUT.html, --csv OUT.csv or --json.");
}
