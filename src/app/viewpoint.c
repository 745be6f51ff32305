#include "app/viewpoint.h"

#include "app/coarse_grid.h"
#include "base/angles.h"
#include "base/status.h"

#include <stdlib.h>

enum { DIRECTIONS = 16, SPOTS_ACROSS = 24, FINALISTS = 8, NUDGES_ACROSS = 5 };

/// About where the sun is at the default time.
static const double SUN_YAW_DEG = 250;

typedef struct scout {
    const scene *world;
    survey land;
    double cell_m, span_m;
} scout;

typedef struct spot {
    scarp_vec2 at_m;
    double yaw_deg, score;
} spot;

static bool is_dry(const scout *from, double height_m) {
    const scarp_look *look = &from->world->look;
    return look->no_sea ? !isnan(height_m) : height_m > look->sea_level_m;
}

/// Adds up the angle that ground takes on screen along a ray, counting far ground for more. With
/// `exact`, near ground is the true surface, which may hide what the survey promises.
static double ray_score(const scout *from, scarp_vec3 eye_m, double yaw_deg, bool exact) {
    scarp_vec3 ahead = axes_of(yaw_deg, 0).ahead;
    double highest = -0.5; // As a slope; lower ground is off the screen.
    double score = 0;
    double far_m = from->span_m / 4;
    double near_m = exact ? fmin(2, from->cell_m) : from->cell_m;
    while (near_m < 2 * far_m) {
        scarp_vec2 at_m = {eye_m.x + ahead.x * near_m, eye_m.z + ahead.z * near_m};
        bool close = exact && near_m < 2 * from->cell_m;
        double height_m = close ? scarp_terrain_height_m(from->world->terrain, at_m)
                                : survey_height_m(&from->land, at_m);
        double slope = fmin((height_m - eye_m.y) / near_m, 0.25);
        if (!isnan(height_m) && slope > highest) {
            score += (slope - highest) * sqrt(fmin(near_m / far_m, 1));
            highest = slope;
        }
        near_m *= close ? 2 : 1.2;
    }
    return score;
}

/// Whether higher ground stands between a spot and the afternoon sun.
static bool is_shaded(const scout *from, scarp_vec3 eye_m) {
    return !scarp_terrain_line_of_sight(
        from->world->terrain, eye_m,
        vec3_step(eye_m, axes_of(SUN_YAW_DEG, 15).ahead, 8 * from->cell_m));
}

/// Whether the first steps lead over ground that can be walked.
static bool is_safe(const scout *from, scarp_vec3 eye_m, double yaw_deg) {
    for (int step = 0; step < 3; step++) {
        scarp_vec3 at_m = vec3_step(eye_m, axes_of(yaw_deg, 0).ahead, step * fmin(4, from->cell_m));
        if (!(scarp_terrain_slope_deg(from->world->terrain, (scarp_vec2){at_m.x, at_m.z}) < 30)) {
            return false;
        }
    }
    return true;
}

static spot best_direction(const scout *from, scarp_vec2 at_m, double ground_m, bool exact) {
    double rays[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        rays[i] = ray_score(from, (scarp_vec3){at_m.x, ground_m + EYE_HEIGHT_M, at_m.z},
                            360.0 * i / DIRECTIONS, exact);
    }
    spot best = {at_m, 0, 0};
    for (int i = 0; i < DIRECTIONS; i++) {
        double yaw_deg = 360.0 * i / DIRECTIONS;
        double score =
            rays[(i + DIRECTIONS - 1) % DIRECTIONS] + rays[i] + rays[(i + 1) % DIRECTIONS];
        // Looking into the afternoon sun flattens the land to a silhouette.
        score *= 1 - 0.3 * fmax(0, cos((yaw_deg - SUN_YAW_DEG) * RADIANS_PER_DEGREE));
        best = score > best.score ? (spot){at_m, yaw_deg, score} : best;
    }
    return best;
}

static void keep_if_finalist(spot finalists[FINALISTS], spot candidate) {
    for (int i = 0; i < FINALISTS; i++) {
        if (candidate.score > finalists[i].score) {
            spot beaten = finalists[i];
            finalists[i] = candidate;
            candidate = beaten;
        }
    }
}

