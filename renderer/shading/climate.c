#include "shading/climate.h"

#include "base/angles.h"
#include "shading/ramp.h"

#include <stddef.h>

#define DAYS_A_YEAR 365.2425
#define HUMID_DRYNESS 0.15

/// Days of the northern year: that of the lowest snow line, and the default.
#define DEEPEST_SNOW_DAY 45.0
#define EARLY_SUMMER_DAY 160.0

/// An ellipse, whose dryness fades out between 0.7 and 1.3 of its radii.
typedef struct dry_region {
    float latitude_deg, longitude_deg, half_height_deg, half_width_deg;
    float dryness, red_rock;
} dry_region;

static const dry_region DRY_REGIONS[] = {
    {36.8F, -111, 3.2F, 4, 0.82F, 1},     // Colorado Plateau
    {40, -116, 5, 4, 0.75F, 0.2F},        // Great Basin
    {33, -114.5F, 5, 4, 0.92F, 0.45F},    // Mojave and Sonoran deserts
    {29, -105, 6, 4.5F, 0.8F, 0.4F},      // Chihuahuan Desert
    {42, -106, 10, 7, 0.45F, 0},          // Rocky Mountains and High Plains
    {46, -118.5F, 3, 2.4F, 0.55F, 0},     // Columbia Plateau
    {35, -119, 4, 3.5F, 0.55F, 0.1F},     // Southern California
    {-23, -69, 9, 3.5F, 1, 0.55F},        // Atacama and Altiplano
    {-11, -78, 7, 2, 0.85F, 0.3F},        // Coast of Peru
    {-41, -68, 11, 3.2F, 0.68F, 0.25F},   // Patagonian steppe
    {-8, -40, 5, 4, 0.5F, 0.3F},          // Caatinga
    {38, 15, 5.5F, 25, 0.42F, 0},         // Mediterranean
    {24, 9, 10, 28, 1, 0.6F},             // Sahara
    {14, 10, 4, 30, 0.6F, 0.5F},          // Sahel
    {25, 44, 11, 15, 1, 0.65F},           // Arabia
    {7, 45, 7, 6, 0.75F, 0.5F},           // Horn of Africa
    {-25, 19, 9, 7, 0.85F, 0.7F},         // Namib, Kalahari and Karoo
    {31, 61, 7, 14, 0.9F, 0.35F},         // Iranian Plateau and Thar
    {43, 62, 7, 14, 0.78F, 0.25F},        // Turan
    {33.5F, 86, 4.8F, 13, 0.72F, 0.2F},   // Tibet
    {41.5F, 95, 5.5F, 20, 0.92F, 0.35F},  // Taklamakan and Gobi
    {-25.5F, 130, 8.5F, 17, 0.85F, 0.9F}, // Australia's interior
};

/// The tree line of a humid northern range, at every tenth degree of latitude.
static const double TREE_LINES_M[] = {3800, 3900, 3900, 3600, 2650, 1550, 850, 150, -700, -1200};

static double humid_tree_line_m(double latitude_deg) {
    // Summers are cooler in the south, which is mostly ocean.
    double tens = fmin(fabs(latitude_deg) + 10 * ramp(-20, -42, latitude_deg), 89.9) / 10;
    const double *ends_m = &TREE_LINES_M[(int)tens];
    return ends_m[0] + (ends_m[1] - ends_m[0]) * (tens - floor(tens));
}

/// From 0 to 366, and half a year on in the south.
static double northern_day(double latitude_deg, double utc_s) {
    double years = (floor(utc_s / 86400) + (latitude_deg < 0 ? DAYS_A_YEAR / 2 : 0)) / DAYS_A_YEAR;
    return utc_s == 0 ? EARLY_SUMMER_DAY : DAYS_A_YEAR * (years - floor(years));
}

/// 1 when the snow is lowest, and 0 half a year later.
static double winter_share(double latitude_deg, double utc_s) {
    double years = (northern_day(latitude_deg, utc_s) - DEEPEST_SNOW_DAY) / DAYS_A_YEAR;
    return 0.5 + 0.5 * cos(360 * RADIANS_PER_DEGREE * years);
}

// At 45 degrees, leaves turn in October, fall in November and return in April. The summer shortens
// toward the poles, and the tropics have no other season.
foliage foliage_at(double latitude_deg, double utc_s) {
    double day = northern_day(latitude_deg, utc_s);
    double shorter_days = 1.5 * fmin(fabs(latitude_deg) - 45, 20);
    double seasonal = ramp(23, 35, fabs(latitude_deg));
    double bare = ramp(125, 95, day - shorter_days);
    return (foliage){seasonal * ramp(262, 302, day + shorter_days),
                     seasonal * fmax(ramp(300, 335, day + shorter_days), bare)};
}

climate climate_at(double latitude_deg, double longitude_deg, double utc_s) {
    climate found = {.dryness = HUMID_DRYNESS};
    for (size_t i = 0; i < sizeof DRY_REGIONS / sizeof *DRY_REGIONS; i++) {
        const dry_region *region = &DRY_REGIONS[i];
        double north = (latitude_deg - region->latitude_deg) / region->half_height_deg;
        double east =
            remainder(longitude_deg - region->longitude_deg, 360) / region->half_width_deg;
        double share = ramp(1.3, 0.7, hypot(north, east));
        found.dryness =
            fmax(found.dryness, HUMID_DRYNESS + share * (region->dryness - HUMID_DRYNESS));
        found.red_rock = fmax(found.red_rock, share * region->red_rock);
    }
    // Dry interiors have warmer summers and less snow.
    found.tree_line_m = humid_tree_line_m(latitude_deg) + 800 * ramp(0.15, 0.5, found.dryness);
    double swing_m = 2200 * ramp(5, 40, fabs(latitude_deg));
    double winter = winter_share(latitude_deg, utc_s);
    found.snow_line_m = found.tree_line_m + 550 + 700 * ramp(0.6, 1, found.dryness) +
                        500 * ramp(40, 20, fabs(latitude_deg)) - swing_m * winter * sqrt(winter);
    return found;
}
