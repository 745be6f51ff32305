#include "app/bench/significance.h"

#include "app/bench/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A control that changed by more than this factor excuses no more than it.
#define MOST_DRIFT 3.0

/// How many deviations make a change: of one figure among a sweep's, of the mean of a method's, and
/// of the mean of all. The more of a kind are tested, the stricter each test is.
#define FIGURE_DEVIATIONS 6.0
#define METHOD_DEVIATIONS 4.0
#define SWEEP_DEVIATIONS 2.5

/// A busy machine slows small uploads more than it does the control. So a mean that changed the
/// same way as the control must pass the threshold by this share of the control's change.
#define METHOD_DRIFT_MARGIN 1.0
#define SWEEP_DRIFT_MARGIN 0.5

/// The same for a flight's figure, either way: its control may overstate a change, too. It adds
/// at most half to the threshold, so that a slower machine hides no large regression.
#define FLIGHT_DRIFT_MARGIN 0.25

/// The fewest figures that give a deviation: for the mean of all, and for the other two.
enum { LEAST_FOR_SWEEP = 3, LEAST_FOR_PART = 8 };

typedef struct figure_pair {
    const figure *before, *after;
    double drift;  ///< What the machine's own speed multiplied `after` by.
    double change; ///< The logarithm of the ratio, without that.
} figure_pair;

typedef struct judgement {
    const comparison_rules *rules;
    FILE *out;
    comparison *found;
} judgement;

static figure_pair pair_of(const figure *before, const figure *after, bool by_control) {
    const double least = 1e-3; // What a report can tell from 0.
    double drift = after->control / before->control;
    drift = by_control && drift > 0 ? fmin(fmax(drift, 1 / MOST_DRIFT), MOST_DRIFT) : 1;
    return (figure_pair){before, after, drift,
                         log(fmax(after->value, least) / fmax(before->value, least) / drift)};
}

/// Joins two lists that are sorted by label, and returns how many pairs there are.
static int join(const figures *before, const figures *after, bool by_control, figure_pair *pairs) {
    int count = 0;
    for (size_t a = 0, b = 0; a < before->count && b < after->count;) {
        int order = figure_by_label(&before->items[a], &after->items[b]);
        if (order == 0) {
            pairs[count++] = pair_of(&before->items[a], &after->items[b], by_control);
        }
        a += order <= 0;
        b += order >= 0;
    }
    return count;
}

/// Counts a comparison. If it is a change, starts its line and returns true.
static bool count_change(const judgement *judge, double change, bool is_significant) {
    bool changed = is_significant && fabs(change) > log1p(judge->rules->threshold_share);
    judge->found->compared++;
    if (changed) {
        *(change > 0 ? &judge->found->worse : &judge->found->better) += 1;
        fprintf(judge->out, "%-6s %+6.0f%% ", change > 0 ? "WORSE" : "better", 100 * expm1(change));
    }
    return changed;
}

/// The spreads must be half the threshold apart, and the change must stand out from `noise`.
static void judge_pair(const judgement *judge, const figure_pair *pair, double noise) {
    const figure *before = pair->before;
    const figure *after = pair->after;
    double gap = 1 + judge->rules->threshold_share / 2;
    bool apart = after->low / pair->drift > before->high * gap ||
                 before->low > after->high / pair->drift * gap;
    if (count_change(judge, pair->change, apart && fabs(pair->change) > noise)) {
        fprintf(judge->out, "%9.4g -> %-9.4g%-4s %s\n", before->value, after->value, after->unit,
                after->label);
    }
}

/// Tests the mean change of the pairs of one method, or with NULL of all (a paired t-test).
static void judge_mean(const judgement *judge, const figure_pair *pairs, int count,
                       const char *method) {
    double n = 0;
    double sum = 0;
    double squares = 0;
    double drift = 0;
    for (const figure_pair *pair = pairs; pair < pairs + count; pair++) {
        if (!method || strcmp(pair->after->method, method) == 0) {
            n++;
            sum += pair->change;
            drift += log(pair->drift);
            squares += pair->change * pair->change;
        }
    }
    if (method ? n < LEAST_FOR_PART || n == count : n < LEAST_FOR_SWEEP) {
        return;
    }
    double mean = sum / n;
    double standard_error = sqrt(fmax(squares / n - mean * mean, 0) / (n - 1));
    double noise = standard_error * (method ? METHOD_DEVIATIONS : SWEEP_DEVIATIONS);
    if (mean * drift > 0) {
        double margin = fabs(drift / n) * (method ? METHOD_DRIFT_MARGIN : SWEEP_DRIFT_MARGIN);
        noise = fmax(noise, log1p(judge->rules->threshold_share) + margin);
    }
    if (count_change(judge, mean, fabs(mean) > noise)) {
        char name[24];
        snprintf(name, sizeof name, "%s", method ? method : "every method");
        make_printable(name);
        fprintf(judge->out, "%26s geometric mean of %.0f results, %s: %s\n", "", n, name,
                pairs->after->clock);
    }
}

