// What each quality preset pays for.
#pragma once

#include <scarp/look.h>

typedef struct quality {
    int shadow_steps; ///< Each level's share of the march toward the sun; more is sharper.
    int cloud_rows;   ///< Of their panorama; 0 for a clear sky.
    int flame_steps;  ///< Along each ray through a flame.
    bool grain, fringe;
    bool fine; ///< More taps of imagery, and hills mirrored in the sea.
} quality;

static inline quality quality_of(scarp_quality preset) {
    switch (preset) {
    case SCARP_QUALITY_LOW:
        return (quality){.shadow_steps = 12, .flame_steps = 8};
    case SCARP_QUALITY_HIGH:
        return (quality){.shadow_steps = 48,
                         .flame_steps = 32,
                         .cloud_rows = 1024,
                         .grain = true,
                         .fringe = true,
                         .fine = true};
    default:
        return (quality){.shadow_steps = 20,
                         .flame_steps = 12,
                         .cloud_rows = 512,
                         .grain = true,
                         .fringe = true};
    }
}
