// Finds a place by its name: in the tracks and the map, and for `earth` then on the network.
#pragma once

#include "app/common/scene/track.h"

/// Tells the reporter what it chose, and what else fits. Of equal matches it takes the one that
/// stands out most from `near_m`. It may wait for the network.
bool place_search(const scene *world, const track *route, const char *name, scarp_vec2 near_m,
                  const scarp_reporter *reporter, scarp_degrees *place, scarp_error *error);
