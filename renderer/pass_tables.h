// The passes of each kind of picture, in the order in which they run.
#pragma once

#include "shading/pass.h"

typedef enum pass_use { EVERYWHERE, ON_A_GPU, IN_SOFTWARE } pass_use;

typedef struct pass_row {
    const render_pass *own;
    pass_use use;
} pass_row;

enum { TABLE_LANDSCAPE, TABLE_MAP, TABLE_BLOCK, TABLE_COUNT, MOST_PASSES = 16 };

/// Each ends with a row of zeros. A pass that is in several keeps one state.
extern const pass_row PASS_TABLES[TABLE_COUNT][MOST_PASSES];
