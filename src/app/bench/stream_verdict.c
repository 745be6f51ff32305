#include "app/bench/stream_verdict.h"

#include "app/bench/stream_results.h"
#include "app/bench/timing.h"
#include "base/status.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_METHODS = 8, VERDICT_BYTES = 640 };

/// A method's figures, each the mean of a logarithm over the cases.
typedef struct score {
    const char *method;
    int cases;
    bool floored; ///< Some case added too little to measure.
    double mean, p99;
    double variance; ///< Of the rank, from the results' spreads.
    double vs_full, vs_full_on_change;
} score;

static double rank_of(const score *of) {
    return (of->mean + of->p99) / 2;
}

static int by_rank(const void *a, const void *b) {
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static bool uploads_anything(const cJSON *result) {
    return report_number(result, "new_bytes_per_frame") > 0;
}

/// Both are NaN for a case that has no `full`, or uploads nothing.
static void add_ratios(cJSON *first) {
    const cJSON *end = stream_next_case(first);
    const cJSON *full = NULL;
    for (const cJSON *result = first; result && result != end; result = result->next) {
        if (strcmp(report_text(result, "method"), "full") == 0 && uploads_anything(result)) {
            full = result;
        }
    }
    for (cJSON *result = first; result && result != end; result = result->next) {
        double us = report_number(result, "upload_us.mean");
        cJSON_AddNumberToObject(result, "vs_full",
                                timing_rounded(report_number(full, "upload_us.mean") / us));
        cJSON_AddNumberToObject(
            result, "vs_full_on_change",
            timing_rounded(report_number(full, "upload_on_change_us.mean") / us));
    }
}

static void add_to_score(score *sum, const cJSON *result) {
    timing added;
    timing_from_json(result, "added_us", &added);
    // Less than this cannot be told from nothing, and its logarithm would swamp the other cases.
    double floor_us = 1 + 0.01 * report_number(result, "baseline_us.mean");
    sum->cases++;
    sum->floored |= fmin(added.value.of[STAT_MEAN], added.value.of[STAT_P99]) < floor_us;
    sum->mean += log(fmax(added.value.of[STAT_MEAN], floor_us));
    sum->p99 += log(fmax(added.value.of[STAT_P99], floor_us));
    double width =
        log((added.high.of[STAT_MEAN] + floor_us) / (added.low.of[STAT_MEAN] + floor_us)) +
        log((added.high.of[STAT_P99] + floor_us) / (added.low.of[STAT_P99] + floor_us));
    sum->variance += pow(width / 4, 2);
    sum->vs_full += log(report_number(result, "vs_full"));
    sum->vs_full_on_change += log(report_number(result, "vs_full_on_change"));
}

/// Returns how many methods there are, best first.
static int rank_methods(const cJSON *results, score *scores) {
    int count = 0;
    for (const cJSON *result = results->child; result; result = result->next) {
        const char *method = report_text(result, "method");
        int i = 0;
        while (i < count && strcmp(scores[i].method, method) != 0) {
            i++;
        }
        if (i < MAX_METHODS && uploads_anything(result)) {
            count += i == count;
            scores[i].method = method;
            add_to_score(&scores[i], result);
        }
    }
    for (score *each = scores; each < scores + count; each++) {
        double n = each->cases;
        *each = (score){each->method,      each->cases,
                        each->floored,     each->mean / n,
                        each->p99 / n,     each->variance / (n * n),
                        each->vs_full / n, each->vs_full_on_change / n};
    }
    qsort(scores, (size_t)count, sizeof *scores, by_rank);
    return count;
}

PRINTF_LIKE(2, 3) static void append(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, VERDICT_BYTES - used, format, arguments);
    va_end(arguments);
}

static void write_verdict(const score *scores, int count, char *text) {
    const score *best = scores;
    append(text, "%s --upload %s: it adds %s%.1f us to a frame, and %.1f us at p99",
           count > 1 ? "Use" : "Measured only", best->method, best->floored ? "at most " : "",
           exp(best->mean), exp(best->p99));
    if (best->cases > 1) {
        append(text, ", as geometric means of %d cases", best->cases);
    }
    for (const score *other = scores + 1; other < scores + count; other++) {
        double noise = sqrt(best->variance + other->variance);
        if (isnan(noise)) {
            append(text, "; one repeat cannot show the noise");
            break;
        }
        if (rank_of(other) - rank_of(best) <= noise) {
            append(text, "; %s is within the noise", other->method);
        } else if (other->mean < best->mean || other->p99 < best->p99) {
            append(text, "; %s adds less %s", other->method,
                   other->mean < best->mean ? "on average" : "at p99");
        }
    }
    append(text, ".");
    if (isfinite(best->vs_full) && strcmp(best->method, "full") != 0) {
        append(
            text,
            " Its calls are %.1f times as fast as full, or %.1f if full skipped unchanged levels.",
            exp(best->vs_full), exp(best->vs_full_on_change));
    }
}

static void add_ranking(cJSON *report, const score *scores, int count) {
    cJSON *ranking = cJSON_AddArrayToObject(report, "ranking");
    for (const score *each = scores; each < scores + count; each++) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "method", each->method);
        cJSON_AddNumberToObject(row, "added_mean_us", timing_rounded(exp(each->mean)));
        cJSON_AddNumberToObject(row, "added_p99_us", timing_rounded(exp(each->p99)));
        cJSON_AddNumberToObject(row, "vs_full", timing_rounded(exp(each->vs_full)));
        cJSON_AddNumberToObject(row, "vs_full_on_change",
                                timing_rounded(exp(each->vs_full_on_change)));
        cJSON_AddItemToArray(ranking, row);
    }
}

void stream_add_verdict(cJSON *report) {
    const cJSON *results = report_find(report, "results");
    for (const cJSON *first = results->child; first; first = stream_next_case(first)) {
        add_ratios((cJSON *)first);
    }
    score scores[MAX_METHODS] = {0};
    int count = rank_methods(results, scores);
    add_ranking(report, scores, count);

    char verdict[VERDICT_BYTES] = "";
    scarp_error error;
    if (!stream_check(report, &error)) {
        append(verdict, "FAILED: %s.", error.message);
    } else if (count == 0) {
        append(verdict, "No case uploads anything, so there is no method to choose.");
    } else {
        write_verdict(scores, count, verdict);
        char flag[32];
        snprintf(flag, sizeof flag, "--upload %s", scores->method);
        cJSON_AddStringToObject(report, "flag", flag);
    }
    cJSON_AddStringToObject(report, "verdict", verdict);
}
