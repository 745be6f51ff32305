// Where the sun, the moon and the stars stand, after Meeus, "Astronomical Algorithms". Calls no GL.
#pragma once

#include <scarp/look.h>

typedef struct ephemeris {
    scarp_sky sky;
    /// The frame that turns with the stars, in the world's axes. The last is the celestial pole.
    scarp_vec3 star_axes[3];
} ephemeris;

ephemeris ephemeris_of(const scarp_look *look);
