// Decides which differences between two reports' figures are more than noise.
#pragma once

#include "app/bench/figures.h"

typedef struct comparison {
    int compared, better, worse;
    int wrong;     ///< Results of the second report that are not correct, or have another digest.
    int unmatched; ///< Figures that only one of the reports has.
} comparison;

typedef struct comparison_rules {
    double threshold_share; ///< The smallest change that counts.
    bool by_control;        ///< Divides out what the control's time changed by.
    bool by_digest;         ///< The digests should be equal.
} comparison_rules;

/// Prints a line for each change, and adds to `found`. Returns false if there is no memory.
bool judge_figures(const figures *before, const figures *after, const comparison_rules *rules,
                   FILE *out, comparison *found);
