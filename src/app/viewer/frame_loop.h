// One frame of the viewer, the same in a window and in a headless replay.
#pragma once

#include "app/viewer/viewer.h"

/// `quitting` is set after the last frame.
bool viewer_frame(viewer *app, scarp_error *error);
