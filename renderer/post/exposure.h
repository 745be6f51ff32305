// Automatic exposure from what is in view.
//
// Now and then the whole picture is drawn as a thumbnail, always at the exposure that the daylight
// alone would get. So a reading never depends on an earlier one, and cannot hunt, and every tile of
// a picture gets the same.
#pragma once

#include "gl/frame_targets.h"

enum { METER_WIDTH_PX = 96, METER_HEIGHT_PX = 54 };

/// Starts as zeros.
typedef struct exposure_meter {
    frame_targets targets; ///< For the thumbnail's frame.
    GLuint colour, depth, framebuffer, pixels;
    GLsync reading; ///< Signals when `pixels` can be read.
    int idle_updates;
    bool is_stale;
    double wanted_stops, stops, adapted_ms;
} exposure_meter;

/// Call it in each update. `has_changed` says that the picture may differ from the last one.
bool exposure_is_due(exposure_meter *self, bool has_changed);

/// Where to draw the thumbnail, in sRGB.
draw_target exposure_target(exposure_meter *self, gl_state *gl);

/// Starts to read it. With `wait` the exposure is at once what the reading asks for.
void exposure_read(exposure_meter *self, bool wait);

/// Takes in a reading that has arrived, and returns the stops to add, which ease toward it.
double exposure_adapt(exposure_meter *self);

void exposure_free(exposure_meter *self, gl_state *gl);
