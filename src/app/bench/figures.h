// The numbers of a benchmark report that `bench compare` looks at.
#pragma once

#include "app/bench/report.h"

enum { FIGURE_LABEL_BYTES = 160 };

/// One number that is worse when it is higher.
typedef struct figure {
    char label[FIGURE_LABEL_BYTES];
    const char *unit;
    double value, low, high;
    bool wrong;
    double control; ///< The control's time by the like clock; NaN if there is none.

    // Only of `bench stream`.
    const char *method;
    const char *clock;  ///< Such as "upload"; "" in other reports.
    const char *digest; ///< On one figure of each result, and else "".
} figure;

typedef struct figures {
    figure *items;
    size_t count;
} figures;

/// Lists a report's figures, sorted by label. The caller frees `items`, also after a failure.
scarp_status figures_list(const cJSON *report, figures *list);

int figure_by_label(const void *a, const void *b);

/// Replaces control characters, which could be terminal escapes.
void make_printable(char *text);
