// Turns a report into CSV and HTML.
#pragma once

#include <cJSON.h>
#include <stdio.h>

/// Writes `rows` as CSV. Nested fields become columns with joined names, and each line ends with
/// the report's `machine`.
void report_write_csv(FILE *out, const cJSON *report, const cJSON *rows);

/// Writes a page that needs no other file.
void report_write_html(FILE *out, const cJSON *report);
