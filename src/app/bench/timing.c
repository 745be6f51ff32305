#include "app/bench/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SERIES_SUBSETS = 7 };

const char *statistic_name(statistic which) {
    static const char *const names[STAT_COUNT] = {"mean", "p50", "p95", "p99", "max"};
    return names[which];
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, int count, int percent) {
    return sorted[((long long)count * percent + 99) / 100 - 1];
}

summary summarise(double *samples, int count) {
    if (count < 1) {
        return (summary){0};
    }
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += samples[i];
    }
    return (summary){{[STAT_MEAN] = sum / count,
                      [STAT_P50] = percentile(samples, count, 50),
                      [STAT_P95] = percentile(samples, count, 95),
                      [STAT_P99] = percentile(samples, count, 99),
                      [STAT_MAX] = samples[count - 1]}};
}

/// How many values to leave out at each end for a 99% confidence interval of their median. The
/// number below the median is binomial, so this holds whatever their distribution.
static int outer_ranks(int count) {
    return (int)fmax((count - 1 - 2.576 * sqrt(count)) / 2, 0);
}

timing timing_of_repeats(const summary *repeats, int count) {
    timing times = {0};
    for (int which = 0; which < STAT_COUNT && count > 0; which++) {
        double values[TIMING_MAX_REPEATS];
        for (int i = 0; i < count; i++) {
            values[i] = repeats[i].of[which];
        }
        summary among = summarise(values, count);
        times.value.of[which] = among.of[which == STAT_MAX ? STAT_MAX : STAT_P50];
        int outer = which == STAT_MAX ? 0 : outer_ranks(count);
        times.low.of[which] = count > 1 ? values[outer] : NAN;
        times.high.of[which] = count > 1 ? values[count - 1 - outer] : NAN;
    }
    return times;
}

timing timing_of_series(const double *samples, int count, double *scratch) {
    summary subsets[SERIES_SUBSETS] = {0};
    int subset_count = count < SERIES_SUBSETS ? count : SERIES_SUBSETS;
    for (int subset = 0; subset < subset_count; subset++) {
        int taken = 0;
        for (int i = subset; i < count; i += subset_count) {
            scratch[taken++] = samples[i];
        }
        subsets[subset] = summarise(scratch, taken);
    }
    timing times = timing_of_repeats(subsets, subset_count);
    memcpy(scratch, samples, (size_t)count * sizeof *scratch);
    times.value = summarise(scratch, count);
    return times;
}

double timing_rounded(double time) {
    return round(time * 1e3) / 1e3;
}

void timing_to_json(cJSON *object, const char *name, const timing *times) {
    cJSON *json = cJSON_AddObjectToObject(object, name);
    for (statistic which = 0; which < STAT_COUNT; which++) {
        cJSON_AddNumberToObject(json, statistic_name(which),
                                timing_rounded(times->value.of[which]));
    }
    cJSON *spread = cJSON_AddObjectToObject(json, "spread");
    for (statistic which = 0; which < STAT_COUNT && spread; which++) {
        const double ends[] = {timing_rounded(times->low.of[which]),
                               timing_rounded(times->high.of[which])};
        cJSON_AddItemToObjectCS(spread, statistic_name(which), cJSON_CreateDoubleArray(ends, 2));
    }
}

static bool read_time(const cJSON *json, double *time) {
    *time = cJSON_GetNumberValue(json);
    return isfinite(*time) && *time >= 0;
}

static bool read_end(const cJSON *json, double *time) {
    return read_time(json, time) || cJSON_IsNull(json) || (cJSON_IsNumber(json) && isnan(*time));
}

bool timing_from_json(const cJSON *object, const char *name, timing *times) {
    const cJSON *json = cJSON_GetObjectItemCaseSensitive(object, name);
    const cJSON *spread = cJSON_GetObjectItemCaseSensitive(json, "spread");
    *times = (timing){0};
    for (statistic which = 0; which < STAT_COUNT; which++) {
        const char *key = statistic_name(which);
        const cJSON *ends = cJSON_GetObjectItemCaseSensitive(spread, key);
        if (!read_time(cJSON_GetObjectItemCaseSensitive(json, key), &times->value.of[which]) ||
            !read_end(cJSON_GetArrayItem(ends, 0), &times->low.of[which]) ||
            !read_end(cJSON_GetArrayItem(ends, 1), &times->high.of[which])) {
            return false;
        }
    }
    return true;
}

double timing_spread(const timing *times, statistic which) {
    double value = times->value.of[which];
    return (times->high.of[which] - times->low.of[which]) / 2 / value;
}
