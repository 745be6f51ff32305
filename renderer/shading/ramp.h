#pragma once

#include <math.h>

/// GLSL's smoothstep, but `from` may also be greater than `to`.
static inline float ramp(double from, double to, double value) {
    double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return (float)(t * t * (3 - 2 * t));
}
