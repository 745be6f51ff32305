// `scarp bench compare`: what changed between two reports, beyond their noise.
#pragma once

#include "app/bench/report.h"
#include "app/bench/significance.h"

/// Reads a report and checks its kind and version. Returns NULL on failure.
cJSON *compare_load(const char *path, scarp_error *error);

/// Prints a line for each figure that changed. The reports come from `compare_load`.
bool compare_reports(const cJSON *before, const cJSON *after, double threshold_share, FILE *out,
                     comparison *found, scarp_error *error);
