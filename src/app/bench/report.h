// What the benchmarks report. A report is one JSON object, and every other form is made from it.
#pragma once

#include "app/common/io/options.h"
#include "base/status.h"

#include <cJSON.h>
#include <scarp/dataset.h>

/// Raised when a field goes or changes its meaning, not when one is added.
enum { REPORT_VERSION = 1 };

typedef struct report_options {
    bool json;
    const char *csv_path, *html_path;
} report_options;

extern const option_row REPORT_OPTIONS[];

/// Starts a report with the version, the CPU, the build and, `with_gl`, the current context's
/// driver, with a `warning` if that draws on the CPU. From here on, cJSON running out of memory
/// ends the program with a message, so that no report is ever silently incomplete.
cJSON *report_begin(const char *benchmark, bool with_gl);

/// Adds each option's value to `settings`, but for those of a custom type and those that are there.
/// `values` is the table's struct.
void report_add_options(cJSON *settings, const option_row *rows, const void *values);

/// Lists something under `unsupported`, unless it is there already for the same reason.
void report_add_unsupported(cJSON *report, const char *name, const char *reason);

/// Prints the report as JSON or through `print_table`, then writes the files that were asked for.
/// The CSV has a line for each of `results`. Per-frame `frames`, if not NULL, take their place
/// there and join the HTML, but are left out of the JSON.
bool report_publish(const report_options *options, cJSON *report, cJSON *frames,
                    void (*print_table)(const cJSON *report), scarp_error *error);

/// Prints the `verdict`, any `warning`, what was not measured, and the machine.
void report_print_heading(const cJSON *report);

/// Prints a number and its unit, right-aligned in `width`, or a dash if it is not finite.
void report_print_cell(double value, int width, int decimals, const char *unit);

/// Adds to the text in a buffer of `size`. What does not fit is cut off.
PRINTF_LIKE(3, 4) void report_append(char *text, size_t size, const char *format, ...);

/// Follows a path such as "upload_us.p50". Gives NULL if there is nothing there.
const cJSON *report_find(const cJSON *object, const char *path);

/// NaN if there is no such number.
double report_number(const cJSON *object, const char *path);

/// "" if there is no such string.
const char *report_text(const cJSON *object, const char *path);
