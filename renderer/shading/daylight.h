// The sun, the moon and the sky at a time of day, and the exposure that suits them. Calls no GL.
#pragma once

#include "shading/atmosphere.h"
#include "shading/weather.h"

#include <math.h>
#include <scarp/look.h>

/// Heights count from the terrain's lowest ground. Light is exposed, and divided by pi where it
/// falls on a surface, so that multiplying by an albedo gives what is seen.
typedef struct time_of_day {
    scarp_vec3 sun, moon; ///< Unit vectors.
    scarp_vec3 key;       ///< The one of them that casts shadows.
    float moon_strength;  ///< By its phase: 1 when it is full.
    rgb exposure;         ///< Scales the atmosphere's light; it holds the white balance too.
    rgb ambient[4];       ///< The light on a surface is these times its normal's x, y and z, and 1.
    rgb ground;           ///< How plain level ground looks.
    float night;          ///< 0 by day, 1 when the stars are all out.
    float fire;           ///< How strongly a fire's light shows, from 0 to 1.
    float gloom;          ///< As `weather_gloom`.
    rgb overcast, fog;    ///< How a grey sky looks, and fog.
} time_of_day;

time_of_day daylight_at(const atmosphere *air, const scarp_sky *sky, double relief_m,
                        const weather *now, double eye_height_m);

/// The key's light at a height, on a surface that faces it.
rgb daylight_key(const time_of_day *day, const atmosphere *air, double height_m);

/// The air is thinned before the terrain, and more so from high up, where the land is the subject.
float daylight_haze_share(double eye_height_m);

enum { SKY_COLUMNS = 24, SKY_ROWS = 64 };

/// By direction, as `scarp_sky_place` in lighting.glsl lays it out.
typedef struct sky_tables {
    rgb sky[SKY_ROWS][SKY_COLUMNS];  ///< What is seen where there is no terrain.
    rgb haze[SKY_ROWS][SKY_COLUMNS]; ///< What the air would show if it hid everything.
} sky_tables;

/// Where an elevation lies in the tables, from -1 to 1, with the horizon at 0.
static inline double daylight_row_of(double sine, double dip_sine) {
    double rise = sine + dip_sine;
    return copysign(sqrt(fabs(rise) / (1 + copysign(dip_sine, rise))), rise);
}

void daylight_fill_sky(const time_of_day *day, const atmosphere *air, const weather *now,
                       double eye_height_m,

                       sky_tables *tables);
