// Reads the results of a streaming report. Those of one case, which differ in method, are adjacent.
#pragma once

#include "app/bench/report.h"

enum { STREAM_NAME_BYTES = 128 };

/// Names a result's configuration, less its method.
void stream_describe(const cJSON *result, char *text, size_t capacity);

/// The first result that is not of the same case as `first`, or NULL.
const cJSON *stream_next_case(const cJSON *first);

/// Fails if a result has a wrong texel, or strips that were not exactly the new area.
bool stream_check(const cJSON *report, scarp_error *error);
