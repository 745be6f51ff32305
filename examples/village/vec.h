// A little vector arithmetic.
#pragma once

#include <math.h>
#include <scarp/base.h>

#define PI 3.14159265358979323846
#define RADIANS_PER_DEG (PI / 180)

static inline scarp_vec3 vec(double x, double y, double z) {
    return (scarp_vec3){x, y, z};
}

/// `from + by * times`
static inline scarp_vec3 moved(scarp_vec3 from, scarp_vec3 by, double times) {
    return vec(from.x + by.x * times, from.y + by.y * times, from.z + by.z * times);
}

/// Turns clockwise, as seen from above.
static inline scarp_vec3 turned(scarp_vec3 way, double yaw_deg) {
    double c = cos(yaw_deg * RADIANS_PER_DEG);
    double s = sin(yaw_deg * RADIANS_PER_DEG);
    return vec(way.x * c - way.z * s, way.y, way.x * s + way.z * c);
}

static inline scarp_vec2 on_map(scarp_vec3 at) {
    return (scarp_vec2){at.x, at.z};
}

static inline double map_distance(scarp_vec3 from, scarp_vec3 to) {
    return hypot(to.x - from.x, to.z - from.z);
}

static inline double yaw_toward_deg(scarp_vec3 from, scarp_vec3 to) {
    return atan2(to.x - from.x, from.z - to.z) / RADIANS_PER_DEG;
}
