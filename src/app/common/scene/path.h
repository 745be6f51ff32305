// A camera path: a table with the header t,x,y,z,yaw,pitch and a row for each frame or keyframe.
// It may also have the columns lens and hour.
#pragma once

#include "app/common/io/table.h"

#include <scarp/renderer.h>
#include <scarp/terrain.h>

/// How far from the origin a camera may be put: well inside what the renderer takes.
#define MAX_COORDINATE_M 1e11

enum {
    PATH_T,
    PATH_X,
    PATH_Y,
    PATH_Z,
    PATH_YAW,
    PATH_PITCH,
    PATH_LENS,
    PATH_HOUR,
    PATH_COLUMN_COUNT
};

/// For `table_read`.
extern const table_column PATH_COLUMNS[];

/// Puts `camera` where a row says, and keeps its field of view. Returns the row's time in seconds.
double path_place_camera(const table *path, size_t row, scarp_camera *camera);

/// Sets the lens and the hour that a row has, if any. The hour is as in time_of_day.h, and counts
/// from the look's own day.
void path_set_lens_and_hour(const table *path, size_t row, double zone_h, scarp_view *view,
                            scarp_look *look);

/// Empties an optional column that has one value throughout, so that an option can take its place.
void path_drop_if_constant(table *path, int column);

/// Makes `fps` empty rows a second for `length_s`, with their times.
bool path_make_frames(table *frames, const char *name, double length_s, double fps,
                      scarp_error *error);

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
size_t path_append_keyframe(const char *name, const scarp_view *view, double hour,
                            scarp_error *error);
