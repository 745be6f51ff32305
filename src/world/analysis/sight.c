// Sight lines and skylines, from scarp/analysis.h.
#include "base/angles.h"
#include "base/curvature.h"
#include "base/source_calls.h"
#include "base/source_limits.h"
#include "base/status.h"
#include "world/analysis/sweep.h"
#include "world/height_boxes.h"

#include <scarp/look.h>

static const double POINT_DEG = 360.0 / SCARP_SKYLINE_POINTS;

/// The sun takes twice as long to pass from one point of a skyline to the next.
static const double TIME_STEP_S = 30;

/// Aims `lift_m` over the point.
static scarp_sighting sight(const scarp_observer *observer, scarp_vec3 at_m, double lift_m,
                            double spare_m) {
    scarp_vec3 drawn_m =
        scarp_globe_to_drawn(&observer->location.globe, vec3_step(at_m, observer->eye_m, -1));
    double distance_m = hypot(drawn_m.x, drawn_m.z);
    double yaw_deg = yaw_deg_of(drawn_m);
    scarp_sighting seen = {wrap_deg(yaw_deg - observer->location.north_yaw_deg),
                           pitch_deg_of(drawn_m), distance_m, at_m.y, 0};
    if (distance_m <= LONGEST_SIGHT_M && !isnan(at_m.y)) {
        ray_bundle ray = {1,
                          yaw_deg * RADIANS_PER_DEGREE,
                          .to_m = distance_m - spare_m,
                          .cells = sweep_cells(observer->heights),
                          .stops_when_blocked = true,
                          .rises = {(float)((drawn_m.y + lift_m) / distance_m)}};
        sweep(observer, &ray, NULL);
        seen.blocked_m = isfinite(ray.peaks_m[0]) ? ray.peaks_m[0] : NAN;
    }
    return seen;
}

scarp_sighting scarp_sight_point(const scarp_observer *observer, scarp_vec3 at_m, double spare_m) {
    return sight(observer, at_m, 0.01, spare_m);
}

/// On `*level`, or without waiting on the finest from there that is ready.
static double surface_m(const scarp_observer *observer, scarp_vec2 at_m, int *level) {
    const scarp_source *heights = observer->heights;
    for (; *level < COARSEST_LEVEL; ++*level) {
        scarp_vec2 spacing_m = scarp_source_spacing_m(heights, *level);
        scarp_texel cell = {texel_floor(at_m.x / spacing_m.x), texel_floor(at_m.z / spacing_m.z)};
        scarp_box box = {cell, {cell.x + 2, cell.z + 2}};
        if (!observer->no_wait ||
            source_request(heights, *level,
                           box_intersect(box, scarp_source_extent(heights, *level)),
                           NULL) == SCARP_READY) {
            double ground_m = read_surface_m(heights, *level, at_m);
            return observer->has_sea && ground_m < observer->plain_m ? observer->plain_m : ground_m;
        }
    }
    return NAN;
}

scarp_sighting scarp_sight_landmark(const scarp_observer *observer, scarp_vec2 at_m) {
    const scarp_source *heights = observer->heights;
    scarp_vec2 gap_m = {at_m.x - observer->eye_m.x, at_m.z - observer->eye_m.z};
    double away_m = hypot(gap_m.x, gap_m.z);
    int level = sweep_level(heights, heights->finest_level, sweep_cells(heights), gap_m);
    double height_m = away_m <= LONGEST_SIGHT_M ? surface_m(observer, at_m, &level) : NAN;
    scarp_vec2 spacing_m = scarp_source_spacing_m(heights, (int)max_i64(level, 0));
    return sight(observer, (scarp_vec3){at_m.x, height_m, at_m.z}, 2 + 0.001 * away_m,
                 fmin(2 * fmax(spacing_m.x, spacing_m.z), away_m / 4));
}

/// Starts the downloads of the levels that nearly any skyline needs, so that they overlap.
static void request_surroundings(const scarp_observer *observer) {
    const double reach_m = 30e3;
    const scarp_source *heights = observer->heights;
    int coarsest = sweep_level(heights, 0, SPARING_CELLS, (scarp_vec2){reach_m, reach_m});
    scarp_vec2 at_m = {observer->eye_m.x, observer->eye_m.z};
    for (int level = 0; level <= coarsest; level++) {
        scarp_box box = box_under((scarp_area){at_m, at_m}, scarp_source_spacing_m(heights, level));
        source_request(
            heights, level,
            box_intersect(box_grow(box, SPARING_CELLS), scarp_source_extent(heights, level)), NULL);
    }
}

