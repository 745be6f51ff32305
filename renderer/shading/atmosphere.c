#include "shading/atmosphere.h"

#include <math.h>

#define PLANET_M 6360e3
#define TOP_M 80e3
#define DUST_ALBEDO 0.92F
#define GROUND_ALBEDO 0.2F

enum { SUNLIGHT_STEPS = 32, RESCATTER_RAYS = 8 };

typedef struct medium {
    rgb gas, extinction;
    float dust;
} medium;

static medium medium_at(float height_m) {
    float ozone = fmaxf(1 - fabsf(height_m - 25e3F) / 15e3F, 0);
    medium found = {.gas = GAS_PER_M * expf(-height_m / GAS_SCALE_M),
                    .dust = DUST_PER_M * expf(-height_m / DUST_SCALE_M)};
    found.extinction = found.gas + found.dust + ozone * (rgb){2.45e-6F, 2.15e-6F, 0.1e-6F, 0};
    return found;
}

static rgb transmittance_of(rgb depth) {
    return (rgb){expf(-depth[0]), expf(-depth[1]), expf(-depth[2]), 0};
}

typedef struct air_ray {
    double radius_m, sine, length_m;
    bool meets_ground;
} air_ray;

static air_ray ray_from(double height_m, double sine) {
    air_ray path = {.radius_m = PLANET_M + fmin(fmax(height_m, 1), TOP_M - 1), .sine = sine};
    double nearest_m = -path.radius_m * sine;
    double miss_m2 = path.radius_m * path.radius_m - nearest_m * nearest_m;
    path.meets_ground = sine < 0 && miss_m2 < PLANET_M * PLANET_M;
    path.length_m = path.meets_ground
                        ? nearest_m - sqrt(PLANET_M * PLANET_M - miss_m2)
                        : nearest_m + sqrt((PLANET_M + TOP_M) * (PLANET_M + TOP_M) - miss_m2);
    return path;
}

// One of `count` segments of a ray, which are shortest where the air is likely to be densest.
typedef struct segment {
    double along_m, radius_m;
    float length_m, height_m;
} segment;

static segment ray_segment(const air_ray *path, int index, int count) {
    double from = (double)index / count;
    double to = (double)(index + 1) / count;
    from *= path->meets_ground ? 2 - from : from;
    to *= path->meets_ground ? 2 - to : to;
    double along_m = 0.5 * (from + to) * path->length_m;
    double radius_m = sqrt(path->radius_m * path->radius_m +
                           along_m * (along_m + 2 * path->radius_m * path->sine));
    return (segment){along_m, radius_m, (float)((to - from) * path->length_m),
                     (float)(radius_m - PLANET_M)};
}

// Rows crowd toward the ground, and columns toward the horizon.
static double row_height_m(int row) {
    double place = (double)row / (AIR_HEIGHTS - 1);
    return place * place * TOP_M;
}

static double column_sine(int column) {
    double place = 2.0 * column / (AIR_ANGLES - 1) - 1;
    return place * fabs(place);
}

static float row_at(float height_m) {
    return fminf(sqrtf(fmaxf(height_m, 0) / (float)TOP_M) * (AIR_HEIGHTS - 1),
                 AIR_HEIGHTS - 1.001F);
}

static rgb look_up(const rgb table[AIR_HEIGHTS][AIR_ANGLES], float row, float sine) {
    float column = (0.5F + 0.5F * copysignf(sqrtf(fabsf(sine)), sine)) * (AIR_ANGLES - 1);
    column = column < AIR_ANGLES - 1.001F ? column : AIR_ANGLES - 1.001F;
    int i = (int)row;
    int j = (int)column;
    rgb low = table[i][j] + (table[i][j + 1] - table[i][j]) * (column - (float)j);
    rgb high = table[i + 1][j] + (table[i + 1][j + 1] - table[i + 1][j]) * (column - (float)j);
    return low + (high - low) * (row - (float)i);
}

rgb atmosphere_sunlight(const atmosphere *air, double height_m, double sun_sine) {
    return look_up(air->sunlight, row_at((float)height_m), (float)sun_sine);
}

static rgb trace_sunlight(double height_m, double sine) {
    air_ray path = ray_from(height_m, sine);
    rgb depth = {0};
    for (int i = 0; i < SUNLIGHT_STEPS; i++) {
        segment part = ray_segment(&path, i, SUNLIGHT_STEPS);
        depth += medium_at(part.height_m).extinction * part.length_m;
    }
    return path.meets_ground ? (rgb){0} : transmittance_of(depth);
}

