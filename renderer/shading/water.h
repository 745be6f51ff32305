// What the terrain needs to know of the sea.
#pragma once

#include "shading/pass.h"

/// How far the sea is drawn above its level, for each metre of distance.
double water_lift(const projection *view);

bool water_hides_ground(const shading_context *ctx, const frame *frm);
