/// How the terrain is lit and coloured. All zeros is a landscape in good light.
#ifndef SCARP_LOOK_H
#define SCARP_LOOK_H

#include <scarp/base.h>

typedef enum scarp_shading {
    SCARP_SHADING_FULL,   ///< Sky, haze, shadows, ground, water and fire.
    SCARP_SHADING_PLAIN,  ///< One colour lit by one sun.
    SCARP_SHADING_LEVELS, ///< Plain, with a colour for each clipmap level.
    SCARP_SHADING_WIREFRAME,
} scarp_shading;

/// A flame and its light.
typedef struct scarp_fire {
    scarp_vec3 foot_m;
    float diameter_m, height_m;
    float tilt_deg;    ///< From vertical, about the foot.
    float heading_deg; ///< Where the tip points, measured like yaw.
    float brightness;  ///< 1 for a steady flame, 0 for one that is out.
    float handle_m;    ///< The length of a torch's handle under the flame; 0 for none.
} scarp_fire;

typedef struct scarp_look {
    scarp_shading shading;
    double time_h;       ///< Local solar time, above 0 and up to 24, which is midnight.
    double clock_s;      ///< Drives what moves by itself: waves, flames and plants.
    scarp_vec2 wind_m_s; ///< Where the air is going.
    const scarp_fire *fires;
    int fire_count;
} scarp_look;

#endif
