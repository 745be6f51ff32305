// A camera path: a table with the header t,x,y,z,yaw,pitch and a row for each frame or keyframe.
#pragma once

#include "app/common/io/table.h"

#include <scarp/renderer.h>
#include <scarp/terrain.h>

/// How far from the origin a camera may be put: well inside what the renderer takes.
#define MAX_COORDINATE_M 1e11

enum { PATH_T, PATH_X, PATH_Y, PATH_Z, PATH_YAW, PATH_PITCH };

/// For `table_read`.
extern const table_column PATH_COLUMNS[];

/// Puts `camera` where a row says, and keeps its field of view. Returns the row's time in seconds.
double path_place_camera(const table *path, size_t row, scarp_camera *camera);

/// Replaces keyframes with `fps` rows a second, on a smooth curve through them that never
/// overshoots one. Yaw turns the short way round, and two keyframes at one time make a cut.
bool path_interpolate(table *path, const char *name, double fps, scarp_error *error);

/// Raises the rows that are under the ground, and eases those around them up to match, but moves no
/// keyframe that is above it. `fps` is what `path_interpolate` was given, or 0 if it was not
/// called.
bool path_clear_ground(table *path, const char *name, double fps, scarp_terrain *terrain,
                       const scarp_reporter *reporter, scarp_error *error);

/// Adds a keyframe a few seconds after a file's last one, or starts the file. Returns how many it
/// then holds, or 0 with the file left as it was.
size_t path_append_keyframe(const char *name, const scarp_camera *camera, scarp_error *error);
