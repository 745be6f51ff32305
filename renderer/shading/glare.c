#include "shading/glare.h"

#include "base/angles.h"

enum { SAMPLES_A_SIDE = 7 };

/// The mean luminance that a view of glare is brought down to.
#define BRIGHTEST_MEAN 0.41

// The twin of scarp_sky_place in lighting.glsl, with bilinear filtering.
static float luminance_toward(const sky_tables *tables, scarp_vec3 sun, double dip_sine,
                              const vec3 toward) {
    double facing = cos(atan2(sun.z, sun.x) - atan2f(toward[2], toward[0]));
    double rise = daylight_row_of(toward[1], dip_sine);
    double x = clamp(sqrt(0.5 - 0.5 * facing) * SKY_COLUMNS - 0.5, 0, SKY_COLUMNS - 1.001);
    double y = clamp((0.5 + 0.5 * rise) * SKY_ROWS - 0.5, 0, SKY_ROWS - 1.001);
    double sum = 0;
    for (int row = (int)y; row <= (int)y + 1; row++) {
        for (int column = (int)x; column <= (int)x + 1; column++) {
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   rgb_luminance(tables->sky[row][column]);
        }
    }
    return (float)sum;
}

double glare_stops(const sky_tables *tables, scarp_vec3 sun, double dip_sine,
                   const projection *view) {
    float sum = 0;
    for (int row = 0; row < SAMPLES_A_SIDE; row++) {
        for (int column = 0; column < SAMPLES_A_SIDE; column++) {
            vec3 toward;
            projection_ray(view, (2 * (float)column + 1) / SAMPLES_A_SIDE - 1,
                           (2 * (float)row + 1) / SAMPLES_A_SIDE - 1, toward);
            sum += luminance_toward(tables, sun, dip_sine, toward);
        }
    }
    // The darker that glare is shown, the more of its colour the tone curve keeps.
    double excess = pow(sum / (SAMPLES_A_SIDE * SAMPLES_A_SIDE * BRIGHTEST_MEAN), 6);
    return -log2(1 + excess) / 6 - 0.8 * excess / (70 + excess);
}
