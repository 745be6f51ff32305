// Finds the trunk or the boulder that the walker may run into.
#pragma once

#include <scarp/scatter.h>

/// The one that is nearest to the feet among those that `look` draws, or zeros if none is near.
scarp_scatter_item obstacle_near(scarp_scatter *scatter, const scarp_look *look, scarp_vec3 feet_m);
