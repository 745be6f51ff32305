#include "shading/daylight.h"

#include "base/angles.h"
#include "shading/ramp.h"

// As a share of the sun's light: about four times the real moon, which shortens the dusk.
#define MOONLIGHT 1e-5F
// The glow of a sky with no moon, as a share of the full moon's: enough to walk by.
#define AIRGLOW 0.3F
// Below this sine of its elevation the sun has left the highest peaks.
#define LAST_SUN_SINE (-0.06)

#define LAND_ALBEDO ((rgb){0.15F, 0.14F, 0.10F, 0})

enum { AMBIENT_RINGS = 6, AMBIENT_BEARINGS = 8 };

// How far the night is from one under a full moon: 0 under that, and 1 with no moon in the sky.
static float moonless(const time_of_day *day) {
    return 1 - day->moon_strength * ramp(LAST_SUN_SINE, -LAST_SUN_SINE, day->moon.y);
}

// The exposed light of the sun and the moon that the air adds along a path.
static rgb sky_radiance(const time_of_day *day, const atmosphere *air, const air_path *path,
                        double sun_cosine) {
    rgb sum = atmosphere_inscatter(air, path, day->sun.y, sun_cosine);
    if (day->sun.y < LAST_SUN_SINE) {
        // The tables only know the angle from the sun, so the moon's is its mean around the sun.
        double moon_cosine = sun_cosine * vec3_dot(day->sun, day->moon);
        rgb night = day->moon_strength * atmosphere_inscatter(air, path, day->moon.y, moon_cosine);
        if (moonless(day) > 0) {
            night += AIRGLOW * moonless(day) * atmosphere_inscatter(air, path, 1, 0);
        }
        // Dimmer than it should be beside the lit ground, so that the stars show.
        sum += 0.6F * MOONLIGHT * ramp(LAST_SUN_SINE, 2 * LAST_SUN_SINE, day->sun.y) * night;
    }
    return sum * day->exposure;
}

static rgb sky_toward(const time_of_day *day, const atmosphere *air, double height_m,
                      scarp_vec3 toward) {
    air_path path = atmosphere_march(height_m, toward.y);
    return sky_radiance(day, air, &path, vec3_dot(toward, day->sun));
}

rgb daylight_key(const time_of_day *day, const atmosphere *air, double height_m) {
    float strength =
        day->sun.y > LAST_SUN_SINE
            ? ramp(LAST_SUN_SINE, 0.7 * LAST_SUN_SINE, day->sun.y)
            : MOONLIGHT * day->moon_strength * ramp(LAST_SUN_SINE, 2 * LAST_SUN_SINE, day->sun.y);
    // The air of the model is cleaner than most, so a low sun is warmed further.
    rgb warmth =
        1 + (rgb){0.14F, -0.02F, -0.2F, 0} *
                (day->sun.y > LAST_SUN_SINE ? 0.2F + 0.8F * ramp(0.65, 0.1, day->sun.y) : 0);
    return atmosphere_sunlight(air, height_m, day->key.y) * warmth * day->exposure *
           (strength * (1 - day->gloom) / (float)PI);
}

// Projects the light of the sky, and of level ground, onto first-order spherical harmonics.
static void gather_ambient(time_of_day *day, const atmosphere *air, double height_m) {
    rgb *plane = day->ambient;
    for (int i = 0; i < AMBIENT_RINGS * AMBIENT_BEARINGS; i++) {
        int ring = i / AMBIENT_BEARINGS;
        double sine = (ring + 0.5) / AMBIENT_RINGS;
        double bearing = atan2(day->sun.z, day->sun.x) + (i + 0.5) * 2 * PI / AMBIENT_BEARINGS;
        double level = sqrt(1 - sine * sine);
        scarp_vec3 toward = {level * cos(bearing), sine, level * sin(bearing)};
        rgb share =
            sky_toward(day, air, height_m, toward) / (float)(AMBIENT_RINGS * AMBIENT_BEARINGS);
        // Sunlit slopes and clouds fill shadows too, with light that is less blue. Under a low
        // sun most of the land is in shadow, and the eye adapts to it.
        share = (share * 1.15F + (rgb){0.48F, 0.48F, 0.62F, 0} * rgb_luminance(share)) *
                (1 + 0.9F * ramp(0.55, 0.05, fabs(day->sun.y)));
        plane[0] += share * (float)toward.x;
        plane[1] += share * (float)toward.y;
        plane[2] += share * (float)toward.z;
        plane[3] += share * 0.5F;
    }
    rgb direct = daylight_key(day, air, height_m) * (float)fmax(day->key.y, 0);
    day->ground = LAND_ALBEDO * (direct + plane[1] + plane[3]);
    plane[1] -= day->ground * 0.5F;
    plane[3] += day->ground * 0.5F;
}

