/// A round body under a flat map. Sources, cameras and queries stay in map metres, and only what is
/// drawn is bent, about the eye.
#ifndef SCARP_GLOBE_H
#define SCARP_GLOBE_H

#include <scarp/base.h>

#define SCARP_EARTH_RADIUS_M 6371000.0

enum { SCARP_GLOBE_TERMS = 9 };

/// All zeros is flat.
typedef struct scarp_globe {
    /// Ground at a distance d drops by (6/7) d^2 / 2R, as air bends a sight line by a seventh of
    /// the Earth's curve.
    double radius_m;
    bool no_air; ///< Sight lines are straight, so the drop is d^2 / 2R.
    /// Undoes the map's projection around the eye, as `scarp_dataset_locate` finds it. A point at
    /// (x, z) from the eye moves by these times x, z, xx, xz, zz, xxx, xxz, xzz and zzz.
    scarp_vec2 terms[SCARP_GLOBE_TERMS];
    /// An endless source is drawn to the horizon, and this much further for the peaks behind it.
    double past_horizon_m;
} scarp_globe;

/// From map metres to drawn metres, and back. Both are relative to the eye, and not exaggerated.
SCARP_API scarp_vec3 scarp_globe_to_drawn(const scarp_globe *globe, scarp_vec3 map_m);
SCARP_API scarp_vec3 scarp_globe_to_map(const scarp_globe *globe, scarp_vec3 drawn_m);

#endif
