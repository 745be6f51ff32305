#include "base/curvature.h"

/// The coefficient of terrestrial refraction that surveyors use.
#define REFRACTION (1.0 / 7)

/// The higher terms hold until they could change the scale by this share, or to this many radii.
#define MOST_DISTORTION 0.7
#define MOST_RADII 0.15

enum { FIRST_QUADRATIC = 2, FIRST_CUBIC = 5, INVERSE_ROUNDS = 24 };

/// The singular values of the linear part. The least is negative for a mirrored map.
static void find_scales(const scarp_globe *globe, double *least, double *most) {
    const scarp_vec2 *t = globe->terms;
    double even = hypot(2 + t[0].x + t[1].z, t[0].z - t[1].x) / 2;
    double odd = hypot(t[0].x - t[1].z, t[0].z + t[1].x) / 2;
    *least = even - odd;
    *most = even + odd;
}

static double sum_of_terms(const scarp_globe *globe, int first, int end) {
    double sum = 0;
    for (int i = first; i < end; i++) {
        sum += hypot(globe->terms[i].x, globe->terms[i].z);
    }
    return sum;
}

bool curvature_is_valid(const scarp_globe *globe) {
    double least = 0;
    double most = 0;
    find_scales(globe, &least, &most);
    return globe->radius_m == 0 ||
           (globe->radius_m >= 1e3 && globe->radius_m <= 1e12 && least >= 0.01 && most <= 100 &&
            sum_of_terms(globe, FIRST_QUADRATIC, SCARP_GLOBE_TERMS) <= 1);
}

curvature curvature_of(const scarp_globe *globe) {
    if (globe->radius_m == 0 || !curvature_is_valid(globe)) {
        return (curvature){.least_scale = 1, .most_scale = 1};
    }
    double least = 0;
    double most = 0;
    find_scales(globe, &least, &most);
    double quadratic = sum_of_terms(globe, FIRST_QUADRATIC, FIRST_CUBIC);
    double cubic = sum_of_terms(globe, FIRST_CUBIC, SCARP_GLOBE_TERMS);
    // The root of 2 quadratic d + 3 cubic d^2 = slope.
    double slope = MOST_DISTORTION * least;
    double limit_m = fmin(slope / (quadratic + sqrt(quadratic * quadratic + 3 * cubic * slope)),
                          MOST_RADII * globe->radius_m / least);
    double drop_per_m = (globe->no_air ? 1 : 1 - REFRACTION) / (2 * globe->radius_m);
    curvature made = {.terms = {.drop_per_m = (float)drop_per_m, .limit_m = (float)limit_m},
                      .is_round = true,
                      .least_scale = (float)fmin(least, 1),
                      .most_scale = (float)fmax(most, 1),
                      .shear_rad = (float)(2 * asin((most - least) / (most + least))),
                      .past_horizon_m =
                          (float)(fmin(fmax(globe->past_horizon_m, 0), globe->radius_m) / least),
                      .sag_per_m = (float)(drop_per_m * most * most),
                      .skew_per_m = (float)((quadratic + 3 * cubic * limit_m) / fmin(least, 1))};
    for (int i = 0; i < SCARP_GLOBE_TERMS; i++) {
        made.terms.shift[i][0] = (float)globe->terms[i].x;
        made.terms.shift[i][1] = (float)globe->terms[i].z;
    }
    return made;
}

static double determinant(const curvature *curve) {
    const vec2 *t = curve->terms.shift;
    return (1.0 + t[0][0]) * (1.0 + t[1][1]) - (double)t[1][0] * t[0][1];
}

// Newton's method, with the derivative at the eye.
scarp_vec3 curvature_to_map(const curvature *curve, scarp_vec3 drawn_m) {
    if (!curve->is_round) {
        return drawn_m;
    }
    const vec2 *t = curve->terms.shift;
    double square_m2 = drawn_m.x * drawn_m.x + drawn_m.z * drawn_m.z;
    scarp_vec3 map_m = {0, drawn_m.y + curve->terms.drop_per_m * square_m2, 0};
    scarp_vec2 miss_m = {drawn_m.x, drawn_m.z};
    for (int round = 0;
         round < INVERSE_ROUNDS && miss_m.x * miss_m.x + miss_m.z * miss_m.z > 1e-13 * square_m2;
         round++) {
        map_m.x += (miss_m.x * (1.0 + t[1][1]) - miss_m.z * t[1][0]) / determinant(curve);
        map_m.z += (miss_m.z * (1.0 + t[0][0]) - miss_m.x * t[0][1]) / determinant(curve);
        vec3 got_m = {(float)map_m.x, 0, (float)map_m.z};
        curvature_to_drawn(curve, got_m, got_m);
        miss_m = (scarp_vec2){drawn_m.x - got_m[0], drawn_m.z - got_m[2]};
    }
    return map_m;
}

double curvature_horizon_m(const curvature *curve, double height_m) {
    if (!curve->is_round) {
        return INFINITY;
    }
    double away_m = sqrt(fmax(height_m, 0) / curve->terms.drop_per_m) / curve->least_scale;
    return away_m * (1 + curve->skew_per_m * fmin(away_m, curve->terms.limit_m));
}

float curvature_stepped_scale(const curvature *curve) {
    return (float)exp(round(16 * log(determinant(curve))) / 32);
}

scarp_vec3 scarp_globe_to_drawn(const scarp_globe *globe, scarp_vec3 map_m) {
    curvature curve = curvature_of(globe);
    vec3 at_m = {(float)map_m.x, 0, (float)map_m.z};
    curvature_to_drawn(&curve, at_m, at_m);
    return curve.is_round ? (scarp_vec3){at_m[0], map_m.y + at_m[1], at_m[2]} : map_m;
}

scarp_vec3 scarp_globe_to_map(const scarp_globe *globe, scarp_vec3 drawn_m) {
    curvature curve = curvature_of(globe);
    return curvature_to_map(&curve, drawn_m);
}
