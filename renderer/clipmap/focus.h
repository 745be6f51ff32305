// The point that the windows are placed around (the clip centre of Tanner et al., "The Clipmap",
// 1998). It is the eye, until the lens is so long that most of a window would be out of view.
#pragma once

#include "base/projection.h"
#include "clipmap/clipmap.h"

typedef struct focus {
    scarp_vec3 at_m; ///< On the view's axis, no further than the nearest ground in view.
    /// Each window's centre lies ahead of the focus by this share of the window's radius.
    scarp_vec2 lead;
} focus;

/// Reads the coarsest resident level of `heights`. `most_lead` is below 1.
focus focus_find(const projection *view, const clipmap *heights, double most_lead);
