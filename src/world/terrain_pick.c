// A ray that is straight as drawn is bent on the map, and is cast there as a row of chords.
#include "base/angles.h"
#include "base/curvature.h"
#include "world/queries/ray.h"

/// A chord strays from the ray by at most this share of its distance from the eye.
#define CHORD_ERROR_RAD 1e-5

bool scarp_terrain_pick(scarp_terrain *terrain, const scarp_globe *globe, scarp_vec3 eye_m,
                        scarp_vec3 direction, double reach_m, scarp_hit *hit) {
    curvature curve = curvature_of(globe);
    double length = hypot(hypot(direction.x, direction.z), direction.y);
    if (!curve.is_round || !isnormal(length) || !(reach_m > 0)) {
        return scarp_terrain_cast_ray(terrain, eye_m, direction, reach_m, hit);
    }
    double bend_per_m =
        (curve.sag_per_m + curve.skew_per_m) / (curve.least_scale * curve.least_scale);
    double shortest_m = 4 * CHORD_ERROR_RAD / bend_per_m;
    reach_m = fmin(reach_m, REACH_LIMIT_M);
    scarp_vec3 from_m = eye_m;
    double near_m = 0;
    while (near_m < reach_m) {
        double far_m = fmin(near_m + fmax(sqrt(shortest_m * near_m), shortest_m), reach_m);
        scarp_vec3 drawn_m = vec3_step((scarp_vec3){0}, direction, far_m / length);
        scarp_vec3 to_m = vec3_step(eye_m, curvature_to_map(&curve, drawn_m), 1);
        scarp_vec3 chord_m = vec3_step(to_m, from_m, -1);
        double chord_length_m = sqrt(vec3_dot(chord_m, chord_m));
        if (scarp_terrain_cast_ray(terrain, from_m, chord_m, chord_length_m, hit)) {
            if (hit) {
                hit->distance_m = near_m + (far_m - near_m) * hit->distance_m / chord_length_m;
            }
            return true;
        }
        from_m = to_m;
        near_m = far_m;
    }
    return false;
}
