// A peak on a plain, and ways to read the shots of it.
#pragma once

#include "support/gl.h"
#include "support/shot.h"

#include <math.h>

#define RADIANS_PER_DEG 0.017453292519943295
#define PLAIN_M 100.0
#define TOP_RADIUS_M 150.0

static const scarp_vec2 PEAK_M = {10070, 10130};

static const scarp_look BARE = {.quality = SCARP_QUALITY_LOW,
                                .ground = SCARP_GROUND_DESERT,
                                .low_m = 0,
                                .high_m = 2000,
                                .no_scatter = true};

/// A flat-topped cone with sides of 45 degrees, alone on a plain. Its height may be changed.
static inline void fill_peak(void *user, int level, scarp_box box, void *texels) {
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            double out_m = hypot(ldexp(10.0 * (double)x, level) - PEAK_M.x,
                                 ldexp(10.0 * (double)z, level) - PEAK_M.z);
            *height_m++ =
                (float)(PLAIN_M + fmax(*(double *)user - fmax(out_m - TOP_RADIUS_M, 0), 0));
        }
    }
}

static inline bool peak_changed(void *user, uint64_t *revision, scarp_area *area_m) {
    uint64_t before = *revision;
    *revision = (uint64_t) * (double *)user;
    *area_m = (scarp_area){{PEAK_M.x - 1200, PEAK_M.z - 1200}, {PEAK_M.x + 1200, PEAK_M.z + 1200}};
    return *revision != before;
}

static inline scarp_source peak_source(double *height_m) {
    return (scarp_source){.fill = fill_peak,
                          .changed = peak_changed,
                          .user = height_m,
                          .spacing_m = {10, 10},
                          .cols = 2049,
                          .rows = 2049};
}

static inline scarp_view looking_down(double x_m, double y_m, double z_m) {
    return (scarp_view){.camera = {{x_m, y_m, z_m}, .pitch_deg = -90},
                        .width_px = SHOT_WIDTH_PX,
                        .height_px = SHOT_HEIGHT_PX};
}

static inline const uint8_t *colour_at(const shot *taken, scarp_vec3 at_m) {
    scarp_vec3 on_screen = shot_project(taken, at_m);
    assert_in_range((int)on_screen.x, 0, SHOT_WIDTH_PX - 1);
    assert_in_range((int)on_screen.y, 0, SHOT_HEIGHT_PX - 1);
    return taken->colours[(int)on_screen.y * SHOT_WIDTH_PX + (int)on_screen.x];
}
