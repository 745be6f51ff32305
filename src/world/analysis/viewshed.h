// Which texels are in sight of an eye.
#pragma once

#include "world/analysis/sweep.h"

void viewshed_fill(const scarp_observer *observer, const sweep_target *target);
