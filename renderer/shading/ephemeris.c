#include "shading/ephemeris.h"

#include "base/angles.h"

#define DEFAULT_LATITUDE_DEG 40.0
#define DEFAULT_DECLINATION_DEG 6.0
#define DEFAULT_TIME_H 16.0

#define J2000_UTC_S 946728000.0
#define MOON_DISTANCE_EARTH_RADII 60.3

static double sin_deg(double angle_deg) {
    return sin(angle_deg * RADIANS_PER_DEGREE);
}

static double cos_deg(double angle_deg) {
    return cos(angle_deg * RADIANS_PER_DEGREE);
}

static scarp_vec3 combine(const scarp_vec3 axes[3], double x, double y, double z) {
    return vec3_step(vec3_step(vec3_step((scarp_vec3){0}, axes[0], x), axes[1], y), axes[2], z);
}

static scarp_vec3 unit(scarp_vec3 v) {
    return vec3_step((scarp_vec3){0}, v, 1 / sqrt(vec3_dot(v, v)));
}

/// The equatorial frame whose first axis has the given hour angle.
static void equatorial_axes(double latitude_deg, double north_yaw_deg, double hour_angle_deg,
                            scarp_vec3 axes[3]) {
    frame_axes polar = axes_of(north_yaw_deg, latitude_deg);
    scarp_vec3 fixed[3] = {polar.up, polar.right, polar.ahead};
    axes[0] = combine(fixed, cos_deg(hour_angle_deg), -sin_deg(hour_angle_deg), 0);
    axes[1] = combine(fixed, sin_deg(hour_angle_deg), cos_deg(hour_angle_deg), 0);
    axes[2] = polar.ahead;
}

static scarp_vec3 from_ecliptic(const scarp_vec3 axes[3], double days, double longitude_deg,
                                double latitude_deg) {
    double obliquity_deg = 23.4393 - 3.56e-7 * days;
    double y = cos_deg(latitude_deg) * sin_deg(longitude_deg);
    double z = sin_deg(latitude_deg);
    return combine(axes, cos_deg(latitude_deg) * cos_deg(longitude_deg),
                   y * cos_deg(obliquity_deg) - z * sin_deg(obliquity_deg),
                   y * sin_deg(obliquity_deg) + z * cos_deg(obliquity_deg));
}

static double sun_anomaly_deg(double days) {
    return 357.5291 + 0.98560028 * days;
}

/// Chapter 25, with aberration.
static scarp_vec3 sun_at(const scarp_vec3 axes[3], double days) {
    double anomaly_deg = sun_anomaly_deg(days);
    double longitude_deg = 280.4608 + 0.98564736 * days + 1.9146 * sin_deg(anomaly_deg) +
                           0.0200 * sin_deg(2 * anomaly_deg);
    return from_ecliptic(axes, days, longitude_deg, 0);
}

/// The largest terms of chapter 47, in its symbols. Parallax lowers the moon by up to a degree.
static scarp_vec3 moon_at(const scarp_vec3 axes[3], double days) {
    double d = 297.8502 + 12.19074911 * days;  // Elongation.
    double m = sun_anomaly_deg(days);          // The sun's anomaly,
    double mm = 134.9634 + 13.06499295 * days; // and the moon's.
    double f = 93.2721 + 13.22935024 * days;   // Argument of latitude.
    double longitude_deg = 218.3164 + 13.17639647 * days + 6.289 * sin_deg(mm) +
                           1.274 * sin_deg(2 * d - mm) + 0.658 * sin_deg(2 * d) +
                           0.214 * sin_deg(2 * mm) - 0.185 * sin_deg(m) - 0.114 * sin_deg(2 * f) +
                           0.059 * sin_deg(2 * d - 2 * mm) + 0.057 * sin_deg(2 * d - m - mm) +
                           0.053 * sin_deg(2 * d + mm) + 0.046 * sin_deg(2 * d - m) -
                           0.041 * sin_deg(m - mm) - 0.035 * sin_deg(d) - 0.030 * sin_deg(m + mm);
    double latitude_deg = 5.128 * sin_deg(f) + 0.281 * sin_deg(mm + f) + 0.278 * sin_deg(mm - f) +
                          0.173 * sin_deg(2 * d - f) + 0.055 * sin_deg(2 * d - mm + f) +
                          0.046 * sin_deg(2 * d - mm - f) + 0.033 * sin_deg(2 * d + f);
    scarp_vec3 moon = from_ecliptic(axes, days, longitude_deg, latitude_deg);
    moon.y -= (1 + 0.055 * cos_deg(mm)) / MOON_DISTANCE_EARTH_RADII;
    return unit(moon);
}

static ephemeris real_sky(const scarp_look *look) {
    ephemeris now;
    double days = (look->utc_s - J2000_UTC_S) / 86400;
    double sidereal_deg = 280.46061837 + 360.98564736629 * days + look->longitude_deg;
    equatorial_axes(look->latitude_deg, look->north_yaw_deg, sidereal_deg, now.star_axes);
    now.sky.sun = sun_at(now.star_axes, days);
    now.sky.moon = moon_at(now.star_axes, days);
    double ascension_deg =
        atan2(vec3_dot(now.sky.sun, now.star_axes[1]), vec3_dot(now.sky.sun, now.star_axes[0])) /
        RADIANS_PER_DEGREE;
    now.sky.time_h = wrap_deg(sidereal_deg - ascension_deg + 180) / 15;
    return now;
}

static ephemeris default_sky(const scarp_look *look) {
    ephemeris now;
    double time_h = isfinite(look->time_h) && (look->has_time || look->time_h != 0)
                        ? look->time_h
                        : DEFAULT_TIME_H;
    now.sky.time_h = time_h - 24 * floor(time_h / 24);
    equatorial_axes(DEFAULT_LATITUDE_DEG, 0, (now.sky.time_h - 12) * 15, now.star_axes);
    double length = sqrt(vec3_dot(look->sun, look->sun));
    now.sky.sun = isnormal(length) ? unit(look->sun)
                                   : combine(now.star_axes, cos_deg(DEFAULT_DECLINATION_DEG), 0,
                                             sin_deg(DEFAULT_DECLINATION_DEG));
    now.sky.moon = vec3_step((scarp_vec3){0}, now.sky.sun, -1);
    return now;
}

ephemeris ephemeris_of(const scarp_look *look) {
    bool is_real = look->has_place && look->utc_s != 0 && vec3_dot(look->sun, look->sun) == 0 &&
                   fabs(look->utc_s) + fabs(look->latitude_deg) + fabs(look->longitude_deg) +
                           fabs(look->north_yaw_deg) <
                       1e15;
    ephemeris now = is_real ? real_sky(look) : default_sky(look);
    now.sky.moon_lit = clamp(0.5 - 0.5 * vec3_dot(now.sky.sun, now.sky.moon), 0, 1);
    return now;
}

scarp_sky scarp_look_sky(const scarp_look *look) {
    return ephemeris_of(look ? look : &(scarp_look){0}).sky;
}

scarp_look scarp_look_make(void) {
    return (scarp_look){.time_h = DEFAULT_TIME_H, .haze = 1, .has_time = true, .has_haze = true};
}
