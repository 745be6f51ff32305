// A small truck on ODE, which gets its ground and its obstacles from Scarp.
#pragma once

#include "level.h"

enum { WHEELS = 4 };

#define WHEEL_RADIUS_M 0.42

/// Half the size of the chassis' box. Its front is toward -z.
static const scarp_vec3 CHASSIS_M = {0.85, 0.25, 1.85};

typedef struct vehicle vehicle;

typedef struct pose {
    scarp_vec3 at_m;
    scarp_vec3 x, y, z; ///< Where its own axes point.
} pose;

/// Returns NULL if memory runs out.
vehicle *vehicle_create(const level *world, scarp_vec3 ground_m, double yaw_deg);
void vehicle_destroy(vehicle *truck);

/// `throttle` and `steering` run from -1 to 1, and no throttle brakes. Returns whether the truck
/// touched a tree.
bool vehicle_step(vehicle *truck, double throttle, double steering, double dt_s);

pose vehicle_chassis(const vehicle *truck);
pose vehicle_wheel(const vehicle *truck, int index);
