// Views of made-up hills, whose depths and colours can be worked out without the renderer.
#pragma once

#include <scarp/renderer.h>

/// No view sees ground that is further away.
#define REFERENCE_REACH_M 12000.0

extern const scarp_source REFERENCE_HILLS;

typedef struct reference_view {
    const char *name;
    scarp_camera camera;
    scarp_look look;
    /// Whether a pixel may have this sRGB colour. `ground_m` is what it shows, or NULL for the sky.
    bool (*has_colour)(const scarp_look *look, const scarp_vec3 *ground_m, const uint8_t rgb[3]);
} reference_view;

/// Ends with zeros.
extern const reference_view REFERENCE_VIEWS[];
