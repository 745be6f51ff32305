// Wall time, for measuring how long something took.
#pragma once

#include <SDL_timer.h>

static inline double clock_ms(void) {
    return (double)SDL_GetPerformanceCounter() * 1e3 / (double)SDL_GetPerformanceFrequency();
}