/// The changes' standard deviation, from their median absolute deviation, which outliers leave
/// alone.
static double robust_deviation(const figure_pair *pairs, int count, double *scratch) {
    for (int i = 0; i < count; i++) {
        scratch[i] = pairs[i].change;
    }
    double median = summarise(scratch, count).of[STAT_P50];
    for (int i = 0; i < count; i++) {
        scratch[i] = fabs(scratch[i] - median);
    }
    return 1.4826 * summarise(scratch, count).of[STAT_P50];
}

/// The pairs are those of one clock of `bench stream`, sorted by method.
static void judge_sweep(const judgement *judge, const figure_pair *pairs, int count,
                        double *scratch) {
    double noise =
        count < LEAST_FOR_PART ? 0 : FIGURE_DEVIATIONS * robust_deviation(pairs, count, scratch);
    for (int i = 0; i < count; i++) {
        judge_pair(judge, &pairs[i], noise);
    }
    for (int i = 0; i < count; i++) {
        if (i == 0 || strcmp(pairs[i].after->method, pairs[i - 1].after->method) != 0) {
            judge_mean(judge, pairs, count, pairs[i].after->method);
        }
    }
    judge_mean(judge, pairs, count, NULL);
}

static int by_clock_and_method(const void *left, const void *right) {
    const figure *a = ((const figure_pair *)left)->after;
    const figure *b = ((const figure_pair *)right)->after;
    int order = strcmp(a->clock, b->clock);
    order = order ? order : strcmp(a->method, b->method);
    return order ? order : figure_by_label(a, b);
}

static void judge_pairs(const judgement *judge, figure_pair *pairs, int count, double *scratch) {
    qsort(pairs, (size_t)count, sizeof *pairs, by_clock_and_method);
    double drift = 0;
    int controlled = 0;
    for (int i = 0, first = 0; i < count; i++) {
        drift += log(pairs[i].drift);
        controlled += pairs[i].after->control > 0;
        if (judge->rules->by_digest &&
            strcmp(pairs[i].before->digest, pairs[i].after->digest) != 0) {
            fprintf(judge->out, "WRONG  another digest, so other calls or texels: %s\n",
                    pairs[i].after->label);
            judge->found->wrong++;
        }
        if (!*pairs[i].after->clock) {
            double least = log1p(judge->rules->threshold_share);
            double margin = FLIGHT_DRIFT_MARGIN * fabs(log(pairs[i].drift));
            judge_pair(judge, &pairs[first++], least + fmin(margin, least / 2));
        } else if (i == count - 1 ||
                   strcmp(pairs[i].after->clock, pairs[i + 1].after->clock) != 0) {
            judge_sweep(judge, pairs + first, i + 1 - first, scratch);
            first = i + 1;
        }
    }
    if (fabs(drift) > controlled * log1p(judge->rules->threshold_share)) {
        fprintf(judge->out,
                "The control's time changed by %+.0f%%. That is the machine or its driver, and is "
                "left out.\n",
                100 * expm1(drift / controlled));
    }
}

bool judge_figures(const figures *before, const figures *after, const comparison_rules *rules,
                   FILE *out, comparison *found) {
    figure_pair *pairs = calloc(after->count, sizeof *pairs);
    double *scratch = calloc(after->count, sizeof *scratch);
    bool done = pairs && scratch;
    int count = done ? join(before, after, rules->by_control, pairs) : 0;
    if (done) {
        judge_pairs(&(judgement){rules, out, found}, pairs, count, scratch);
    }
    found->unmatched = (int)(before->count + after->count) - 2 * count;
    for (size_t i = 0; i < after->count; i++) {
        if (after->items[i].wrong) {
            fprintf(out, "WRONG  %s\n", after->items[i].label);
            found->wrong++;
        }
    }
    free(pairs);
    free(scratch);
    return done;
}
