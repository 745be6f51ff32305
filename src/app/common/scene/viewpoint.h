// Chooses where to look from when the user does not say.
#pragma once

#include "app/common/scene/scene.h"

#define EYE_HEIGHT_M 1.7

/// Puts the camera at eye height on walkable ground, facing a wide and deep view. If `at_m` is
/// given, only the direction is chosen. Returns false if there is no memory.
bool viewpoint_on_foot(scene *world, const scarp_vec2 *at_m, scarp_camera *camera,
                       scarp_error *error);

/// Keeps invented trees out of the view of a camera that stands on the ground.
void viewpoint_clear_view(scene *world, const scarp_camera *camera);

/// Frames the whole terrain, from above for a map, unless `look_deg` has a yaw or also a pitch. The
/// endless world gets a view from the air.
bool viewpoint_overview(scene *world, const option_numbers *look_deg, scarp_camera *camera,
                        scarp_error *error);
