// `scarp bench fly`: what frames cost along a path, drawn just as the viewer draws them.
#pragma once

#include "app/bench/flight.h"
#include "app/bench/report.h"
#include "app/common/scene/scene.h"

/// What a report calls the terrain if none is given.
#define PROCEDURAL_TERRAIN "the procedural world"

typedef struct fly_settings {
    scene_options scene;
    report_options report;
    const char *path, *depth_path, *trace_path;
    flight_kind flight;
    int frames, still_every, in_flight, repeats;
    bool real_time;
} fly_settings;

extern const command BENCH_FLY_COMMAND;

/// Flies in a GL context of its own. Returns the report, or NULL on failure.
cJSON *fly_measure(const fly_settings *settings, const invocation *call, scarp_error *error);
