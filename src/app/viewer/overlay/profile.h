// The heights along a track's lines, and what they add up to.
#pragma once

#include "app/common/scene/track.h"

enum { PROFILE_COLUMNS = 240 };

typedef struct profile {
    double length_m;
    float
        heights_m[PROFILE_COLUMNS]; ///< Evenly spaced from end to end; NaN where there is no data.
    double low_m, high_m;
    double climb_m, descent_m; ///< Bumps of under 5 m do not count.
} profile;

/// The track must have a line.
profile profile_of(const track *route, const scene *world);
