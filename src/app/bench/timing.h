// Sums up measured times, and says how far they can be trusted.
#pragma once

#include <cJSON.h>
#include <stdbool.h>

typedef enum statistic { STAT_MEAN, STAT_P50, STAT_P95, STAT_P99, STAT_MAX, STAT_COUNT } statistic;

enum { TIMING_MAX_REPEATS = 99 };

typedef struct summary {
    double of[STAT_COUNT];
} summary;

/// A summary with each statistic's spread: from the lowest to the highest of up to 11 tries, and
/// of more a 99% confidence interval for their median. One try has none, and its ends are NaN.
typedef struct timing {
    summary value, low, high;
} timing;

/// Sorts `samples`. Percentiles are by nearest rank, so each is a time that was measured.
/// No samples give zeros.
summary summarise(double *samples, int count);

/// Each statistic is the median of the repeats', so that one disturbed repeat does not move it.
/// The maximum is that of all. There are 1 to TIMING_MAX_REPEATS.
timing timing_of_repeats(const summary *repeats, int count);

/// For frames that were flown once: the statistics are of all of them, and the spread is among
/// interleaved subsets, each of which covers the whole flight. `scratch` holds `count` values.
timing timing_of_series(const double *samples, int count, double *scratch);

/// Adds `name: {mean, p50, p95, p99, max, spread: {mean: [low, high], ...}}` to an object.
void timing_to_json(cJSON *object, const char *name, const timing *times);

/// Reads that back. Returns false if a number is missing, negative or not finite; but a
/// spread's ends may be null.
bool timing_from_json(const cJSON *object, const char *name, timing *times);

/// Half the spread's width, as a share of the value.
double timing_spread(const timing *times, statistic which);

const char *statistic_name(statistic which);

/// Keeps three decimals; more would be noise.
double timing_rounded(double time);
