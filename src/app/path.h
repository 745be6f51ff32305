// A camera path: a table with the header t,x,y,z,yaw,pitch and a row for each frame.
#pragma once

#include "app/table.h"

#include <scarp/renderer.h>

/// How far from the origin a camera may be put: well inside what the renderer takes.
#define MAX_COORDINATE_M 1e11

enum { PATH_T, PATH_X, PATH_Y, PATH_Z, PATH_YAW, PATH_PITCH };

/// For `table_read`.
extern const table_column PATH_COLUMNS[];

/// Puts `camera` where a row says, and keeps its field of view. Returns the row's time in seconds.
double path_place_camera(const table *path, size_t row, scarp_camera *camera);
