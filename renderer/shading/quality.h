// What each quality preset pays for.
#pragma once

#include <scarp/look.h>

typedef struct quality {
    int shadow_steps;    ///< Each level's share of the march toward the sun; more is sharper.
    int cloud_rows;      ///< Of their panorama; 0 for a clear sky.
    int flame_steps;     ///< Along each ray through a flame.
    int mirror_steps;    ///< Of the search for the hills that the sea mirrors.
    float scatter_reach; ///< Scales how far plants and stones are seen.
    bool grain, fringe;
    bool fine; ///< More taps of imagery, and a finer mesh for the sea.
} quality;

static inline quality quality_of(scarp_quality preset) {
    switch (preset) {
    case SCARP_QUALITY_LOW:
        return (quality){
            .shadow_steps = 14, .flame_steps = 8, .scatter_reach = 0.4F, .mirror_steps = 8};
    case SCARP_QUALITY_HIGH:
        return (quality){.shadow_steps = 48,
                         .flame_steps = 32,
                         .scatter_reach = 2.2F,
                         .mirror_steps = 96,
                         .cloud_rows = 1024,
                         .grain = true,
                         .fringe = true,
                         .fine = true};
    default:
        return (quality){.shadow_steps = 24,
                         .flame_steps = 12,
                         .scatter_reach = 1,
                         .mirror_steps = 28,
                         .cloud_rows = 512,
                         .grain = true,
                         .fringe = true};
    }
}
