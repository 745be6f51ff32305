// Stops the exposure down when the glare of the sky fills the view. Calls no GL.
#pragma once

#include "base/projection.h"
#include "shading/daylight.h"

/// About 0, unless the sky table is bright over the view.
double glare_stops(const sky_tables *tables, scarp_vec3 sun, double dip_sine,
                   const projection *view);
