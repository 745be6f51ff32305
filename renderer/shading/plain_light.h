// Plain shading's light on each level, baked from its heights as strips arrive.
#pragma once

#include "gl/bake.h"

typedef struct sunlight {
    baked levels;
    GLuint program;
    GLint window, texels_per_m;
    float exaggeration; ///< What it was baked for; 0 to bake everything anew.
} sunlight;

scarp_status sunlight_init(sunlight *self, scarp_error *error);
void sunlight_free(sunlight *self);

/// Bakes what is fresh in `heights`, or everything if the exaggeration has changed.
void sunlight_update(sunlight *self, const layer *heights, float exaggeration);
