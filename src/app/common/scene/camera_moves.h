// An orbit around a point and a chase along a track, step by step or as the frames of a film.
#pragma once

#include "app/common/scene/path.h"
#include "app/common/scene/track.h"

/// Turns the camera around a point, which keeps its place in the picture.
void camera_orbit(scarp_view *view, scarp_vec3 pivot_m, double right_deg, double up_deg);

/// The pace at which a track takes about a minute.
double chase_speed_m_s(const track *route);

/// Follows a point that goes along a track, for `dt_s`. An eye whose height is NaN starts in place.
void camera_chase(scarp_camera *camera, const track *route, const scene *world, double along_m,
                  double speed_m_s, double dt_s);

typedef enum camera_move { MOVE_NONE, MOVE_ORBIT, MOVE_TRACK } camera_move;

/// Makes a path that stays above the ground. An orbit starts at the scene's camera, and goes once
/// around the block, or else around what that looks at. A `length_s` of 0 is one that suits the
/// move.
bool camera_move_path(table *path, camera_move move, const scene *world, const track *route,
                      double length_s, double fps, scarp_error *error);
