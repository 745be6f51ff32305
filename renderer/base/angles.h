// Degrees, and directions from yaw and pitch.
#pragma once

#include <math.h>
#include <scarp/base.h>

#define RADIANS_PER_DEGREE 0.017453292519943295
#define GRAVITY_M_S2 9.81

/// The axes of something that has a yaw and a pitch.
typedef struct frame_axes {
    scarp_vec3 right, up, ahead;
} frame_axes;

static inline frame_axes axes_of(double yaw_deg, double pitch_deg) {
    double east = sin(yaw_deg * RADIANS_PER_DEGREE);
    double north = cos(yaw_deg * RADIANS_PER_DEGREE);
    double rise = sin(pitch_deg * RADIANS_PER_DEGREE);
    double run = cos(pitch_deg * RADIANS_PER_DEGREE);
    return (frame_axes){.right = {north, 0, east},
                        .up = {-east * rise, run, north * rise},
                        .ahead = {east * run, rise, -north * run}};
}

/// From 0 up to 360.
static inline double wrap_deg(double angle_deg) {
    return fmod(fmod(angle_deg, 360) + 360, 360);
}

/// The yaw and the pitch of a direction of any length.
static inline double yaw_deg_of(scarp_vec3 toward) {
    return wrap_deg(atan2(toward.x, 0 - toward.z) / RADIANS_PER_DEGREE);
}

static inline double pitch_deg_of(scarp_vec3 toward) {
    return atan2(toward.y, hypot(toward.x, toward.z)) / RADIANS_PER_DEGREE;
}

/// `from + by * times`.
static inline scarp_vec3 vec3_step(scarp_vec3 from, scarp_vec3 by, double times) {
    return (scarp_vec3){from.x + by.x * times, from.y + by.y * times, from.z + by.z * times};
}

static inline double vec3_dot(scarp_vec3 a, scarp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline scarp_vec3 vec3_cross(scarp_vec3 a, scarp_vec3 b) {
    return (scarp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

/// For `qsort`.
static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
