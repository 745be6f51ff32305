// The panel of controls, and all else of the viewer that is made of widgets.
#pragma once

#include "app/viewer/viewer.h"

/// Lays the widgets out, and does what they were asked to. `widgets_draw` then draws them.
void panel_update(viewer *app);
