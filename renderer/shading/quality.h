// The settings behind each quality preset.
#pragma once

#include <scarp/look.h>

typedef struct quality_settings {
    int shadow_steps;     ///< Each level's share of the march toward the sun; more is sharper.
    int cloud_rows;       ///< Of their panorama; 0 for a clear sky.
    int flame_steps;      ///< Along each ray through a flame.
    int reflection_steps; ///< Of the search for the hills that the sea reflects.
    float scatter_reach; ///< Scales how far grass, bushes, stones and the meshes of trees are seen.
    float tree_reach_m;
    int anisotropy;     ///< The most taps along a pixel's footprint on the ground, on a GPU.
    int cascade_texels; ///< The size of a shadow cascade; 0 for no cast shadows.
    float cascade_m,
        cascade_ratio;    ///< The nearest one's radius, and each next one's over the last.
    float cloud_error_px; ///< How far their parallax may be off.
    bool among_clouds;    ///< The eye may go into and over them, where each move bakes them anew.
    bool detail, edge_antialiasing;
    bool fine; ///< Finer detail on slanting ground, and a finer mesh for the sea.
} quality_settings;

static inline quality_settings quality_of(scarp_quality preset) {
    switch (preset) {
    case SCARP_QUALITY_LOW:
        return (quality_settings){.shadow_steps = 14,
                                  .flame_steps = 8,
                                  .scatter_reach = 0.4F,
                                  .tree_reach_m = 260,
                                  .reflection_steps = 8};
    case SCARP_QUALITY_HIGH:
        return (quality_settings){.shadow_steps = 48,
                                  .flame_steps = 32,
                                  .scatter_reach = 2.2F,
                                  .tree_reach_m = 2700,
                                  .anisotropy = 16,
                                  .reflection_steps = 96,
                                  .cloud_rows = 1024,
                                  .cascade_texels = 2048,
                                  .cascade_m = 28,
                                  .cascade_ratio = 6,
                                  .cloud_error_px = 0.5F,
                                  .among_clouds = true,
                                  .detail = true,
                                  .edge_antialiasing = true,
                                  .fine = true};
    default:
        return (quality_settings){.shadow_steps = 24,
                                  .flame_steps = 12,
                                  .scatter_reach = 1,
                                  .tree_reach_m = 650,
                                  .reflection_steps = 28,
                                  .cloud_rows = 512,
                                  .cloud_error_px = 2,
                                  .cascade_texels = 1024,
                                  .cascade_m = 16,
                                  .cascade_ratio = 3,
                                  .detail = true,
                                  .edge_antialiasing = true};
    }
}
