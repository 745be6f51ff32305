// Measures how far a depth image is from the true terrain, in pixels. It shares no code with any
// renderer. Usage: race_surface_error HEIGHTS.r32 SIZE,SPACING DEPTH.pfm X,Y,Z,YAW,PITCH,FOV
//
// A pixel's error is the larger of two distances on screen: from the drawn point to the true
// surface above or below it, and from the view ray to any true ground that the ray passed under on
// its way there. The second exposes cracks, wrongly culled patches and missing tiles.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

/// A pixel that is further off than this is a hole.
#define HOLE_PX 16

typedef struct vec {
    double x, y, z;
} vec;

typedef struct span {
    double low, high;
} span;

typedef struct grid {
    float *heights_m;
    int size;
    double spacing_m, top_m, steepest;
} grid;

typedef struct camera {
    vec eye, right, up, ahead;
    double focal_px;
} camera;

static _Noreturn void give_up(const char *path, const char *why) {
    fprintf(stderr, "race_surface_error: %s: %s\n", path, why);
    exit(EXIT_FAILURE);
}

static double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// A cell may be split along either diagonal or filled bilinearly, so the truth is a span.
static bool ground_at(const grid *ground, double x_m, double z_m, span *height_m) {
    double u = x_m / ground->spacing_m;
    double v = z_m / ground->spacing_m;
    if (u < 0 || v < 0 || u >= ground->size - 1 || v >= ground->size - 1) {
        return false;
    }
    const float *corner = ground->heights_m + (size_t)v * (size_t)ground->size + (size_t)u;
    double a = corner[0];
    double b = corner[1];
    double c = corner[ground->size];
    double d = corner[ground->size + 1];
    u -= floor(u);
    v -= floor(v);
    double one = u > v ? a + (b - a) * u + (d - b) * v : a + (d - c) * u + (c - a) * v;
    double two =
        u + v < 1 ? a + (b - a) * u + (c - a) * v : d + (c - d) * (1 - u) + (b - d) * (1 - v);
    *height_m = (span){fmin(one, two), fmax(one, two)};
    return true;
}

/// The length on screen of a vertical step of `rise_m` from the eye-relative point `p`.
static double step_px(const camera *view, vec p, double rise_m) {
    vec q = {p.x, p.y + rise_m, p.z};
    double p_depth = dot(p, view->ahead);
    double q_depth = fmax(dot(q, view->ahead), 1e-3);
    return view->focal_px * hypot(dot(p, view->right) / p_depth - dot(q, view->right) / q_depth,
                                  dot(p, view->up) / p_depth - dot(q, view->up) / q_depth);
}

/// Marches a ray of unit depth, in steps that its clearance allows. Returns how far it went under
/// the ground before `depth_m`, or -1 if it never did.
static double error_along_px(const grid *ground, const camera *view, vec ray, double depth_m) {
    double flat = hypot(ray.x, ray.z);
    double closing = ground->steepest * flat + fabs(ray.y);
    double least_step = 0.25 * ground->spacing_m / fmax(flat, 1e-3);
    double side_m = ground->size * ground->spacing_m;
    double worst_px = -1;
    double t = 0.5;
    while (t < depth_m && worst_px < 4 * HOLE_PX) {
        vec p = {ray.x * t, ray.y * t, ray.z * t};
        vec at = {view->eye.x + p.x, view->eye.y + p.y, view->eye.z + p.z};
        if (fmin(at.x, at.z) < 0 || fmax(at.x, at.z) > side_m ||
            (at.y > ground->top_m && ray.y >= 0)) {
            break;
        }
        span height_m;
        double clearance_m = ground_at(ground, at.x, at.z, &height_m) ? at.y - height_m.low : 0;
        if (clearance_m < 0) {
            worst_px = fmax(worst_px, step_px(view, p, -clearance_m));
        }
        t += fmax(clearance_m / closing, fmax(fmin(least_step, t * 0.01), t * 0.001));
    }
    return worst_px;
}

/// `depth_m` is infinite for sky. Returns -1 where nothing is drawn and nothing is due.
static double error_px(const grid *ground, const camera *view, vec ray, double depth_m) {
    double worst_px = error_along_px(ground, view, ray, depth_m);
    vec p = {ray.x * depth_m, ray.y * depth_m, ray.z * depth_m};
    span height_m;
    if (isinf(depth_m) || !ground_at(ground, view->eye.x + p.x, view->eye.z + p.z, &height_m)) {
        return worst_px;
    }
    double y_m = view->eye.y + p.y;
    return fmax(worst_px, step_px(view, p, fmin(fmax(y_m, height_m.low), height_m.high) - y_m));
}

