#include "app/common/scene/viewpoint.h"

#include "app/common/scene/height_grid.h"
#include "base/angles.h"

#include <stdlib.h>

enum { DIRECTIONS = 16, POINTS_A_SIDE = 24, SHORTLIST = 8, REFINED_A_SIDE = 5 };

/// About where the sun is at the default time.
static const double SUN_YAW_DEG = 250;

typedef struct view_search {
    const scene *world;
    height_grid grid;
    double cell_m, span_m;
} view_search;

typedef struct viewpoint {
    scarp_vec2 at_m;
    double yaw_deg, score;
} viewpoint;

static bool is_dry(const view_search *search, double height_m) {
    const scarp_look *look = &search->world->look;
    return look->no_sea ? !isnan(height_m) : height_m > look->sea_level_m;
}

/// Adds up the angle that ground takes on screen along a ray, counting far ground for more. With
/// `exact`, near ground is the true surface, which may hide what the coarse grid shows.
static double ray_score(const view_search *search, scarp_vec3 eye_m, double yaw_deg, bool exact) {
    scarp_vec3 ahead = axes_of(yaw_deg, 0).ahead;
    double highest = -0.5; // As a slope; lower ground is off the screen.
    double score = 0;
    double far_m = search->span_m / 4;
    double near_m = exact ? fmin(2, search->cell_m) : search->cell_m;
    while (near_m < 2 * far_m) {
        scarp_vec2 at_m = {eye_m.x + ahead.x * near_m, eye_m.z + ahead.z * near_m};
        bool close = exact && near_m < 2 * search->cell_m;
        double height_m = close ? scarp_terrain_height_m(search->world->terrain, at_m)
                                : height_grid_height_m(&search->grid, at_m);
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
static bool is_shaded(const view_search *search, scarp_vec3 eye_m) {
    return !scarp_terrain_line_of_sight(
        search->world->terrain, eye_m,
        vec3_step(eye_m, axes_of(SUN_YAW_DEG, 15).ahead, 8 * search->cell_m));
}

/// Whether the first steps lead over ground that can be walked.
static bool is_walkable(const view_search *search, scarp_vec3 eye_m, double yaw_deg) {
    for (int step = 0; step < 3; step++) {
        scarp_vec3 at_m =
            vec3_step(eye_m, axes_of(yaw_deg, 0).ahead, step * fmin(4, search->cell_m));
        if (!(scarp_terrain_slope_deg(search->world->terrain, (scarp_vec2){at_m.x, at_m.z}) < 30)) {
            return false;
        }
    }
    return true;
}

static viewpoint best_direction(const view_search *search, scarp_vec2 at_m, double ground_m,
                                bool exact) {
    double rays[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        rays[i] = ray_score(search, (scarp_vec3){at_m.x, ground_m + EYE_HEIGHT_M, at_m.z},
                            360.0 * i / DIRECTIONS, exact);
    }
    viewpoint best = {at_m, 0, 0};
    for (int i = 0; i < DIRECTIONS; i++) {
        double yaw_deg = 360.0 * i / DIRECTIONS;
        double score =
            rays[(i + DIRECTIONS - 1) % DIRECTIONS] + rays[i] + rays[(i + 1) % DIRECTIONS];
        // Looking into the afternoon sun flattens the land to a silhouette.
        score *= 1 - 0.3 * fmax(0, cos((yaw_deg - SUN_YAW_DEG) * RADIANS_PER_DEGREE));
        best = score > best.score ? (viewpoint){at_m, yaw_deg, score} : best;
    }
    return best;
}

static void insert_ranked(viewpoint shortlist[SHORTLIST], viewpoint entry) {
    for (int i = 0; i < SHORTLIST; i++) {
        if (entry.score > shortlist[i].score) {
            viewpoint beaten = shortlist[i];
            shortlist[i] = entry;
            entry = beaten;
        }
    }
}

static void fill_shortlist(const view_search *search, viewpoint shortlist[SHORTLIST]) {
    scarp_area area_m = search->grid.area_m;
    for (int row = 0; row < POINTS_A_SIDE; row++) {
        for (int col = 0; col < POINTS_A_SIDE; col++) {
            scarp_vec2 at_m = {
                area_m.min.x + (area_m.max.x - area_m.min.x) * (col + 2.5) / (POINTS_A_SIDE + 4),
                area_m.min.z + (area_m.max.z - area_m.min.z) * (row + 2.5) / (POINTS_A_SIDE + 4)};
            double ground_m = height_grid_height_m(&search->grid, at_m);
            if (is_dry(search, ground_m)) {
                insert_ranked(shortlist, best_direction(search, at_m, ground_m, false));
            }
        }
    }
}

/// Tries the true ground around a spot, for a place to stand whose view nothing near blocks.
static viewpoint refine(const view_search *search, viewpoint near) {
    scarp_terrain *terrain = search->world->terrain;
    viewpoint best = {near.at_m, near.yaw_deg, -1};
    for (int i = 0; i < REFINED_A_SIDE * REFINED_A_SIDE; i++) {
        int col = i % REFINED_A_SIDE - REFINED_A_SIDE / 2;
        int row = i / REFINED_A_SIDE - REFINED_A_SIDE / 2;
        viewpoint tried = {
            {near.at_m.x + col * search->cell_m / 2, near.at_m.z + row * search->cell_m / 2},
            near.yaw_deg,
            0};
        double ground_m = scarp_terrain_height_m(terrain, tried.at_m);
        if (!is_dry(search, ground_m)) {
            continue;
        }
        scarp_vec3 eye_m = {tried.at_m.x, ground_m + EYE_HEIGHT_M, tried.at_m.z};
        for (int side = -1; side <= 1; side++) {
            tried.score += ray_score(search, eye_m, near.yaw_deg + side * 25, true);
        }
        tried.score *= is_walkable(search, eye_m, near.yaw_deg) ? 1 : 0.01;
        tried.score *= tried.score > best.score && is_shaded(search, eye_m) ? 0.5 : 1;
        best = tried.score > best.score ? tried : best;
    }
    return best;
}

static viewpoint find_best(const view_search *search) {
    scarp_area area_m = search->grid.area_m;
    viewpoint best = {
        {(area_m.min.x + area_m.max.x) / 2, (area_m.min.z + area_m.max.z) / 2}, 0, -1};
    viewpoint shortlist[SHORTLIST];
    for (int i = 0; i < SHORTLIST; i++) {
        shortlist[i] = best;
    }
    fill_shortlist(search, shortlist);
    for (int i = 0; i < SHORTLIST; i++) {
        viewpoint refined = refine(search, shortlist[i]);
        best = refined.score > best.score ? refined : best;
    }
    return best;
}

void viewpoint_clear_view(scene *world, const scarp_camera *camera) {
    const double tree_m = 30;
    const double side_m = 50;
    scarp_vec3 eye_m = camera->eye_m;
    if (eye_m.y >
        scarp_terrain_height_m(world->data, (scarp_vec2){eye_m.x, eye_m.z}) + 2 * tree_m) {
        return;
    }
    // Out to where the treetops sink below a line a little under the middle of the picture.
    scarp_vec3 ahead = axes_of(camera->yaw_deg, 0).ahead;
    double rise = tan(fmax(camera->pitch_deg - 5, 5) * RADIANS_PER_DEGREE);
    double far_m = side_m;
    for (int step = 2; step <= 8; step++) {
        scarp_vec3 at_m = vec3_step(camera->eye_m, ahead, step * side_m);
        double ground_m = scarp_terrain_height_m(world->data, (scarp_vec2){at_m.x, at_m.z});
        double sight_m = camera->eye_m.y + rise * step * side_m;
        if (ground_m > sight_m) {
            break; // The ground itself is what is seen.
        }
        far_m = ground_m + tree_m > sight_m ? step * side_m : far_m;
    }
    scarp_vec3 near = vec3_step(camera->eye_m, ahead, side_m - 5);
    scarp_vec3 far = vec3_step(camera->eye_m, ahead, far_m - 5);
    world->look.glade_m =
        (scarp_area){{fmin(near.x, far.x) - side_m, fmin(near.z, far.z) - side_m},
                     {fmax(near.x, far.x) + side_m, fmax(near.z, far.z) + side_m}};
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
    const scarp_vec2 origin_m = {0};
    at_m = !at_m && scene_is_endless(world) ? &origin_m : at_m; // A search would fetch many tiles.
    view_search search = {.world = world};
    if (!coarse_grid_read(&search.grid, scarp_terrain_source(world->terrain),
                          at_m ? *at_m : origin_m, 0, error)) {
        return false;
    }
    scarp_area area_m = search.grid.area_m;
    search.cell_m = fmax(search.grid.spacing_m.x, search.grid.spacing_m.z);
    search.span_m = fmax(area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z);
    viewpoint best =
        at_m ? best_direction(&search, *at_m, scarp_terrain_height_m(world->terrain, *at_m), true)
             : find_best(&search);
    free(search.grid.heights_m);

    double ground_m = scarp_terrain_height_m(world->terrain, best.at_m);
    camera->eye_m = (scarp_vec3){
        best.at_m.x, (isnan(ground_m) ? world->look.high_m : ground_m) + EYE_HEIGHT_M, best.at_m.z};
    camera->yaw_deg = best.yaw_deg;
    camera->pitch_deg = -7;
    viewpoint_clear_view(world, camera);
    return true;
}

/// The least view of given directions that holds some points: a plane on each side of them.
typedef struct view_fit {
    frame_axes axes;
    double tangents[2];     ///< Across and up.
    double reaches_m[2][2]; ///< For each of those, where its two planes meet their axis.
} view_fit;

static void fit_point(view_fit *fit, scarp_vec3 point_m) {
    for (int i = 0; i < 4; i++) {
        double off_m = vec3_dot(point_m, i / 2 ? fit->axes.up : fit->axes.right);
        double reach_m =
            (i % 2 ? off_m : -off_m) - fit->tangents[i / 2] * vec3_dot(point_m, fit->axes.ahead);
        fit->reaches_m[i / 2][i % 2] = fmax(fit->reaches_m[i / 2][i % 2], reach_m);
    }
}

/// Moves the camera to where it sees all of the data, down to `floor_m`.
static void frame_data(const scene *world, const height_grid *grid, double floor_m,
                       scarp_camera *camera) {
    const scarp_view *view = &world->view;
    double tan_y = 0.9 * tan(camera->fov_deg / 2 * RADIANS_PER_DEGREE);
    view_fit fit = {axes_of(camera->yaw_deg, camera->pitch_deg),
                    {tan_y * view->width_px / view->height_px, tan_y},
                    {{NAN, NAN}, {NAN, NAN}}};
    int cols = (int)box_width(grid->box);
    for (int i = 0; i < box_area(grid->box); i++) {
        int row = i / cols;
        scarp_vec3 top_m = {fmin(i % cols * grid->spacing_m.x, grid->area_m.max.x),
                            grid->heights_m[i] * view->exaggeration,
                            fmin(row * grid->spacing_m.z, grid->area_m.max.z)};
        if (!isnan(top_m.y) || (i == box_area(grid->box) - 1 && isnan(fit.reaches_m[0][0]))) {
            fit_point(&fit, top_m);
            fit_point(&fit, (scarp_vec3){top_m.x, floor_m * view->exaggeration, top_m.z});
        }
    }
    scarp_vec3 eye_m = {0};
    double back_m = -INFINITY;
    for (int i = 0; i < 2; i++) {
        const double *ends_m = fit.reaches_m[i];
        eye_m = vec3_step(eye_m, i ? fit.axes.up : fit.axes.right, (ends_m[1] - ends_m[0]) / 2);
        back_m = fmax(back_m, (ends_m[0] + ends_m[1]) / (2 * fit.tangents[i]));
    }
    camera->eye_m = vec3_step(eye_m, fit.axes.ahead, -back_m);
    camera->eye_m.y /= view->exaggeration;
}

static bool frame_whole(scene *world, const option_numbers *look_deg, scarp_camera *camera,
                        scarp_error *error) {
    height_grid grid;
    if (!coarse_grid_read(&grid, scarp_terrain_source(world->terrain), (scarp_vec2){0}, 0, error)) {
        return false;
    }
    scarp_look *look = &world->look;
    scarp_vec2 size_m = grid.area_m.max;
    bool is_map = look->map != SCARP_MAP_NONE;
    if (look->shading == SCARP_SHADING_FULL && !is_map) {
        // A block is seen from a corner, with the afternoon sun on its left. A wide lens would make
        // a wedge of it.
        camera->yaw_deg = size_m.z > 1.2 * size_m.x ? 305 : 330;
        camera->pitch_deg = -32;
        camera->fov_deg /= 2;
        if (look->block_m == 0) {
            look->block_m = 0.025 * sqrt(size_m.x * size_m.z) / world->view.exaggeration;
        }
    } else {
        camera->yaw_deg = !is_map && size_m.z > 1.5 * size_m.x ? 90 : 0;
        camera->pitch_deg = is_map ? -90 : -45;
    }
    camera->yaw_deg = look_deg->count > 0 ? wrap_deg(look_deg->values[0]) : camera->yaw_deg;
    camera->pitch_deg = look_deg->count > 1 ? look_deg->values[1] : camera->pitch_deg;
    frame_data(world, &grid, look->low_m - look->block_m, camera);
    free(grid.heights_m);
    return true;
}

bool viewpoint_overview(scene *world, const option_numbers *look_deg, scarp_camera *camera,
                        scarp_error *error) {
    if (!scene_is_endless(world)) {
        return frame_whole(world, look_deg, camera, error);
    }
    if (!viewpoint_on_foot(world, NULL, camera, error)) {
        return false;
    }
    camera->eye_m.y += 250;
    camera->pitch_deg = 0;
    return true;
}