static void find_finalists(const scout *from, spot finalists[FINALISTS]) {
    scarp_area area_m = from->land.area_m;
    for (int row = 0; row < SPOTS_ACROSS; row++) {
        for (int col = 0; col < SPOTS_ACROSS; col++) {
            scarp_vec2 at_m = {
                area_m.min.x + (area_m.max.x - area_m.min.x) * (col + 2.5) / (SPOTS_ACROSS + 4),
                area_m.min.z + (area_m.max.z - area_m.min.z) * (row + 2.5) / (SPOTS_ACROSS + 4)};
            double ground_m = survey_height_m(&from->land, at_m);
            if (is_dry(from, ground_m)) {
                keep_if_finalist(finalists, best_direction(from, at_m, ground_m, false));
            }
        }
    }
}

/// Tries the true ground around a spot, for a place to stand whose view nothing near blocks.
static spot find_footing(const scout *from, spot near) {
    scarp_terrain *terrain = from->world->terrain;
    spot best = {near.at_m, near.yaw_deg, -1};
    for (int i = 0; i < NUDGES_ACROSS * NUDGES_ACROSS; i++) {
        int col = i % NUDGES_ACROSS - NUDGES_ACROSS / 2;
        int row = i / NUDGES_ACROSS - NUDGES_ACROSS / 2;
        spot tried = {{near.at_m.x + col * from->cell_m / 2, near.at_m.z + row * from->cell_m / 2},
                      near.yaw_deg,
                      0};
        double ground_m = scarp_terrain_height_m(terrain, tried.at_m);
        if (!is_dry(from, ground_m)) {
            continue;
        }
        scarp_vec3 eye_m = {tried.at_m.x, ground_m + EYE_HEIGHT_M, tried.at_m.z};
        for (int side = -1; side <= 1; side++) {
            tried.score += ray_score(from, eye_m, near.yaw_deg + side * 25, true);
        }
        tried.score *= is_safe(from, eye_m, near.yaw_deg) ? 1 : 0.01;
        tried.score *= tried.score > best.score && is_shaded(from, eye_m) ? 0.5 : 1;
        best = tried.score > best.score ? tried : best;
    }
    return best;
}

static spot find_spot(const scout *from) {
    scarp_area area_m = from->land.area_m;
    spot best = {{(area_m.min.x + area_m.max.x) / 2, (area_m.min.z + area_m.max.z) / 2}, 0, -1};
    spot finalists[FINALISTS];
    for (int i = 0; i < FINALISTS; i++) {
        finalists[i] = best;
    }
    find_finalists(from, finalists);
    for (int i = 0; i < FINALISTS; i++) {
        spot footing = find_footing(from, finalists[i]);
        best = footing.score > best.score ? footing : best;
    }
    return best;
}

/// Trees would hide the view that a spot was chosen for.
static scarp_area glade_before(spot start) {
    scarp_vec3 ahead = axes_of(start.yaw_deg, 0).ahead;
    scarp_vec2 middle_m = {start.at_m.x + 45 * ahead.x, start.at_m.z + 45 * ahead.z};
    return (scarp_area){{middle_m.x - 50, middle_m.z - 50}, {middle_m.x + 50, middle_m.z + 50}};
}