// Cloud and fog spread the light of sun and sky evenly, and keep a little of its colour.
static void add_gloom(time_of_day *day, const atmosphere *air, double height_m, float gloom) {
    rgb *plane = day->ambient;
    rgb all = daylight_key(day, air, height_m) * (float)(0.15 + 0.85 * fmax(day->key.y, 0)) +
              plane[1] + plane[3];
    rgb grey = rgb_luminance(all) * (rgb){0.94F, 1, 1.1F, 0};
    day->overcast = 0.7F * (grey + (all - grey) * (0.2F + 0.5F * day->night));
    day->fog = day->overcast * (0.9F - 0.3F * gloom);
    day->gloom = gloom;
    const float shares[] = {0, 0.42F, 0, 0.58F};
    for (int i = 0; i < 4; i++) {
        plane[i] += gloom * (shares[i] * day->overcast - plane[i]);
    }
}

time_of_day daylight_at(const atmosphere *air, const scarp_sky *sky, double relief_m,
                        const weather *now, double eye_height_m) {
    // A half moon gives about a tenth of the full moon's light.
    time_of_day day = {sky->sun, sky->moon, .moon_strength = (float)pow(sky->moon_lit, 3)};
    day.key = day.sun.y > LAST_SUN_SINE ? day.sun : day.moon;
    day.night = ramp(-0.07, -0.2, day.sun.y);
    day.fire = ramp(0.12, -0.12, day.sun.y);
    day.exposure = 1 / (atmosphere_sunlight(air, 0, 0.9) + (rgb){0, 0, 0, 1});
    day.exposure *= 1 + (rgb){-0.42F, -0.1F, 0.35F, 0} * day.night;

    double height_m = fmin(0.4 * relief_m, 2000) + 200;
    gather_ambient(&day, air, height_m);
    add_gloom(&day, air, height_m, (float)weather_gloom(now, eye_height_m));

    // Meter for slopes and the sunset's glare as well as level ground, and let dusk and night look
    // darker than day.
    rgb metered = daylight_key(&day, air, height_m) * (float)(0.5 + 0.5 * fmax(day.key.y, 0)) +
                  day.ambient[1] + day.ambient[3];
    double level = fmax(hypot(day.sun.x, day.sun.z), 1e-9) / 0.99;
    scarp_vec3 glare = {day.sun.x / level, 0.14, day.sun.z / level};
    metered +=
        0.45F * (1 - day.gloom) * ramp(0.15, 0, day.sun.y) * sky_toward(&day, air, height_m, glare);
    float mood = (1 + 0.15F * ramp(0.45, 0.1, day.sun.y)) *
                 (1 - 0.62F * ramp(0.04, -0.05, day.sun.y)) *
                 (1 - (0.57F + 0.34F * moonless(&day)) * day.night) *
                 (1 - day.gloom * (0.15F + 0.2F * (float)now->amounts.rain + 0.45F * day.night));

    float gain = 1.25F * mood / rgb_luminance(metered);
    day.exposure *= gain;
    day.ground *= gain;
    day.overcast *= gain;
    day.fog *= gain;

    for (int i = 0; i < 4; i++) {
        day.ambient[i] *= gain;
    }
    return day;
}

// The tables have the planet's horizon in their middle, and shaders put that at the terrain's.
static double lifted_sine(double sine, double dip_rad) {
    return sin(asin(sine) - dip_rad * (1 - fabs(sine)));
}

