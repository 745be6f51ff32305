#include "app/bench/flight.h"

#include "app/common/scene/height_grid.h"
#include "app/common/scene/path.h"
#include "base/angles.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

#define FRAMES_PER_S 60.0
#define TURN_RAD (360 * RADIANS_PER_DEGREE)

/// How far from the middle a flight goes on endless ground.
#define ENDLESS_REACH_M 1e5

typedef struct pose {
    scarp_vec2 offset_m; ///< From the middle.
    double above_m, yaw_deg, pitch_deg;
} pose;

/// When and where a flight is.
typedef struct flight_state {
    int frame;
    double from_midway_s;
    scarp_vec2 reach_m;
} flight_state;

/// Looks from side to side, as a walker does.
static pose walk(flight_state now) {
    return (pose){{0, -1.4 * now.from_midway_s}, 1.7, 40 * sin(now.from_midway_s), -5};
}

/// Weaves eastward at 150 m/s.
static pose low(flight_state now) {
    double phase_rad = 0.5 * now.from_midway_s;
    double yaw_deg = 90 + atan2(0.5 * 100 * cos(phase_rad), 150) / RADIANS_PER_DEGREE;
    return (pose){{150 * now.from_midway_s, 100 * sin(phase_rad)}, 40, yaw_deg, -8};
}

/// Circles the middle once in ten seconds, facing it.
static pose orbit(flight_state now) {
    double radius_m = fmin(2000, fmin(now.reach_m.x, now.reach_m.z));
    double turns = now.from_midway_s / 10;
    return (pose){{-radius_m * sin(turns * TURN_RAD), radius_m * cos(turns * TURN_RAD)},
                  0.4 * radius_m,
                  turns * 360,
                  -20};
}

/// Stays a second at each stop. The stops follow Roberts' R2 sequence, so they cover the ground
/// evenly and no two in a row are close.
static pose teleports(flight_state now) {
    double stop = floor(now.frame / FRAMES_PER_S);
    double x = fmod(0.5 + stop * 0.7548776662466927, 1) * 2 - 1;
    double z = fmod(0.5 + stop * 0.5698402909980532, 1) * 2 - 1;
    return (pose){{x * now.reach_m.x, z * now.reach_m.z}, 100, fmod(stop * 137.5, 360), -10};
}

/// South-east at 1,000 m/s, so that every level streams along both axes.
static pose cruise(flight_state now) {
    double along_axis_m = 1000 * now.from_midway_s * sqrt(0.5);
    return (pose){{along_axis_m, along_axis_m}, 500, 135, -10};
}

/// Strolls north over the treetops. What it does on the way is in visit.c.
static pose visit(flight_state now) {
    return (pose){{0, -5 * now.from_midway_s}, 40, 3 * now.from_midway_s, -8};
}

static const struct {
    const char *name;
    pose (*pose_at)(flight_state now);
} FLIGHTS[] = {
    [FLIGHT_LOW] = {"low", low},          [FLIGHT_WALK] = {"walk", walk},
    [FLIGHT_ORBIT] = {"orbit", orbit},    [FLIGHT_TELEPORTS] = {"teleports", teleports},
    [FLIGHT_CRUISE] = {"cruise", cruise}, [FLIGHT_VISIT] = {"visit", visit},
};

const char *flight_name(flight_kind kind) {
    return FLIGHTS[kind].name;
}

bool flight_make(table *path, flight_kind kind, int frames, scarp_terrain *terrain,
                 scarp_error *error) {
    *path = (table){.row_count = (size_t)frames, .column_count = PATH_PITCH + 1};
    path->values = calloc(path->row_count * (size_t)path->column_count, sizeof *path->values);
    if (!path->values) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for a path of %d frames", frames);
    }
    scarp_vec2 middle_m = {0, 0};
    scarp_vec2 reach_m = {ENDLESS_REACH_M, ENDLESS_REACH_M};
    const scarp_source *source = scarp_terrain_source(terrain);
    if (source->cols > 0) {
        scarp_area area_m = source_area_m(source);
        middle_m =
            (scarp_vec2){(area_m.min.x + area_m.max.x) / 2, (area_m.min.z + area_m.max.z) / 2};
        reach_m =
            (scarp_vec2){0.4 * (area_m.max.x - area_m.min.x), 0.4 * (area_m.max.z - area_m.min.z)};
    }

    // Where there is no ground the last height holds.
    double ground_m = scarp_terrain_height_m(terrain, middle_m);
    ground_m = isnan(ground_m) ? 0 : ground_m;
    for (int frame = 0; frame < frames; frame++) {
        pose now = FLIGHTS[kind].pose_at(
            (flight_state){frame, (frame - frames / 2.0) / FRAMES_PER_S, reach_m});
        scarp_vec2 at_m = {middle_m.x + now.offset_m.x, middle_m.z + now.offset_m.z};
        double height_m = scarp_terrain_height_m(terrain, at_m);
        ground_m = isnan(height_m) ? ground_m : height_m;

        double *row = path->values + (size_t)frame * (size_t)path->column_count;
        row[PATH_T] = frame / FRAMES_PER_S;
        row[PATH_X] = at_m.x;
        row[PATH_Y] = ground_m + now.above_m;
        row[PATH_Z] = at_m.z;
        row[PATH_YAW] = now.yaw_deg;
        row[PATH_PITCH] = now.pitch_deg;
    }
    return true;
}
