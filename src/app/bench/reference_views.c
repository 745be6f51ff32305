#include "app/bench/reference_views.h"

#include "base/angles.h"

#include <math.h>

enum { SIDE_TEXELS = 2048, SPACING_M = 8, LOW_M = 330, HIGH_M = 870 };
#define MIDDLE_M (0.5 * SIDE_TEXELS * SPACING_M)

/// How far a colour that is known exactly may be off, of 255.
#define COLOUR_SLACK 8

/// Waves, whose crests are too high to see far across from any of the cameras.
static double height_m(double x_m, double z_m) {
    return 600 + 120 * sin((x_m - MIDDLE_M) / 300) + 150 * cos((z_m - MIDDLE_M) / 400);
}

static scarp_vec3 normal_at(const scarp_vec3 *at_m) {
    double east = height_m(at_m->x + 0.5, at_m->z) - height_m(at_m->x - 0.5, at_m->z);
    double south = height_m(at_m->x, at_m->z + 0.5) - height_m(at_m->x, at_m->z - 0.5);
    double length = sqrt(1 + east * east + south * south);
    return (scarp_vec3){-east / length, 1 / length, -south / length};
}

static void fill_hills(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    double step_m = ldexp(SPACING_M, level);
    float *next = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *next++ = (float)height_m((double)x * step_m, (double)z * step_m);
        }
    }
}

/// A chord of length L is at most L^2 / 8 times the curvature from its arc. This lets rays skip.
static bool bound_hills(void *user, int level, scarp_box box, scarp_range *range) {
    (void)user, (void)box;
    const double most_curvature_per_m = 120.0 / (300 * 300) + 150.0 / (400 * 400);
    double error_m = 2 * pow(ldexp(SPACING_M, level), 2) / 8 * most_curvature_per_m;
    *range = (scarp_range){LOW_M, HIGH_M, (float)fmin(error_m, HIGH_M - LOW_M)};
    return true;
}

const scarp_source REFERENCE_HILLS = {.fill = fill_hills,
                                      .range = bound_hills,
                                      .spacing_m = {SPACING_M, SPACING_M},
                                      .cols = SIDE_TEXELS,
                                      .rows = SIDE_TEXELS};

static bool is_near(const uint8_t rgb[3], scarp_vec3 expected) {
    return fabs(rgb[0] - expected.x) <= COLOUR_SLACK && fabs(rgb[1] - expected.y) <= COLOUR_SLACK &&
           fabs(rgb[2] - expected.z) <= COLOUR_SLACK;
}

/// The twin of shaders/shading/plain.frag.
static bool is_plain(const scarp_look *look, const scarp_vec3 *ground_m, const uint8_t rgb[3]) {
    (void)look;
    if (!ground_m) {
        return is_near(rgb, (scarp_vec3){143, 176, 214});
    }
    double light = 0.5 + 0.5 * vec3_dot(normal_at(ground_m), (scarp_vec3){-0.53, 0.66, -0.53});
    return is_near(rgb,
                   vec3_step((scarp_vec3){0}, (scarp_vec3){219, 199, 168}, light * light + 0.1));
}

static bool is_in_legend(const scarp_look *look, const scarp_vec3 *ground_m, const uint8_t rgb[3]) {
    if (!ground_m) {
        return false;
    }
    scarp_legend legend = scarp_look_legend(look);
    double slope_deg = acos(normal_at(ground_m).y) / RADIANS_PER_DEGREE;
    double place =
        (SCARP_LEGEND_COLOURS - 1) * (slope_deg - legend.low) / (legend.high - legend.low);
    double share = place - floor(place);
    const uint8_t *low = legend.colours[(int)place];
    const uint8_t *high = legend.colours[(int)place + 1];
    return is_near(rgb, (scarp_vec3){low[0] + share * (high[0] - low[0]),
                                     low[1] + share * (high[1] - low[1]),
                                     low[2] + share * (high[2] - low[2])});
}

/// A landscape has no exact colours, but a clear sky is blue, and sunlit ground is neither blue,
/// black nor white.
static bool is_daylit(const scarp_look *look, const scarp_vec3 *ground_m, const uint8_t rgb[3]) {
    if (!ground_m) {
        return rgb[2] >= rgb[0] && rgb[1] >= rgb[0] && rgb[2] > 100 && rgb[0] < 250;
    }
    if (look->ground == SCARP_GROUND_DESERT) {
        return rgb[0] > rgb[2] && rgb[0] + 20 > rgb[1] && rgb[1] > 30 && rgb[2] < 230;
    }
    return rgb[1] > 2 && rgb[1] < 250 && rgb[2] < rgb[1] + 20;
}

/// Deep water is dark and blue or green. The shallows may have any colour.
static bool is_coast(const scarp_look *look, const scarp_vec3 *ground_m, const uint8_t rgb[3]) {
    const double shallows_m = 30;
    if (!ground_m || ground_m->y > look->sea_level_m + shallows_m) {
        return is_daylit(look, ground_m, rgb);
    }
    return ground_m->y > look->sea_level_m - shallows_m ||
           (rgb[2] > rgb[0] && rgb[1] >= rgb[0] && rgb[0] < 200);
}

#define CLEAR .low_m = LOW_M, .high_m = HIGH_M, .no_clouds = true
#define NOON CLEAR, .time_h = 12, .has_haze = true, .has_snow_line = true, .snow_line_m = 1e6

const reference_view REFERENCE_VIEWS[] = {
    {"plain, from a valley",
     {{MIDDLE_M - 450, 345, MIDDLE_M + 1250}, 20, 5, .fov_deg = 60},
     {SCARP_SHADING_PLAIN, CLEAR, .no_sea = true, .no_scatter = true},
     is_plain},
    {"plain, after a move",
     {{MIDDLE_M + 900, 1400, MIDDLE_M - 700}, 235, -45, .fov_deg = 60},
     {SCARP_SHADING_PLAIN, CLEAR, .no_sea = true, .no_scatter = true},
     is_plain},
    {"slope map",
     {{MIDDLE_M, 1500, MIDDLE_M}, 0, -90, .fov_deg = 60},
     {.map = SCARP_MAP_SLOPE, CLEAR, .no_sea = true, .no_scatter = true},
     is_in_legend},
    {"desert at noon",
     {{MIDDLE_M - 450, 345, MIDDLE_M + 1250}, 20, 5, .fov_deg = 60},
     {.ground = SCARP_GROUND_DESERT, NOON, .no_sea = true, .no_scatter = true},
     is_daylit},
    {"woods at noon",
     {{MIDDLE_M - 450, 375, MIDDLE_M + 1250}, 20, -5, .fov_deg = 60},
     {.ground = SCARP_GROUND_TEMPERATE, NOON, .no_sea = true},
     is_daylit},
    {"sea at noon",
     {{MIDDLE_M - 450, 1100, MIDDLE_M + 1700}, 0, -55, .fov_deg = 60},
     {.ground = SCARP_GROUND_DESERT, NOON, .sea_level_m = 520, .no_scatter = true},
     is_coast},
    {0},
};
