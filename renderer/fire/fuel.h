// What fires burn on, in diameters of the fire from its foot. Calls no GL.
#pragma once

#include "mesh/shape.h"

/// A wrapped head on a handle, whose length shaders/fire/fuel.vert sets.
void fuel_add_torch(shape *into);

/// Logs that lean together in a ring of stones, which reach into the ground to suit a slope.
void fuel_add_pile(shape *into);
