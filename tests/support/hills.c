#include "support/hills.h"

#include "base/box.h"

enum { OCTAVES = 8 };

/// A triangle wave from -1 to 1, whose creases make ridges.
static double wave(int64_t phase) {
    return fabs((double)(phase & (HILLS_PERIOD - 1)) * (4.0 / HILLS_PERIOD) - 2) - 1;
}

static float texel_m(const hills *ground, int level, int64_t x, int64_t z) {
    static const int64_t waves[OCTAVES][2] = {{3, 1},   {-2, 7},    {13, 6},   {-11, 27},
                                              {57, 23}, {-41, 113}, {229, 97}, {-173, 461}};
    x *= INT64_C(1) << level;
    z *= INT64_C(1) << level;
    if (ground->cols > 0) {
        x = min_i64(x, ground->cols - 1);
        z = min_i64(z, ground->rows - 1);
    }
    if (box_holds(ground->missing, x, z)) {
        return NAN;
    }
    double sum = 0;
    double amplitude = 0.5;
    for (int i = 0; i < OCTAVES && !(ground->filtered && i + level > OCTAVES); i++) {
        sum += amplitude * wave(x * waves[i][0] + z * waves[i][1]) *
               wave(z * waves[i][0] - x * waves[i][1] + 700);
        amplitude *= 0.5;
    }
    return (float)(sum * ground->height_m);
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    float *heights_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *heights_m++ = texel_m(user, level, x, z);
        }
    }
}

const scarp_globe DISTORTED_GLOBE = {.radius_m = 2e6,
                                     .terms = {{-0.3, 0.02},
                                               {0, -0.25},
                                               {1e-8, -2e-7},
                                               {4e-7, 3e-8},
                                               {-2e-8, 1e-7},
                                               {-2e-13, 1e-13},
                                               {3e-13, -1e-13},
                                               {1e-13, 2e-13},
                                               {-3e-13, -2e-13}}};

scarp_source hills_source(hills *ground) {
    return (scarp_source){.fill = fill,
                          .user = ground,
                          .spacing_m = {ground->spacing_m, ground->spacing_m},
                          .cols = ground->cols,
                          .rows = ground->rows};
}

double hills_surface_m(const hills *ground, double x_m, double z_m) {
    double u = x_m / ground->spacing_m;
    double v = z_m / ground->spacing_m;
    int64_t x = texel_floor(u);
    int64_t z = texel_floor(v);
    if (ground->cols > 0 && (x < 0 || z < 0 || x >= ground->cols - 1 || z >= ground->rows - 1)) {
        return NAN;
    }
    u -= (double)x;
    v -= (double)z;
    double nw = texel_m(ground, 0, x, z);
    double ne = texel_m(ground, 0, x + 1, z);
    double sw = texel_m(ground, 0, x, z + 1);
    double se = texel_m(ground, 0, x + 1, z + 1);
    if ((x + z) % 2 == 0) {
        return u > v ? nw + (ne - nw) * u + (se - ne) * v : nw + (se - sw) * u + (sw - nw) * v;
    }
    return u + v < 1 ? nw + (ne - nw) * u + (sw - nw) * v
                     : se + (sw - se) * (1 - u) + (ne - se) * (1 - v);
}
