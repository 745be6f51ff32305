// Predicts the next frame's view, so that workers can cull for it while this one is drawn.
#pragma once

#include "base/projection.h"

/// Starts as zeros.
typedef struct forecast {
    scarp_camera cameras[2]; ///< The last two, the newest first.
    projection next;         ///< Its margins are twice what recent forecasts were off by.
} forecast;

/// `now` was made from `view`.
void forecast_update(forecast *self, const scarp_view *view, const projection *now);
