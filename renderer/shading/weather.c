#include "shading/weather.h"

#include "shading/ramp.h"

/// The thickest fog leaves a third of the light after 50 m.
#define THICKEST_FOG_PER_M 0.02

#define LONGEST_STEP_S 2.0

static double amount_of(double value) {
    return fmin(fmax(value, 0), 1);
}

weather weather_of(const scarp_look *look, const biome *land) {
    scarp_weather given = look->map ? (scarp_weather){0} : look->weather;
    double shore_m = fmax(land->low_m, land->sea_level_m);
    double relief_m = fmax(land->high_m - shore_m, 0);
    double fog = amount_of(given.fog);
    return (weather){
        {amount_of(given.cloud_cover), fog, amount_of(given.rain), amount_of(given.snow)},
        THICKEST_FOG_PER_M * fog * fog,
        .fog_base_m = 0.5 * fog * fmax(land->median_m - shore_m, 0),
        .fog_scale_m = (150 + 0.07 * fmin(relief_m, 4000)) * (0.2 + fog),
        .cloud_top_m = relief_m + 3500};
}

bool weather_equals(const weather *a, const weather *b) {
    return a->amounts.cloud_cover == b->amounts.cloud_cover && a->amounts.fog == b->amounts.fog &&
           a->amounts.rain == b->amounts.rain && a->amounts.snow == b->amounts.snow;
}

double weather_fog_opacity(const weather *now, double height_m, double sine) {
    double from = (height_m - now->fog_base_m) / now->fog_scale_m;
    double length_m = sine < 0 ? fmin((height_m + 300) / -sine, 2e4) : 2e4;
    double to = from + sine * length_m / now->fog_scale_m;
    double rise = fmax(fabs(to - from), 1e-3);
    double density = exp(-fmax(fmin(from, to), 0)) * (1 - exp(-rise)) / rise;
    return 1 - exp(-now->fog_per_m * density * length_m);
}

double weather_gloom(const weather *now, double height_m) {
    double overcast = ramp(0.4, 1, now->amounts.cloud_cover) *
                      ramp(now->cloud_top_m + 1500, now->cloud_top_m - 1500, height_m);
    return 1 - (1 - overcast) * (1 - weather_fog_opacity(now, height_m, 1));
}

void air_drift_follow(air_drift *drift, const scarp_look *look) {
    double clock_s = finite_or_zero(look->clock_s);
    if (fabs(clock_s - drift->clock_s) > LONGEST_STEP_S) {
        *drift = (air_drift){0};
    }
    drift->moved_m.x += finite_or_zero(look->wind_m_s.x) * (clock_s - drift->clock_s);
    drift->moved_m.z += finite_or_zero(look->wind_m_s.z) * (clock_s - drift->clock_s);
    drift->clock_s = clock_s;
}
