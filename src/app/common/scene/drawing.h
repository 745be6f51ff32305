// The options that say how to draw a terrain, which `view`, `render` and `bench fly` share.
#pragma once

#include "app/common/gl/context.h"
#include "app/common/io/options.h"

#include <scarp/renderer.h>

enum { MAX_SIDE_PX = 16384 };

typedef enum tristate { TRISTATE_AUTO, TRISTATE_ON, TRISTATE_OFF } tristate;

typedef struct observer_option {
    bool given;
    scarp_degrees place;
} observer_option;

/// What is shown of the answers, besides the look's overlay.
typedef struct answer_options {
    bool shows_sun_path;
    observer_option observer; ///< Of a viewshed.
    double eye_m;             ///< Over the ground there.
} answer_options;

typedef struct drawing_options {
    /// All but where the camera stands and looks, which is up to the command.
    scarp_view view;
    scarp_look look;
    bool sea_given; ///< Otherwise the terrain decides whether it has a sea.
    answer_options answers;
    tristate curvature, taa;
    double detail;
    uint64_t seed;
    int weather; ///< The index of its name.
    int world;   ///< 0 unless it was asked for.
    const char *edits_path;
    scarp_upload_method upload_method;
    scarp_mesh mesh;
    gpu_choice gpu;
} drawing_options;

extern const option_row DRAWING_OPTIONS[];

scarp_weather drawing_weather(const drawing_options *drawing);
