#include "app/path.h"

const table_column PATH_COLUMNS[] = {
    [PATH_T] = {"t", .min = -1e12, .max = 1e12, .rising = true},
    [PATH_X] = {"x", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_Y] = {"y", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_Z] = {"z", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_YAW] = {"yaw", .min = -1e9, .max = 1e9},
    [PATH_PITCH] = {"pitch", .min = -90, .max = 90},
    {0},
};

double path_place_camera(const table *path, size_t row, scarp_camera *camera) {
    const double *cells = table_row(path, row);
    camera->eye_m = (scarp_vec3){cells[PATH_X], cells[PATH_Y], cells[PATH_Z]};
    camera->yaw_deg = cells[PATH_YAW];
    camera->pitch_deg = cells[PATH_PITCH];
    return cells[PATH_T];
}
