// How air scatters light, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere
// Rendering Technique" (2020). Light is given as a share of the sun's above the air. Calls no GL.
#pragma once

#include <scarp/base.h>

/// Red, green, blue and a spare lane.
typedef float rgb __attribute__((vector_size(16)));

#define PI 3.14159265358979323846

/// Extinction at the bottom of the air, and the rise over which it falls by a factor of e.
#define GAS_PER_M ((rgb){6.0e-6F, 12.8e-6F, 30.5e-6F, 1e-6F})
#define GAS_SCALE_M 8000.0F
#define DUST_PER_M 1.4e-5F
#define DUST_SCALE_M 1300.0F

enum { AIR_HEIGHTS = 16, AIR_ANGLES = 96 };

/// Tables by height and by the sine of the sun's elevation.
typedef struct atmosphere {
    rgb sunlight[AIR_HEIGHTS][AIR_ANGLES];    ///< Transmittance toward the sun.
    rgb rescattered[AIR_HEIGHTS][AIR_ANGLES]; ///< Multiple scattering.
} atmosphere;

void atmosphere_fill(atmosphere *air);

/// The direct light that is left at a height.
rgb atmosphere_sunlight(const atmosphere *air, double height_m, double sun_sine);

enum { RAY_STEPS = 16 };

/// The part of a ray march that depends only on the start's height and the ray's elevation, and so
/// serves every bearing, and both the sun and the moon.
typedef struct air_path {
    struct air_step {
        rgb gas, dust;         ///< The share of the light scattered here that reaches the start.
        float row;             ///< In the atmosphere's tables.
        float start, distance; ///< The start's radius and the distance from it, over this radius.
    } steps[RAY_STEPS];
    rgb transmittance;
} air_path;

air_path atmosphere_march(double height_m, double sine);

/// `cosine` is that of the angle between the ray and the sun.
rgb atmosphere_inscatter(const atmosphere *air, const air_path *path, double sun_sine,
                         double cosine);

/// How far below the level the planet's horizon lies.
double atmosphere_dip_rad(double height_m);

static inline float rgb_luminance(rgb light) {
    return 0.2126F * light[0] + 0.7152F * light[1] + 0.0722F * light[2];
}
