// Decides which levels a view needs, how large they are, and where their windows lie.
#pragma once

#include "clipmap/focus.h"

/// What a mesh asks of the sizes that suit a view.
typedef struct size_rule {
    int least_texels;
    bool has_half_steps; ///< One and a half times a power of two will do too.
    bool is_unpadded;    ///< As in a level.
} size_rule;

typedef struct level_needs {
    const projection *view;
    const clipmap *heights; ///< Tells how near the ground is.
    int size_texels;        ///< 0 to suit the view.
    size_rule sizes;
    double step_m; ///< How far the focus moves in a frame.
    bool wait;     ///< Nothing is drawn until all is loaded.
    focus centre;
} level_needs;

/// Where the windows go for this view. `centre` and `step_m` are not read.
focus select_focus(const level_needs *needs);

/// Sets `active`, `presence` and `wanted` in every level of `map`. Until some level has told how
/// near the ground is, no finer one than the coarsest becomes active.
void select_levels(const level_needs *needs, clipmap *map);
