// Fits the cubic of scarp/globe.h to a dataset's map from metres to degrees.
#include "base/angles.h"
#include "base/curvature.h"
#include "base/wgs84.h"

#include <scarp/dataset.h>

/// Of the finite differences: long enough to be clear of rounding, and short beside the radius.
#define LONGEST_STEP_M 10e3

/// This far behind the horizon, the Earth hides half of its highest peaks.
#define PAST_HORIZON_M 250e3

enum { REACH = 2, SIDE = 2 * REACH + 1 };

/// Central differences for the derivatives of order 0 to 3, each over its order's factorial.
static const double TAYLOR_WEIGHTS[4][SIDE] = {{0, 0, 1, 0, 0},
                                               {1 / 12.0, -8 / 12.0, 0, 8 / 12.0, -1 / 12.0},
                                               {0, 0.5, -1, 0.5, 0},
                                               {-1 / 12.0, 1 / 6.0, 0, -1 / 6.0, 1 / 12.0}};

/// The powers of x and z in each term.
static const int POWERS[SCARP_GLOBE_TERMS][2] = {{1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2},
                                                 {3, 0}, {2, 1}, {1, 2}, {0, 3}};

/// East and south in the plane that touches the body at `origin`, plus a constant.
static scarp_vec2 on_tangent_plane(const scarp_dataset_info *info, scarp_degrees origin,
                                   scarp_degrees place) {
    bool is_earth = info->body == SCARP_BODY_EARTH;
    double eccentricity_2 = is_earth ? WGS84_ECCENTRICITY_SQUARED : 0;
    double sine = sin(place.latitude_deg * RADIANS_PER_DEGREE);
    double normal_m =
        (is_earth ? WGS84_RADIUS_M : info->body_radius_m) / sqrt(1 - eccentricity_2 * sine * sine);
    double from_axis_m = normal_m * cos(place.latitude_deg * RADIANS_PER_DEGREE);
    double turn = (place.longitude_deg - origin.longitude_deg) * RADIANS_PER_DEGREE;
    double tilt = origin.latitude_deg * RADIANS_PER_DEGREE;
    return (scarp_vec2){from_axis_m * sin(turn),
                        from_axis_m * cos(turn) * sin(tilt) -
                            normal_m * (1 - eccentricity_2) * sine * cos(tilt)};
}

/// The Taylor series of the map onto the tangent plane.
static bool find_series(const scarp_dataset *dataset, const scarp_dataset_info *info,
                        scarp_vec2 at_m, scarp_degrees origin, scarp_vec2 step_m,
                        scarp_vec2 terms[SCARP_GLOBE_TERMS]) {
    for (int node = 0; node < SIDE * SIDE; node++) {
        int col = node % SIDE;
        int row = node / SIDE;
        scarp_vec2 node_m = {at_m.x + (col - REACH) * step_m.x, at_m.z + (row - REACH) * step_m.z};
        scarp_degrees place;
        if (!scarp_dataset_to_degrees(dataset, node_m, &place)) {
            return false;
        }
        scarp_vec2 ground_m = on_tangent_plane(info, origin, place);
        for (int i = 0; i < SCARP_GLOBE_TERMS; i++) {
            double weight = TAYLOR_WEIGHTS[POWERS[i][0]][col] * TAYLOR_WEIGHTS[POWERS[i][1]][row];
            terms[i] =
                (scarp_vec2){terms[i].x + weight * ground_m.x, terms[i].z + weight * ground_m.z};
        }
    }
    for (int i = 0; i < SCARP_GLOBE_TERMS; i++) {
        double steps = pow(step_m.x, POWERS[i][0]) * pow(step_m.z, POWERS[i][1]);
        terms[i] = (scarp_vec2){terms[i].x / steps, terms[i].z / steps};
    }
    return true;
}

/// Turns the series so that the map's z axis keeps its direction, and leaves only what it moves.
/// Returns the yaw of true north.
static double align_with_grid(scarp_vec2 terms[SCARP_GLOBE_TERMS]) {
    double turn = atan2(terms[1].x, terms[1].z);
    for (int i = 0; i < SCARP_GLOBE_TERMS; i++) {
        terms[i] = (scarp_vec2){terms[i].x * cos(turn) - terms[i].z * sin(turn) - (i == 0),
                                terms[i].x * sin(turn) + terms[i].z * cos(turn) - (i == 1)};
    }
    return turn / RADIANS_PER_DEGREE;
}

bool scarp_dataset_locate(const scarp_dataset *dataset, scarp_vec2 at_m, scarp_location *location) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    scarp_vec2 size_m = {(double)(info.cols - 1) * info.spacing_m.x,
                         (double)(info.rows - 1) * info.spacing_m.z};
    if (info.cols == 0) {
        size_m = (scarp_vec2){INFINITY, INFINITY};
    }
    at_m = (scarp_vec2){clamp(at_m.x, -0.75 * size_m.x, 1.75 * size_m.x),
                        clamp(at_m.z, -0.75 * size_m.z, 1.75 * size_m.z)};
    scarp_location found = {0};
    if (info.body == SCARP_BODY_UNKNOWN) {
        return false;
    }
    if (!scarp_dataset_to_degrees(dataset, at_m, &found.place)) { // Past a pole.
        at_m = (scarp_vec2){clamp(at_m.x, 0, size_m.x), clamp(at_m.z, 0, size_m.z)};
        if (!scarp_dataset_to_degrees(dataset, at_m, &found.place)) {
            return false;
        }
    }
    bool is_earth = info.body == SCARP_BODY_EARTH;
    found.globe.radius_m = is_earth ? SCARP_EARTH_RADIUS_M : info.body_radius_m;
    found.globe.no_air = !is_earth;
    found.globe.past_horizon_m = PAST_HORIZON_M;
    *location = found;
    scarp_vec2 step_m = {fmin(0.1 * size_m.x, LONGEST_STEP_M),
                         fmin(0.1 * size_m.z, LONGEST_STEP_M)};
    if (find_series(dataset, &info, at_m, found.place, step_m, found.globe.terms)) {
        found.north_yaw_deg = align_with_grid(found.globe.terms);
        *location = curvature_is_valid(&found.globe) ? found : *location;
    }
    return true;
}
