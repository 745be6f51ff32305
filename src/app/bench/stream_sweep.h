// Which configurations the streaming benchmark runs.
#pragma once

#include "app/bench/stream_case.h"
#include "app/common/io/options.h"

typedef enum sweep_axis {
    AXIS_SIZE,
    AXIS_FORMAT,
    AXIS_MULTIPLE,
    AXIS_LEVELS,
    AXIS_SPEED,
    AXIS_MOTION,
    AXIS_STORAGE,
    AXIS_TILE,
    AXIS_METHOD,
    AXIS_COUNT,
} sweep_axis;

/// The values that were asked for on each axis. A word is stored as its place among the names.
typedef struct sweep_options {
    option_numbers axes[AXIS_COUNT];
} sweep_options;

extern const option_row SWEEP_OPTIONS[];

enum { SWEEP_MAX_CASES = 4096 };

typedef struct sweep {
    int count;
    stream_case cases[SWEEP_MAX_CASES]; ///< Those that differ only in method are neighbours.
} sweep;

/// With no axis given but the methods, varies one axis at a time around a base case, which comes
/// first. Otherwise takes every combination, with the base case's value on the other axes.
bool sweep_plan(sweep *plan, const sweep_options *options, scarp_error *error);

/// How the method of this name works, in a line.
const char *sweep_method_summary(const char *name);

const char *sweep_method_name(scarp_upload_method method);
const char *sweep_format_name(stream_format format);
const char *sweep_motion_name(stream_motion motion);
const char *sweep_storage_name(texture_storage storage);
