// `scarp bench stream`: what it costs to keep wrapping textures up to date, by each upload method.
#pragma once

#include "app/bench/report.h"
#include "app/bench/stream_sweep.h"
#include "app/common/gl/context.h"
#include "app/common/io/command.h"

typedef enum stream_overlap { OVERLAP_AUTO, OVERLAP_ON, OVERLAP_OFF } stream_overlap;

typedef struct stream_settings {
    sweep_options sweep;
    int frames, repeats, seed;
    double sample_ms;
    stream_overlap overlap;
    int in_flight;               ///< 0 to go by `overlap`.
    option_numbers draw_load_ms; ///< If it is not given, to suit the driver.
    gpu_choice gpu;
    report_options report;
} stream_settings;

/// Runs a plan in the current GL context. Returns the report, or NULL on failure.
cJSON *stream_measure(const sweep *plan, const stream_settings *settings,
                      const scarp_reporter *reporter, scarp_error *error);

/// Plans the sweep and runs it in a context of its own, and adds the machine's `limits`.
cJSON *stream_measure_alone(const stream_settings *settings, const scarp_reporter *reporter,
                            scarp_error *error);

extern const command BENCH_STREAM_COMMAND;
