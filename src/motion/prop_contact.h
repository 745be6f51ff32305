// Finds the floors, ceilings and walls that props put around an upright body.
#pragma once

#include <scarp/motion.h>

/// Heights are NaN where there is none.
typedef struct prop_footing {
    double floor_m, ceiling_m;
    scarp_vec2 gradient; ///< Of the floor. It points uphill, and is as long as the slope's tangent.
} prop_footing;

/// The highest floor within `step_m` above the feet or anywhere below, and the lowest ceiling.
prop_footing prop_footing_at(const scarp_player *player, scarp_vec3 feet_m, double step_m);

typedef struct upright_body {
    double radius_m, step_m, height_m;
    scarp_vec2 move_m; ///< What it is about to do.
} upright_body;

/// Calls `touch` with the nearest point, from the feet, of each triangle that the body may run
/// into.
void prop_find_walls(const scarp_player *player, upright_body body,
                     void (*touch)(void *user, scarp_vec2 from_feet_m), void *user);
