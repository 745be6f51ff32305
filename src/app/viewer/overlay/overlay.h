// What the viewer shows over the scene: figures, a compass, a minimap, keys and messages.
#pragma once

#include "app/common/scene/labels.h"
#include "app/viewer/overlay/key_list.h"
#include "app/viewer/overlay/minimap.h"
#include "app/viewer/overlay/survey.h"
#include "base/status.h"

enum { OVERLAY_MESSAGE_BYTES = 600 };

/// In the order of `scarp_brush_kind`, and of the renderer's own paints.
#define BRUSH_NAMES \
    "raise", "lower", "smooth", "flatten", "paint", "road", "clear", "hole", "lake", "erase"
#define PAINT_NAMES "gravel", "asphalt", "earth", "sand", "cobbles", "paving", "lawn", "snow"

/// Starts as zeros.
typedef struct overlay {
    bool hidden, shows_keys, shows_levels;
    minimap map;
    labels names;
    panel_list last_panels;
    canvas canvas;
    char message[OVERLAY_MESSAGE_BYTES];
    double message_left_s;
    /// Figures are averaged for a moment, so that they can be read.
    struct {
        int frames;
        double seconds, bytes, gpu_ms;
    } totals;
    double frame_ms, gpu_ms, bytes_per_frame;
} overlay;

typedef struct overlay_frame {
    const scene *world;     ///< As it was drawn.
    const scarp_view *view; ///< At the window's size.
    scarp_vec3 feet_m;
    double speed_m_s;
    bool flying, mouse_free;
    const scarp_brush *brush; ///< NULL unless one is in hand.
    bool brush_aimed;
    const scarp_vec3 *road_m; ///< The path of a road that is not laid yet.
    int road_count;
    float pixels_per_point;
    const char *notice; ///< Stays on screen, unlike a message. May be NULL.
    key_describer *describe_key;
    bool may_wait; ///< For the minimap to be painted.
    const track *route;
    const profile *route_profile; ///< NULL unless it is to be shown.
    double route_along_m;
    const survey *measured;
    const char *typed; ///< NULL unless a place is being typed.
    bool is_picture;   ///< Leaves out all but what describes the ground.
} overlay_frame;

bool overlay_create(overlay *self, scarp_error *error);
void overlay_destroy(overlay *self);

/// Tells the overlay how long the last frame took.
void overlay_count_frame(overlay *self, double frame_s);

/// Shows a line for a few seconds, even while the rest is hidden.
PRINTF_LIKE(2, 3) void overlay_say(overlay *self, const char *format, ...);

/// Covers the screen while the first frame is being made.
void overlay_draw_loading_screen(overlay *self, const scarp_view *view, float pixels_per_point);

void overlay_draw(overlay *self, const overlay_frame *frame);
