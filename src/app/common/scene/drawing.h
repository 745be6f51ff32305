// The options that say how to draw a terrain, which `view`, `render` and `bench fly` share.
#pragma once

#include "app/common/gl/context.h"
#include "app/common/io/options.h"

#include <scarp/renderer.h>

enum { MAX_SIDE_PX = 16384 };

typedef enum tristate { TRISTATE_AUTO, TRISTATE_ON, TRISTATE_OFF } tristate;

typedef struct drawing_options {
    /// All but where the camera stands and looks, which is up to the command.
    scarp_view view;
    scarp_look look;
    bool sea_given; ///< Otherwise the terrain decides whether it has a sea.
    bool shows_sun_path;
    tristate curvature, taa;
    double detail;
    uint64_t seed;
    int world; ///< 0 unless it was asked for.
    const char *edits_path;
    scarp_upload_method upload_method;
    scarp_mesh mesh;
    gpu_choice gpu;
} drawing_options;

extern const option_row DRAWING_OPTIONS[];
