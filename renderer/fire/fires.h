// Draws the look's fires: what they burn on, their glow and embers, and their flames.
#pragma once

#include "gl/frame.h"
#include "gl/model.h"
#include "gl/program_cache.h"

/// A fire in view, made safe to draw. Its foot is in true metres from the eye.
typedef struct seen_fire {
    vec3 foot_m;
    vec3 axis;     ///< Of the flame.
    vec3 downwind; ///< At right angles to the axis.
    vec3 upright;  ///< Of what it burns on.
    float diameter_m, height_m, handle_m, brightness;
    float distance_m;
    float phase; ///< Counts its puffs, and wraps where the shaders repeat.
} seen_fire;

/// Starts as zeros, and makes nothing until there is a fire.
typedef struct fires {
    model torch, pile;
    GLuint empty_arrays;
    seen_fire *seen; ///< Farthest first.
    int count, capacity;
} fires;

/// Copies the fires of the frame's look, which the caller may free before the draw.
bool fires_prepare(fires *all, program_cache *programs, const frame *frm, scarp_error *error);
void fires_free(fires *all);

/// Each returns the number of draw calls. Flames go last, as they blend with what is behind them.
int fires_draw_fuel(const fires *all, program_cache *programs, const frame *frm);
int fires_draw_flames(const fires *all, program_cache *programs, const frame *frm);