scarp_status scarp_skyline_find(const scarp_observer *observer, scarp_skyline *skyline,
                                scarp_error *error) {
    request_surroundings(observer);
    double over_plain_m = observer->eye_m.y - observer->plain_m;
    double dip = 0 - 2 * sqrt(fmax(over_plain_m, 0) *
                              curvature_of(&observer->location.globe).terms.drop_per_m);
    scarp_error failure = {SCARP_IO_FAILED, "some of the ground has not arrived yet"};
    bool is_whole = true;
    int most = 1 + (int)(sweep_widest_fan_rad(observer->heights) / RADIANS_PER_DEGREE / POINT_DEG);
    for (int first = 0; first < SCARP_SKYLINE_POINTS; first += most) {
        int count = (int)min_i64(most, SCARP_SKYLINE_POINTS - first);
        double azimuth_deg = (first + (count - 1) / 2.0) * POINT_DEG;
        ray_bundle fan = {count,
                          (azimuth_deg + observer->location.north_yaw_deg) * RADIANS_PER_DEGREE,
                          POINT_DEG * RADIANS_PER_DEGREE, .to_m = LONGEST_SIGHT_M,
                          .cells = sweep_cells(observer->heights)};
        for (int ray = 0; ray < count; ray++) {
            fan.rises[ray] = (float)dip;
        }
        is_whole = sweep(observer, &fan, &failure) && is_whole;
        for (int ray = 0; ray < count; ray++) {
            skyline->points[first + ray] =
                (scarp_skyline_point){atanf(fan.rises[ray]) / (float)RADIANS_PER_DEGREE,
                                      isfinite(fan.peaks_m[ray]) ? fan.peaks_m[ray] : NAN,
                                      isfinite(fan.gaps_m[ray]) ? fan.gaps_m[ray] : NAN};
        }
    }
    return is_whole ? SCARP_OK : fail(error, failure.status, "%s", failure.message);
}

double scarp_skyline_elevation_deg(const scarp_skyline *skyline, double azimuth_deg) {
    double place = fmax(wrap_deg(azimuth_deg) / POINT_DEG, 0);
    double before_deg = skyline->points[(int)place % SCARP_SKYLINE_POINTS].elevation_deg;
    double after_deg = skyline->points[((int)place + 1) % SCARP_SKYLINE_POINTS].elevation_deg;
    return before_deg + (after_deg - before_deg) * (place - floor(place));
}

static double clearance_deg(const scarp_skyline *skyline, scarp_degrees place, scarp_luminary body,
                            double utc_s) {
    scarp_sky sky = scarp_look_sky(&(scarp_look){.has_place = true,
                                                 .latitude_deg = place.latitude_deg,
                                                 .longitude_deg = place.longitude_deg,
                                                 .utc_s = utc_s != 0 ? utc_s : 1e-3});
    scarp_vec3 toward = body == SCARP_SUN ? sky.sun : sky.moon;
    return pitch_deg_of(toward) - scarp_skyline_elevation_deg(skyline, yaw_deg_of(toward));
}

int scarp_skyline_periods(const scarp_skyline *skyline, scarp_degrees place, scarp_luminary body,
                          scarp_period day, scarp_period *periods, int capacity) {
    int steps = (int)clamp(ceil((day.to_s - day.from_s) / TIME_STEP_S), 0, INT32_MAX - 1);
    int count = 0;
    double before_deg = 0;
    double before_s = day.from_s;
    for (int step = 0; steps > 0 && step <= steps; step++) {
        double now_s = fmin(day.from_s + step * TIME_STEP_S, day.to_s);
        double now_deg = clearance_deg(skyline, place, body, now_s);
        double crossing_s = before_s + (now_s - before_s) * before_deg / (before_deg - now_deg);
        if (now_deg > 0 && before_deg <= 0) {
            if (count >= capacity) {
                break;
            }
            periods[count++] = (scarp_period){crossing_s, day.to_s};
        } else if (now_deg <= 0 && before_deg > 0) {
            periods[count - 1].to_s = crossing_s;
        }
        before_deg = now_deg;
        before_s = now_s;
    }
    return count;
}
