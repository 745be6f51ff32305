// Takes pictures with a renderer, and finds where their pixels are in the world.
#pragma once

#include <scarp/renderer.h>

enum { SHOT_WIDTH_PX = 320, SHOT_HEIGHT_PX = 180, SHOT_PIXELS = SHOT_WIDTH_PX * SHOT_HEIGHT_PX };

/// For the default field of view.
#define SHOT_FOCAL_PX (SHOT_HEIGHT_PX * 0.8660254037844386)

/// Bottom row first.
typedef struct shot {
    scarp_camera camera;
    float depth_m[SHOT_PIXELS];
    uint8_t colours[SHOT_PIXELS][4];
} shot;

/// `size_texels` may be 0. Also binds a framebuffer of the shot's size.
scarp_renderer *shot_renderer(const scarp_source *heights, int size_texels);

/// Loads and draws a view, whose size may be left out.
void shot_take(shot *taken, scarp_renderer *renderer, scarp_view view);

/// The same, with any shading.
void shot_take_with(shot *taken, scarp_renderer *renderer, scarp_view view, const scarp_look *look);

/// Reads the bound framebuffer again.
void shot_read(shot *taken, scarp_renderer *renderer);

/// The world point that a pixel's ray reaches at a depth.
scarp_vec3 shot_point_m(const shot *taken, int pixel, double depth_m);

/// Where a world point is on screen, in pixels from the bottom left corner, and its depth as z.
scarp_vec3 shot_project(const shot *taken, scarp_vec3 at_m);

/// The mean difference of the pixels' red, in steps of 8-bit colour.
double shot_difference(const shot *a, const shot *b);

/// Of the green of some rows, counted from the bottom. They must leave out the top one.
typedef struct shot_contrast {
    double mean;
    double across, upward; ///< The mean differences between neighbours.
} shot_contrast;

shot_contrast shot_contrast_of(const shot *taken, int first_row, int end_row);