// Rayleigh's phase function for gas, and two Henyey-Greenstein lobes for dust.
static float gas_phase(double cosine) {
    return (float)(3 / (16 * PI) * (1 + cosine * cosine));
}

static double henyey_greenstein(double cosine, double forward) {
    double spread = 1 + forward * forward - 2 * forward * cosine;
    return (1 - forward * forward) / (4 * PI * spread * sqrt(spread));
}

static float dust_phase(double cosine) {
    return (float)(0.45 * henyey_greenstein(cosine, 0.76) + 0.55 * henyey_greenstein(cosine, 0.25));
}

air_path atmosphere_march(double height_m, double sine) {
    air_ray line = ray_from(height_m, sine);
    air_path path = {.transmittance = {1, 1, 1, 1}};
    for (int i = 0; i < RAY_STEPS; i++) {
        segment part = ray_segment(&line, i, RAY_STEPS);
        medium here = medium_at(part.height_m);
        rgb kept = transmittance_of(here.extinction * part.length_m);
        rgb weight = path.transmittance * (1 - kept) / here.extinction;
        path.steps[i] = (struct air_step){
            weight * here.gas, weight * here.dust, row_at(part.height_m),
            (float)(line.radius_m / part.radius_m), (float)(part.along_m / part.radius_m)};
        path.transmittance *= kept;
    }
    return path;
}

rgb atmosphere_inscatter(const atmosphere *air, const air_path *path, double sun_sine,
                         double cosine) {
    float gas_share = gas_phase(cosine);
    float dust_share = dust_phase(cosine) * DUST_ALBEDO;
    rgb sum = {0};
    for (const struct air_step *step = path->steps; step < path->steps + RAY_STEPS; step++) {
        float sine = step->start * (float)sun_sine + step->distance * (float)cosine;
        sum += look_up(air->sunlight, step->row, sine) *
                   (step->gas * gas_share + step->dust * dust_share) +
               look_up(air->rescattered, step->row, sine) * (step->gas + step->dust);
    }
    return sum;
}

static double rescatter_sine(int index) {
    return (2.0 * index + 1) / RESCATTER_RAYS - 1;
}

// Multiple scattering: the mean radiance from all directions, given the table so far. Two sweeps
// stand for all orders.
static rgb trace_rescattered(const atmosphere *air, const air_path paths[RESCATTER_RAYS],
                             double sun_sine) {
    rgb ground =
        atmosphere_sunlight(air, 0, sun_sine) * (float)(GROUND_ALBEDO * fmax(sun_sine, 0) / PI);
    rgb sum = {0};
    for (int i = 0; i < RESCATTER_RAYS; i++) {
        double sine = rescatter_sine(i);
        double level = sqrt(0.5 * (1 - sine * sine) * (1 - sun_sine * sun_sine));
        sum += atmosphere_inscatter(air, &paths[i], sun_sine,
                                    sine * sun_sine + (i % 2 ? level : -level));
        sum += sine < 0 ? paths[i].transmittance * ground : (rgb){0};
    }
    return sum / (float)RESCATTER_RAYS;
}

void atmosphere_fill(atmosphere *air) {
    for (int row = 0; row < AIR_HEIGHTS; row++) {
        for (int column = 0; column < AIR_ANGLES; column++) {
            air->sunlight[row][column] = trace_sunlight(row_height_m(row), column_sine(column));
            air->rescattered[row][column] = (rgb){0};
        }
    }
    for (int sweep = 0; sweep < 2; sweep++) {
        for (int row = AIR_HEIGHTS - 1; row >= 0; row--) {
            air_path paths[RESCATTER_RAYS];
            for (int i = 0; i < RESCATTER_RAYS; i++) {
                paths[i] = atmosphere_march(row_height_m(row), rescatter_sine(i));
            }
            for (int column = AIR_ANGLES / 5; column < AIR_ANGLES; column++) {
                air->rescattered[row][column] = trace_rescattered(air, paths, column_sine(column));
            }
        }
    }
}

double atmosphere_dip_rad(double height_m) {
    return acos(PLANET_M / (PLANET_M + fmin(fmax(height_m, 1), TOP_M - 1)));
}
