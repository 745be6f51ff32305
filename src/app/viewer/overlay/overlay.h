// What the viewer shows over the scene: a compass, a minimap, labels and measurements.
#pragma once

#include "app/common/scene/labels.h"
#include "app/viewer/overlay/minimap.h"
#include "app/viewer/overlay/skyline_job.h"
#include "app/viewer/overlay/survey.h"
#include "base/status.h"

enum { OVERLAY_MESSAGE_BYTES = 600 };

/// Starts as zeros.
typedef struct overlay {
    bool hidden, shows_levels;
    rect widgets_box; ///< The pixels that the panel of widgets takes.
    minimap map;
    labels names;
    skyline_job around_eye, around_aim; ///< For the sun's path, and for the crosshair's sunlight.
    panel_list last_panels;
    canvas canvas;
    char message[OVERLAY_MESSAGE_BYTES];
    double message_left_s;
    /// Figures are averaged for a moment, so that they can be read.
    struct {
        int frames;
        double seconds, bytes, gpu_ms, panel_ms;
    } totals;
    double frame_ms, gpu_ms, panel_ms, bytes_per_frame;
} overlay;

typedef struct overlay_frame {
    const scene *world;     ///< As it was drawn.
    const scarp_view *view; ///< At the window's size.
    float scale;            ///< Pixels for each unit of layout.
    bool flying, mouse_captured;
    bool is_pointing;         ///< The mouse aims, and not the middle of the picture.
    const scarp_brush *brush; ///< NULL unless one is in hand.
    bool brush_aimed;
    const scarp_vec3 *road_m; ///< The path of a road that is not laid yet.
    int road_count;
    bool may_wait; ///< For the minimap to be painted, and skylines to be found.
    const track *route;
    const profile *route_profile; ///< NULL unless it is to be shown.
    double route_along_m;
    const survey *measured;
    bool is_picture; ///< Leaves out all but what describes the ground.
} overlay_frame;

bool overlay_create(overlay *self, scarp_error *error);
void overlay_destroy(overlay *self);

/// Tells the overlay how long the last frame took.
void overlay_count_frame(overlay *self, double frame_s);

/// Copies a message of the library for the screen: with flags for its fields, and with no keys.
void overlay_word_message(const char *message, char *shown, size_t size);

/// Sets the message that the panel shows for a few seconds, even while the rest is hidden.
PRINTF_LIKE(2, 3) void overlay_say(overlay *self, const char *format, ...);

/// Covers the screen while the first frame is being made.
void overlay_draw_loading_screen(overlay *self, const scarp_view *view, float scale);

/// Whether the window has room for the panels, and they are not hidden.
bool overlay_has_panels(const overlay *self, const scarp_view *view, float scale);

void overlay_draw(overlay *self, const overlay_frame *frame);
