#include "app/viewer/overlay/profile.h"

#include "base/angles.h"

/// Longer steps would pass over crests. The limit holds for lines of over 2 million samples.
enum { STEPS_A_SAMPLE = 4, MOST_STEPS_A_COLUMN = 40000 };

static const double LEAST_RISE_M = 5;

/// A hysteresis filter: a change of direction counts once the height has turned by enough.
typedef struct climb_counter {
    double counted_m;
    int direction;
} climb_counter;

static void count_climb(profile *into, climb_counter *counter, double height_m) {
    double rise_m = height_m - counter->counted_m;
    if (isnan(rise_m)) {
        *counter = (climb_counter){height_m, 0};
    } else if (rise_m * counter->direction > 0 || fabs(rise_m) >= LEAST_RISE_M) {
        *(rise_m > 0 ? &into->climb_m : &into->descent_m) += fabs(rise_m);
        *counter = (climb_counter){height_m, rise_m > 0 ? 1 : -1};
    }
}

profile profile_of(const track *route, const scene *world) {
    profile made = {.length_m = route->length_m, .low_m = NAN, .high_m = NAN};
    scarp_vec2 spacing_m = scarp_source_spacing_m(scarp_terrain_source(world->terrain), 0);
    double column_m = route->length_m / (PROFILE_COLUMNS - 1);
    double samples = column_m / fmin(spacing_m.x, spacing_m.z);
    int steps = (int)clamp(ceil(STEPS_A_SAMPLE * samples), 1, MOST_STEPS_A_COLUMN);
    double step_m = column_m / steps;
    climb_counter counter = {NAN, 0};
    scarp_vec2 last_m = track_at_m(route, 0);
    for (int i = 0; i <= steps * (PROFILE_COLUMNS - 1); i++) {
        scarp_vec2 at_m = track_at_m(route, i * step_m);
        double height_m = scene_data_surface_m(world, at_m);
        if (hypot(at_m.x - last_m.x, at_m.z - last_m.z) > 3 * step_m) {
            counter.counted_m = NAN; // The gap between two lines is not climbed.
        }
        count_climb(&made, &counter, height_m);
        made.low_m = fmin(made.low_m, height_m);
        made.high_m = fmax(made.high_m, height_m);
        if (i % steps == 0) {
            made.heights_m[i / steps] = (float)height_m;
        }
        last_m = at_m;
    }
    return made;
}
