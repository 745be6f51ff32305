// Steps a renderer with small levels that looks straight down.
#pragma once

#include "base/box.h"
#include "support/gl.h"

#include <SDL.h>

enum { SIZE = 64, WIDTH_PX = 64, HEIGHT_PX = 36, PATIENCE_FRAMES = 20000 };

static const scarp_look PLAIN = {.shading = SCARP_SHADING_PLAIN};

/// The levels have SIZE texels, or suit the view if `desc` has a negative size.
static inline scarp_renderer *create(const scarp_source *source, scarp_renderer_desc desc) {
    desc.heights = source;
    desc.size_texels = desc.size_texels < 0 ? 0 : SIZE;
    scarp_error error = {0};
    scarp_renderer *renderer = gl_test_renderer(desc, &error);
    if (!renderer) {
        fail_msg("%s", error.message);
    }
    gl_test_target(WIDTH_PX, HEIGHT_PX);
    return renderer;
}

static inline scarp_view view_from(double x_m, double y_m, double z_m) {
    return (scarp_view){.camera = {{x_m, y_m, z_m}, .pitch_deg = -89},
                        .width_px = WIDTH_PX,
                        .height_px = HEIGHT_PX};
}

static inline scarp_stats step(scarp_renderer *renderer, scarp_view view) {
    assert_int_equal(scarp_renderer_update(renderer, &view, &PLAIN, NULL), SCARP_OK);
    return scarp_renderer_stats(renderer);
}

static inline scarp_stats load(scarp_renderer *renderer, scarp_view view) {
    assert_int_equal(scarp_renderer_load(renderer, &view, &PLAIN, NULL), SCARP_OK);
    assert_true(scarp_renderer_stats(renderer).loaded);
    return scarp_renderer_stats(renderer);
}

static inline scarp_level_info level_at(const scarp_renderer *renderer, int index) {
    scarp_level_info info;
    assert_true(scarp_renderer_level(renderer, index, &info));
    return info;
}

/// Draws the last update, and counts the pixels that show no ground.
static inline int sky_pixels(scarp_renderer *renderer, scarp_view view) {
    static float depth_m[16 * WIDTH_PX * 16 * HEIGHT_PX];
    gl_test_target(view.width_px, view.height_px);
    scarp_renderer_draw(renderer);
    scarp_renderer_read_depth(renderer, depth_m);
    int count = 0;
    for (int i = 0; i < view.width_px * view.height_px; i++) {
        count += depth_m[i] == 0;
    }
    return count;
}

/// One more frame of a test that waits for the workers.
static inline void step_patiently(scarp_renderer *renderer, scarp_view view, int frame) {
    assert_true(frame < PATIENCE_FRAMES);
    SDL_Delay(1);
    step(renderer, view);
}

static inline bool holds(const scarp_renderer *renderer, int index, int64_t x, int64_t z) {
    return box_holds(level_at(renderer, index).valid, x, z);
}
