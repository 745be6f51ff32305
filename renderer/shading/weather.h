// What the look's weather does to the air. Calls no GL.
#pragma once

#include "shading/biome.h"

#include <math.h>

/// Heights count from the lowest dry ground.
typedef struct weather {
    scarp_weather amounts; ///< Each from 0 to 1.
    double fog_per_m;      ///< Extinction, up to the fog's base.
    double fog_base_m, fog_scale_m;
    double cloud_top_m;
} weather;

weather weather_of(const scarp_look *look, const biome *land);
bool weather_equals(const weather *a, const weather *b);

/// The share of the view that fog hides along a ray that rises by `sine`, out to the ground or 20
/// km.
double weather_fog_opacity(const weather *now, double height_m, double sine);

/// How far cloud and fog over an eye have turned sunlight into an even grey, from 0 to 1.
double weather_gloom(const weather *now, double height_m);

/// How far the wind has carried the air. Starts as zeros.
typedef struct air_drift {
    scarp_vec2 moved_m;
    double clock_s;
} air_drift;

/// Adds up the wind over the look's clock. After a jump of that, the wind has always blown so.
void air_drift_follow(air_drift *drift, const scarp_look *look);

/// For the look's wind and clock. An absurdly large value counts as infinite.
static inline double finite_or_zero(double value) {
    return fabs(value) < 1e12 ? value : 0;
}
