#include "app/bench/driver_check.h"

#include "app/bench/reference_views.h"
#include "app/common/gl/target.h"
#include "app/common/scene/screen_point.h"
#include "base/status.h"

#include <scarp/terrain.h>
#include <stdlib.h>

/// One pixel is checked in each square of STEP_PX.
enum { WIDTH_PX = 320, HEIGHT_PX = 180, STEP_PX = 4 };

/// The mesh promises its error for all but this share of the pixels.
#define MOST_WRONG_SHARE 0.01

/// Twice the error that the views ask for, as the mesh's is measured at its vertices.
#define SLACK_PX 2.0

/// Plants must hide this share of the ground in a view that has them.
#define LEAST_PLANT_SHARE 0.02

typedef struct checker {
    scarp_terrain *terrain;
    scarp_renderer *renderer;
    target frame;
    float *depth_m;
} checker;

typedef struct tally {
    int pixels, wrong_depths, wrong_colours, plants;
} tally;

/// Along the view axis; infinite for the sky.
static double cast(const checker *check, const scarp_view *view, double x_px, double y_px) {
    scarp_vec3 ray = screen_ray(view, x_px, y_px);
    scarp_hit hit;
    return scarp_terrain_cast_ray(check->terrain, view->camera.eye_m, ray, REFERENCE_REACH_M, &hit)
               ? hit.distance_m / sqrt(vec3_dot(ray, ray))
               : INFINITY;
}

/// A depth is right if it lies among those of rays through the pixel, and a little above and below.
static void check_pixel(const checker *check, const reference_view *own, const scarp_view *view,
                        int x, int y, const uint8_t rgb[3], tally *sum) {
    double true_m = cast(check, view, x + 0.5, y + 0.5);
    double above_m = cast(check, view, x + 0.5, y + 0.5 - SLACK_PX);
    double below_m = cast(check, view, x + 0.5, y + 0.5 + SLACK_PX);
    double slack = 1 + SLACK_PX / focal_length_px(view);
    double near_m = fmin(true_m, fmin(above_m, below_m)) / slack;
    double far_m = fmax(true_m, fmax(above_m, below_m)) * slack;
    double drawn_m = check->depth_m[(HEIGHT_PX - 1 - y) * WIDTH_PX + x];
    drawn_m = drawn_m == 0 ? INFINITY : drawn_m;

    scarp_vec3 at_m = vec3_step(view->camera.eye_m, screen_ray(view, x + 0.5, y + 0.5), true_m);
    bool is_plant = !own->look.no_scatter && drawn_m < near_m;
    bool is_water = !own->look.no_sea && at_m.y < own->look.sea_level_m && drawn_m < near_m;
    sum->pixels++;
    sum->plants += is_plant;
    sum->wrong_depths += !(is_plant || is_water || (drawn_m >= near_m && drawn_m <= far_m));
    bool is_at_ridge = far_m > 1.5 * near_m;
    if (!is_at_ridge && !is_plant) {
        sum->wrong_colours += !own->has_colour(&own->look, isinf(true_m) ? NULL : &at_m, rgb);
    }
}

static bool draw(checker *check, const scarp_view *view, const scarp_look *look,
                 scarp_error *error) {
    if (scarp_renderer_load(check->renderer, view, look, error) != SCARP_OK ||
        !target_use(&check->frame, WIDTH_PX, HEIGHT_PX, error)) {
        return false;
    }
    scarp_renderer_draw(check->renderer);
    scarp_renderer_read_depth(check->renderer, check->depth_m);
    return scarp_renderer_check(check->renderer, error) == SCARP_OK;
}

static bool judge(const reference_view *own, tally sum, GLenum code, scarp_error *error) {
    const char *start = "the driver draws wrongly: the view";
    int most = (int)(MOST_WRONG_SHARE * sum.pixels);
    if (code != GL_NO_ERROR) {
        return failed(error, SCARP_UNSUPPORTED, "%s '%s' raised GL error 0x%04x", start, own->name,
                      code);
    }
    if (sum.wrong_depths > most || sum.wrong_colours > most) {
        return failed(error, SCARP_UNSUPPORTED,
                      "%s '%s' has %d wrong depths and %d wrong colours in %d pixels", start,
                      own->name, sum.wrong_depths, sum.wrong_colours, sum.pixels);
    }
    return own->look.no_scatter || sum.plants >= LEAST_PLANT_SHARE * sum.pixels ||
           failed(error, SCARP_UNSUPPORTED, "%s '%s' lacks its plants", start, own->name);
}

static bool check_view(checker *check, const reference_view *own, cJSON *views,
                       scarp_error *error) {
    scarp_view view = {own->camera,       WIDTH_PX,
                       HEIGHT_PX,         .error_px = SLACK_PX / 2,
                       .exaggeration = 1, .antialias = own->look.shading == SCARP_SHADING_FULL,
                       .cut = true};
    if (!draw(check, &view, &own->look, error)) {
        return false;
    }
    uint8_t *rgb = target_read_rgb(WIDTH_PX, HEIGHT_PX);
    if (!rgb) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for a picture");
    }
    tally sum = {0};
    for (int y = STEP_PX / 2; y < HEIGHT_PX; y += STEP_PX) {
        for (int x = STEP_PX / 2; x < WIDTH_PX; x += STEP_PX) {
            check_pixel(check, own, &view, x, y, rgb + 3 * (size_t)(y * WIDTH_PX + x), &sum);
        }
    }
    free(rgb);
    GLenum code = glGetError();
    bool passed = judge(own, sum, code, error);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "view", own->name);
    cJSON_AddNumberToObject(row, "pixels", sum.pixels);
    cJSON_AddNumberToObject(row, "wrong_depths", sum.wrong_depths);
    cJSON_AddNumberToObject(row, "wrong_colours", sum.wrong_colours);
    cJSON_AddNumberToObject(row, "gl_error", code);
    cJSON_AddBoolToObject(row, "passed", passed);
    cJSON_AddItemToArray(views, row);
    return passed;
}

/// Goes on after a fault, as the views that still pass help to find its cause.
static bool check_views(checker *check, cJSON *views, scarp_error *error) {
    bool passed = true;
    for (const reference_view *own = REFERENCE_VIEWS; own->name; own++) {
        passed &= check_view(check, own, views, passed ? error : &(scarp_error){0});
    }
    return passed;
}

bool driver_check(void *(*get_proc)(const char *name), scarp_mesh mesh, cJSON *views,
                  scarp_error *error) {
    checker check = {.depth_m = calloc((size_t)WIDTH_PX * HEIGHT_PX, sizeof(float))};
    if (!check.depth_m) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for a picture");
    }
    check.terrain = scarp_terrain_create(&(scarp_terrain_desc){.base = &REFERENCE_HILLS}, error);
    if (check.terrain) {
        scarp_renderer_desc desc = {get_proc, scarp_terrain_source(check.terrain), .mesh = mesh};
        check.renderer = scarp_renderer_create(&desc, error);
    }
    bool passed = check.renderer && check_views(&check, views, error);
    target_destroy(&check.frame);
    scarp_renderer_destroy(check.renderer);
    scarp_terrain_destroy(check.terrain);
    free(check.depth_m);
    return passed;
}
