// How long the sun shines on each texel in a day.
#pragma once

#include <scarp/analysis.h>

void sun_hours_fill(const scarp_analysis_desc *desc, int level, scarp_box box, float *hours);
