// The streaming benchmark's results in words.
#pragma once

#include "app/bench/report.h"

/// Fails if a result has a wrong texel, or strips that were not exactly the new area.
bool stream_check(const cJSON *report, scarp_error *error);

/// Adds `verdict`: one line on the methods in the first case that uploads anything.
void stream_add_verdict(cJSON *report);

void stream_print_table(const cJSON *report);

/// Names a result's configuration, less its method.
void stream_describe(const cJSON *result, char *text, size_t capacity);
