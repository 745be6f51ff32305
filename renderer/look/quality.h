// What each quality preset pays for.
#pragma once

#include <scarp/look.h>

typedef struct quality {
    int shadow_steps; ///< Each level's share of the march toward the sun; more is sharper.
    int flame_steps;  ///< Along each ray through a flame.
    bool grain_near, grain_far, cliffs, fringe, clouds;
    bool fine; ///< More detail in clouds, and more taps of imagery.
} quality;

static inline quality quality_of(scarp_quality preset) {
    if (preset == SCARP_QUALITY_LOW) {
        return (quality){.shadow_steps = 12, .flame_steps = 8};
    }
    bool high = preset == SCARP_QUALITY_HIGH;
    return (quality){.shadow_steps = high ? 48 : 20,
                     .flame_steps = high ? 32 : 12,
                     .grain_near = true,
                     .grain_far = high,
                     .cliffs = true,
                     .fringe = true,
                     .clouds = true,
                     .fine = high};
}