bool viewpoint_on_foot(scene *world, const scarp_vec2 *at_m, scarp_camera *camera,
                       scarp_error *error) {
    if (!world->dataset && !at_m) {
        // The procedural world is made to have a view from its origin.
        camera->eye_m = (scarp_vec3){
            0, scarp_terrain_height_m(world->terrain, (scarp_vec2){0}) + EYE_HEIGHT_M, 0};
        camera->yaw_deg = 0;
        camera->pitch_deg = 3;
        return true;
    }
    scout *from = malloc(sizeof *from);
    if (!from) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return false;
    }
    from->world = world;
    survey_take(&from->land, scarp_terrain_source(world->terrain), at_m ? *at_m : (scarp_vec2){0});
    from->cell_m = fmax(from->land.spacing_m.x, from->land.spacing_m.z);
    from->span_m = fmax(from->land.area_m.max.x - from->land.area_m.min.x,
                        from->land.area_m.max.z - from->land.area_m.min.z);
    spot best =
        at_m ? best_direction(from, *at_m, scarp_terrain_height_m(world->terrain, *at_m), true)
             : find_spot(from);
    free(from);
    if (!at_m) {
        world->look.glade_m = glade_before(best);
    }
    double ground_m = scarp_terrain_height_m(world->terrain, best.at_m);
    camera->eye_m = (scarp_vec3){
        best.at_m.x, (isnan(ground_m) ? world->look.high_m : ground_m) + EYE_HEIGHT_M, best.at_m.z};
    camera->yaw_deg = best.yaw_deg;
    camera->pitch_deg = -7;
    return true;
}

/// Finds where an eye must be, from the middle of a box, to see all eight corners with as much room
/// above them as below. Centring and backing away each disturb the other, so they take turns.
static scarp_vec3 eye_to_see_box(scarp_vec3 size_m, frame_axes axes, double tan_x, double tan_y) {
    double up_m = 0;
    double back_m = 0;
    scarp_vec3 corners_m[8];
    for (int i = 0; i < 8; i++) {
        corners_m[i] =
            (scarp_vec3){size_m.x * (i & 1 ? 0.5 : -0.5), size_m.y * (i & 2 ? 0.5 : -0.5),
                         size_m.z * (i & 4 ? 0.5 : -0.5)};
    }
    for (int round = 0; round < 24; round++) {
        double highest = -INFINITY;
        double lowest = INFINITY;
        for (int i = 0; round > 0 && i < 8; i++) {
            double slope = (vec3_dot(corners_m[i], axes.up) - up_m) /
                           (vec3_dot(corners_m[i], axes.ahead) + back_m);
            highest = fmax(highest, slope);
            lowest = fmin(lowest, slope);
        }
        up_m += round > 0 ? 0.2 * (highest + lowest) * back_m : 0;
        back_m = 0;
        for (int i = 0; i < 8; i++) {
            double least_m = fmax(fabs(vec3_dot(corners_m[i], axes.up) - up_m) / tan_y,
                                  fabs(vec3_dot(corners_m[i], axes.right)) / tan_x);
            back_m = fmax(back_m, least_m - vec3_dot(corners_m[i], axes.ahead));
        }
    }
    return vec3_step(vec3_step((scarp_vec3){0}, axes.up, up_m), axes.ahead, -back_m);
}

static void frame_whole(const scene *world, scarp_camera *camera) {
    const scarp_view *view = &world->view;
    const scarp_look *look = &world->look;
    scarp_vec2 ground_m = source_area_m(scarp_terrain_source(world->terrain)).max;
    scarp_vec3 size_m = {ground_m.x, (look->high_m - look->low_m) * view->exaggeration, ground_m.z};
    bool is_map = look->map != SCARP_MAP_NONE;
    camera->yaw_deg = !is_map && size_m.z > 1.5 * size_m.x ? 90 : 0;
    camera->pitch_deg = is_map ? -90 : -45;
    double tan_y = 0.95 * tan(camera->fov_deg / 2 * RADIANS_PER_DEGREE);
    scarp_vec3 eye_m = eye_to_see_box(size_m, axes_of(camera->yaw_deg, camera->pitch_deg),
                                      tan_y * view->width_px / view->height_px, tan_y);
    camera->eye_m = vec3_step(eye_m, size_m, 0.5);
    camera->eye_m.y = look->low_m + camera->eye_m.y / view->exaggeration;
}

bool viewpoint_overview(scene *world, scarp_camera *camera, scarp_error *error) {
    if (world->dataset) {
        frame_whole(world, camera);
        return true;
    }
    if (!viewpoint_on_foot(world, NULL, camera, error)) {
        return false;
    }
    camera->eye_m.y += 250;
    camera->pitch_deg = 0;
    return true;
}
