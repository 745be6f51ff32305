// The settings behind each quality preset.
#pragma once

#include <scarp/look.h>

typedef struct quality_settings {
    int shadow_steps;     ///< Each level's share of the march toward the sun; more is sharper.
    int cloud_rows;       ///< Of their panorama; 0 for a clear sky.
    int flame_steps;      ///< Along each ray through a flame.
    int reflection_steps; ///< Of the search for the hills that the sea reflects.
    float scatter_reach;  ///< Scales how far plants and stones are seen.
    bool detail, edge_antialiasing;
    bool fine; ///< More taps of imagery, and a finer mesh for the sea.
} quality_settings;

static inline quality_settings quality_of(scarp_quality preset) {
    switch (preset) {
    case SCARP_QUALITY_LOW:
        return (quality_settings){
            .shadow_steps = 14, .flame_steps = 8, .scatter_reach = 0.4F, .reflection_steps = 8};
    case SCARP_QUALITY_HIGH:
        return (quality_settings){.shadow_steps = 48,
                                  .flame_steps = 32,
                                  .scatter_reach = 2.2F,
                                  .reflection_steps = 96,
                                  .cloud_rows = 1024,
                                  .detail = true,
                                  .edge_antialiasing = true,
                                  .fine = true};
    default:
        return (quality_settings){.shadow_steps = 24,
                                  .flame_steps = 12,
                                  .scatter_reach = 1,
                                  .reflection_steps = 28,
                                  .cloud_rows = 512,
                                  .detail = true,
                                  .edge_antialiasing = true};
    }
}
