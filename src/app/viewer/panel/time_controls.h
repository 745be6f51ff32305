// The date and the time of day.
#pragma once

#include "app/viewer/viewer.h"

void time_controls_show(viewer *app);
