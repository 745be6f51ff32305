// Stops the exposure down when glare fills the view, as a camera's meter does. Calls no GL.
#pragma once

#include "base/projection.h"
#include "shading/daylight.h"

/// The mean luminance of the sky table over the view.
float metering_mean_luminance(const sky_tables *tables, scarp_vec3 sun, double dip_sine,
                              const projection *view);

/// The factor for all light: about 1 unless the view is bright, times 2 to the power of `stops`.
/// It goes in small steps, so that it seldom changes.
float metering_gain(float mean_luminance, double stops);

void metering_scale(time_of_day *day, sky_tables *tables, float factor);
