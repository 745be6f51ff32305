// The options of `scarp render`, and which of them go together.
#pragma once

#include "app/common/scene/camera_moves.h"
#include "app/common/scene/camera_options.h"
#include "system/folders.h"

typedef struct render_settings {
    scene_options scene;
    const char *output, *depth, *path;
    option_paths tracks;
    camera_options camera;
    bool on_foot, with_labels;
    int supersample;
    camera_move move;
    double fps, duration_s;
    bool through_ground;
    bool top, no_legend, panorama;
    scarp_area crop_m;
} render_settings;

extern const option_row RENDER_OPTIONS[];

bool render_settings_check(const render_settings *settings, const invocation *call,
                           scarp_error *error);

static inline bool is_film(const render_settings *settings) {
    return path_has_extension(settings->output, "mp4");
}

static inline bool is_sequence(const render_settings *settings) {
    return settings->path || settings->move != MOVE_NONE;
}

static inline double frame_rate(const render_settings *settings) {
    return settings->fps == 0 && settings->move != MOVE_NONE ? 30 : settings->fps;
}
