// Lays imagery over heights.
#pragma once

#include "dataset/raster/raster.h"

/// Makes `imagery` the part of itself that covers `heights`, with its rows along theirs, and sets
/// its `frame`. If either has no place, the picture is stretched to fit.
scarp_status drape(raster *imagery, const raster *heights, scarp_error *error);