float daylight_haze_share(double eye_height_m) {
    return (float)(0.05 + 0.17 / (1 + pow(fmax(eye_height_m, 0) / 1e5, 2)) +
                   0.6 / (1 + fmax(eye_height_m, 0) / 9000));
}

// The share of the light from level ground that reaches an eye which looks down at `sine`.
static rgb transmittance_to_ground(double height_m, double sine) {
    rgb depth = GAS_PER_M * GAS_SCALE_M * (1 - expf((float)-height_m / GAS_SCALE_M)) +
                DUST_PER_M * DUST_SCALE_M * (1 - expf((float)-height_m / DUST_SCALE_M));
    depth *= daylight_haze_share(height_m) / (float)sine;
    return (rgb){expf(depth[0]), expf(depth[1]), expf(depth[2]), 0};
}

// Real haze reddens the glow around a low sun, along the longest paths, more than the model's does.
static rgb aureole_tint(const time_of_day *day, double from_horizon, double sun_cosine) {
    float depth = ramp(0.25, 0.02, day->sun.y) * ramp(LAST_SUN_SINE * 2, 0, day->sun.y) *
                  (float)(0.075 / (from_horizon + 0.04) * (0.25 + 0.75 * ramp(0.5, 1, sun_cosine)) *
                          ramp(-0.2, 0.8, sun_cosine));
    return (rgb){1, expf(-0.55F * depth), expf(-0.75F * depth), 0};
}

static void add_weather(const time_of_day *day, const weather *now, double eye_height_m,
                        sky_tables *tables) {
    for (int row = 0; row < SKY_ROWS; row++) {
        double place = (2.0 * row + 1) / SKY_ROWS - 1;
        float fog = (float)weather_fog_opacity(now, eye_height_m, place * fabs(place));
        rgb grey = day->overcast * (0.62F - 0.15F * (float)now->amounts.rain);
        for (int i = 0; i < 2 * SKY_COLUMNS; i++) {
            rgb *light = &(i % 2 ? tables->sky : tables->haze)[row][i / 2];
            *light += day->gloom * (grey - *light);
            *light += fog * (day->fog - *light);
        }
    }
}

void daylight_fill_sky(const time_of_day *day, const atmosphere *air, const weather *now,
                       double eye_height_m,

                       sky_tables *tables) {
    double height_m = fmax(eye_height_m, 0) + 300;
    double dip_rad = atmosphere_dip_rad(height_m);
    for (int row = 0; row < SKY_ROWS; row++) {
        double place = (2.0 * row + 1) / SKY_ROWS - 1;
        double sine = lifted_sine(place * fabs(place), dip_rad);
        double level = sqrt((1 - sine * sine) * (1 - day->sun.y * day->sun.y));
        air_path path = atmosphere_march(height_m, sine);
        rgb to_ground = transmittance_to_ground(height_m, place * -place);

        for (int column = 0; column < SKY_COLUMNS; column++) {
            double half_sine = (column + 0.5) / SKY_COLUMNS; // Of half the bearing from the sun.
            double cosine = level * (1 - 2 * half_sine * half_sine) + sine * day->sun.y;
            rgb inscatter =
                sky_radiance(day, air, &path, cosine) * aureole_tint(day, place * place, cosine);
            rgb haze = inscatter / (1.0001F - path.transmittance);
            if (place < 0) {
                // Past the terrain's edge lies a plain. It matches the land at the horizon, and
                // fades to a backdrop below.
                inscatter = haze + (0.7F * day->ground - haze) * to_ground *
                                       (1 - 0.5F * ramp(0.05, 0.4, place * place));
            }
            // Peaks are seen through low air, not through all that lies behind them.
            if (row > SKY_ROWS / 2) {
                rgb level_haze = tables->haze[SKY_ROWS / 2][column];
                haze = level_haze + (haze - level_haze) * ramp(0, 0.7, place * place);
            }
            tables->sky[row][column] = inscatter;
            tables->haze[row][column] = haze;
        }
    }
    add_weather(day, now, eye_height_m, tables);
}
