#include "app/bench/stream_verdict.h"

#include "app/bench/stream_results.h"
#include "app/bench/stream_sweep.h"
#include "app/bench/timing.h"
#include "base/status.h"

#include <math.h>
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
    const cJSON *worst; ///< The result that adds most.
    double worst_us;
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
    if (fmax(added.value.of[STAT_MEAN], floor_us) > sum->worst_us) {
        sum->worst_us = fmax(added.value.of[STAT_MEAN], floor_us);
        sum->worst = result;
    }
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
                        each->vs_full / n, each->vs_full_on_change / n,
                        each->worst,       each->worst_us};
    }
    qsort(scores, (size_t)count, sizeof *scores, by_rank);
    return count;
}

static void write_verdict(const score *scores, int count, char text[VERDICT_BYTES]) {
    const score *best = scores;
    report_append(text, VERDICT_BYTES, "%s --upload %s. ", count > 1 ? "Use" : "Measured only",
                  best->method);
    if (best->cases > 1) {
        report_append(text, VERDICT_BYTES,
                      "It adds %.1f us to a frame as the geometric mean of %d cases, and %.1f us "
                      "in the worst of them",
                      exp(best->mean), best->cases, best->worst_us);
    } else {
        report_append(text, VERDICT_BYTES, "It adds %s%.1f us to a frame, and %.1f us at p99",
                      best->floored ? "at most " : "", exp(best->mean), exp(best->p99));
    }
    for (const score *other = scores + 1; other < scores + count; other++) {
        double noise = sqrt(best->variance + other->variance);
        if (isnan(noise)) {
            report_append(text, VERDICT_BYTES, "; one repeat cannot show the noise");
            break;
        }
        if (rank_of(other) - rank_of(best) <= noise) {
            report_append(text, VERDICT_BYTES, "; %s is within the noise", other->method);
        } else if (other->mean < best->mean || other->p99 < best->p99) {
            report_append(text, VERDICT_BYTES, "; %s adds less %s", other->method,
                          other->mean < best->mean ? "on average" : "at p99");
        }
    }
    report_append(text, VERDICT_BYTES, ".");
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
        char name[STREAM_NAME_BYTES];
        stream_describe(each->worst, name, sizeof name);
        cJSON_AddNumberToObject(row, "worst_added_us", timing_rounded(each->worst_us));
        cJSON_AddStringToObject(row, "worst_case", name);
        cJSON_AddStringToObject(row, "how", sweep_method_summary(each->method));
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
        report_append(verdict, sizeof verdict, "FAILED: %s.", error.message);
    } else if (count == 0) {
        report_append(verdict, sizeof verdict,
                      "No case uploads anything, so there is no method to choose.");
    } else {
        write_verdict(scores, count, verdict);
        char flag[32];
        snprintf(flag, sizeof flag, "--upload %s", scores->method);
        cJSON_AddStringToObject(report, "flag", flag);
    }
    cJSON_AddStringToObject(report, "verdict", verdict);
}
