// The hour of a look as the user reads it: by the clock if it has a date, and else by the sun.
// `zone_h` is how far that clock is ahead of UTC, or NaN for the zone that the longitude suggests.
#pragma once

#include <math.h>
#include <scarp/analysis.h>
#include <scarp/look.h>

static inline double look_zone_h(const scarp_look *look, double zone_h) {
    return isnan(zone_h) ? round(look->longitude_deg / 15) : zone_h;
}

static inline double look_hour(const scarp_look *look, double zone_h) {
    double hours = look->utc_s / 3600 + look_zone_h(look, zone_h);
    return look->utc_s != 0 ? hours - 24 * floor(hours / 24) : scarp_look_sky(look).time_h;
}

/// An hour below 0 or from 24 on is of another day.
static inline void look_set_hour(scarp_look *look, double zone_h, double hour) {
    if (look->utc_s != 0) {
        look->utc_s += 3600 * (hour - look_hour(look, zone_h));
    } else {
        look->time_h = hour - 24 * ceil(hour / 24 - 1); // 0 would mean that there is none.
    }
}

/// From midnight to midnight by the clock, for a look that has a date.
static inline scarp_period look_day(const scarp_look *look, double zone_h) {
    double midnight_s = round(look->utc_s - 3600 * look_hour(look, zone_h));
    return (scarp_period){midnight_s, midnight_s + 86400};
}
