// `scarp bench stream`: what it costs to keep wrapping textures up to date, by each upload method.
#pragma once

#include "app/bench/report.h"
#include "app/bench/stream_sweep.h"
#include "app/command.h"

typedef enum stream_overlap { OVERLAP_AUTO, OVERLAP_ON, OVERLAP_OFF } stream_overlap;

typedef struct stream_settings {
    sweep_options sweep;
    int frames, repeats, seed;
    stream_overlap overlap;
    report_options report;
} stream_settings;

/// Runs a plan in the current GL context. Returns the report, or NULL on failure.
cJSON *stream_measure(const sweep *plan, const stream_settings *settings,
                      const scarp_reporter *reporter, scarp_error *error);

/// Fails if a result has a wrong texel, or strips that were not exactly the new area.
bool stream_check(const cJSON *report, scarp_error *error);

/// Adds `verdict`: one line on the methods in the first case that uploads anything.
void stream_add_verdict(cJSON *report);

void stream_print_table(const cJSON *report);

/// Names a result's configuration, less its method.
void stream_describe(const cJSON *result, char *text, size_t capacity);
