// The windows in the middle of the screen: what to open, its progress, and what went wrong.
#pragma once

#include "app/viewer/viewer.h"

/// `middle` is the middle of the screen, in units of layout.
void dialogs_show(viewer *app, float middle_x, float middle_y);

/// Stands, lights the torch and captures the mouse.
void dialogs_start_walking(viewer *app);
