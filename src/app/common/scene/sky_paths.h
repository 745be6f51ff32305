// Draws the day's paths of the sun and the moon over a view, with the hours, and the times at which
// they cross the skyline.
#pragma once

#include "app/common/gl/canvas.h"

#include <scarp/analysis.h>

/// The look is located, and the skyline is that of the view's eye. `zone_h` is as in time_of_day.h.
/// The moon's path needs a date.
void sky_paths_draw(canvas *ui, const scarp_view *view, const scarp_look *look, double zone_h,
                    const scarp_skyline *skyline);