/// Closes the file.
static float *read_floats(FILE *file, size_t count, const char *path) {
    float *values = calloc(count, sizeof *values);
    if (!file || !values || fread(values, sizeof *values, count, file) != count) {
        give_up(path, "cannot read it all");
    }
    fclose(file);
    return values;
}

static void load_grid(grid *ground, const char *path) {
    size_t size = (size_t)ground->size;
    float *heights_m = read_floats(fopen(path, "rb"), size * size, path);
    ground->heights_m = heights_m;
    ground->top_m = -INFINITY;
    double rise_m = 0;
    for (size_t i = 0; i < size * size; i++) {
        ground->top_m = fmax(ground->top_m, heights_m[i]);
        if (i % size > 0 && i >= size) {
            rise_m = fmax(rise_m, hypotf(heights_m[i] - heights_m[i - 1],
                                         heights_m[i] - heights_m[i - size]));
        }
    }
    ground->steepest =
        fmin(fmax(rise_m / ground->spacing_m, 0.1), 4); // One cliff must not slow every ray.
}

static float *load_pfm(const char *path, int *width, int *height) {
    FILE *file = fopen(path, "rb");
    double order = 0;
    if (!file || fscanf(file, "Pf %d %d %lf", width, height, &order) != 3 || order >= 0 ||
        *width < 1 || *height < 1 || fgetc(file) == EOF) {
        give_up(path, "not a little-endian PFM of one channel");
    }
    return read_floats(file, (size_t)*width * (size_t)*height, path);
}

static camera make_camera(vec eye, double yaw, double pitch, double focal_px) {
    return (camera){eye,
                    {cos(yaw), 0, sin(yaw)},
                    {-sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)},
                    {sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)},
                    focal_px};
}

/// Replaces each depth with its error, drops the pixels that have none, and counts the rest.
static size_t measure(const grid *ground, const camera *view, float *depths_m, int width,
                      int height) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++) {
        float *depth_m = depths_m + (size_t)row * (size_t)width;
        for (int col = 0; col < width; col++, depth_m++) {
            double a = (col + 0.5 - 0.5 * width) / view->focal_px;
            double b = (row + 0.5 - 0.5 * height) / view->focal_px;
            vec ray = {view->ahead.x + a * view->right.x + b * view->up.x,
                       view->ahead.y + b * view->up.y,
                       view->ahead.z + a * view->right.z + b * view->up.z};
            *depth_m = (float)error_px(ground, view, ray, *depth_m > 0 ? *depth_m : INFINITY);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        if (depths_m[i] >= 0) {
            depths_m[count++] = depths_m[i];
        }
    }
    return count;
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

int main(int argc, char **argv) {
    grid ground = {0};
    vec eye;
    double yaw_deg = 0;
    double pitch_deg = 0;
    double fov_deg = 0;
    if (argc != 5 || sscanf(argv[2], "%d,%lf", &ground.size, &ground.spacing_m) != 2 ||
        ground.size < 2 || !(ground.spacing_m > 0) ||
        sscanf(argv[4], "%lf,%lf,%lf,%lf,%lf,%lf", &eye.x, &eye.y, &eye.z, &yaw_deg, &pitch_deg,
               &fov_deg) != 6) {
        give_up("usage", "HEIGHTS.r32 SIZE,SPACING DEPTH.pfm X,Y,Z,YAW,PITCH,FOV");
    }
    load_grid(&ground, argv[1]);
    int width = 0;
    int height = 0;
    float *values = load_pfm(argv[3], &width, &height);
    camera view = make_camera(eye, yaw_deg * RADIANS_PER_DEGREE, pitch_deg * RADIANS_PER_DEGREE,
                              0.5 * height / tan(fov_deg / 2 * RADIANS_PER_DEGREE));
    size_t count = measure(&ground, &view, values, width, height);
    if (count == 0) {
        give_up(argv[3], "shows no terrain from this camera");
    }
    qsort(values, count, sizeof *values, ascending);
    size_t holes = 0;
    while (holes < count && values[count - 1 - holes] > HOLE_PX) {
        holes++;
    }
    printf("{\"terrain_pixels\": %zu, \"p50_px\": %.3f, \"p99_px\": %.3f, \"holes\": %zu}\n", count,
           values[count / 2], values[count * 99 / 100], holes);
    free(values);
    free(ground.heights_m);
    return 0;
}
