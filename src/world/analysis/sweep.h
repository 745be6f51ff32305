// The one routine for sight lines. It moves a narrow bundle of rays across the grid, a row or a
// column at a time, and keeps the highest ground that each has met (R2, Franklin and Ray 1994).
//
// The rays are straight on the plane that touches the globe under the observer. They either fan
// out from the eye, or come in parallel from the sun. Ground is ranked by its "rise": in a fan the
// tangent of its elevation, and in sunlight the height at which its shadow passes the observer.
#pragma once

#include <scarp/analysis.h>

enum { MOST_RAYS = 128 };

/// Samples between changes of level, where heights are at hand and where they are dear.
enum { AMPLE_CELLS = 4096, SPARING_CELLS = 256 };

/// Texels to test against the rays on either side of them.
typedef struct sweep_target {
    int level;
    scarp_box box;
    /// Starts as zeros. Between the first ray and the last, it becomes 1 for a texel that nothing
    /// hides, and NaN for one with no data.
    float *is_clear;
} sweep_target;

typedef struct ray_bundle {
    int count;
    double yaw_rad; ///< Of the middle of the bundle.
    double spread;  ///< From one ray to the next on its right: radians, or in sunlight metres.
    double from_m, to_m;

    bool is_sunlight;
    double sun_tangent; ///< Of its elevation.
    double offset_m;    ///< Of the middle of the bundle, to the right of the observer.

    /// The level is the finest on which the eye, or the target, is within this many samples.
    int cells;
    const sweep_target *target; ///< Optional.
    bool stops_when_blocked;    ///< For a single ray: ends where it first meets the ground.

    float rises[MOST_RAYS]; ///< Start them at the least that matters.
    /// Without a target: where the rise last grew, and where there first was no data; or infinite.
    float peaks_m[MOST_RAYS], gaps_m[MOST_RAYS];
} ray_bundle;

/// Returns false, with the source's reason if it gave one, if some ground was not to be had.
bool sweep(const scarp_observer *observer, ray_bundle *rays, scarp_error *error);

/// How wide a fan may be. Oblong cells spread it out, and its rays must all cross the same lines.
double sweep_widest_fan_rad(const scarp_source *heights);

int sweep_cells(const scarp_source *heights);

/// The finest level, from `level` up, on which a gap is at most `cells` samples wide.
int sweep_level(const scarp_source *heights, int level, int cells, scarp_vec2 gap_m);

/// No ground is taken to stand further than this above an observer who is over the sea.
#define MOST_RELIEF_M 9000.0

/// No line is followed further than this.
#define LONGEST_SIGHT_M 1e6
