#include "app/viewer/overlay/minimap.h"

#include "app/common/scene/track_lines.h"
#include "base/angles.h"
#include "base/clock.h"
#include "base/cover_source.h"

#include <SDL_timer.h>

static const colour WATER = 0x4673a0ffU;
static const colour PAINTED = 0x5a3c28ffU;
static const colour HOLE = 0x101010ffU;

/// During a stroke, the map is painted again this often.
static const double EDIT_PAUSE_MS = 500;

static void paint_texel(minimap_job *job, const scarp_legend *legend, int col, int row) {
    const height_grid *grid = &job->grid;
    scarp_texel at =
        box_nearest(grid->box, (scarp_texel){grid->box.min.x + col, grid->box.min.z + row});
    const float *here_m = &grid->heights_m[height_grid_index(grid, at)];
    int64_t cols = box_width(grid->box);
    double east = (here_m[at.x + 1 < grid->box.max.x] - here_m[-(at.x > grid->box.min.x)]) /
                  grid->spacing_m.x;
    double south = (here_m[at.z + 1 < grid->box.max.z ? cols : 0] -
                    here_m[at.z > grid->box.min.z ? -cols : 0]) /
                   grid->spacing_m.z;
    double light =
        isnan(east + south) ? 0.8 : 0.8 + 0.4 * tanh(east + south); // From the north-west.
    colour base_colour = WATER;
    if (job->look.no_sea || *here_m > job->look.sea_level_m) {
        base_colour = legend_colour(legend, (*here_m - legend->low) / (legend->high - legend->low));
    } else {
        light = 1;
    }
    uint8_t *texel = job->rgba[row * COARSE_GRID_SIDE + col];
    for (int i = 0; i < 3; i++) {
        texel[i] = (uint8_t)clamp((base_colour >> (24 - 8 * i) & 0xff) * light, 0, 255);
    }
    texel[3] = isnan(*here_m) ? 0 : 255;
}

static void tint(uint8_t texel[4], colour toward, double share) {
    for (int i = 0; i < 3; i++) {
        texel[i] = (uint8_t)(texel[i] + ((int)(toward >> (24 - 8 * i) & 0xff) - texel[i]) * share);
    }
}

/// A road covers little of a texel, so any paint at all shows.
static void paint_cover(minimap_job *job, int row) {
    const height_grid *grid = &job->grid;
    const scarp_source *control = &job->source->cover->control;
    scarp_texel first = {grid->box.min.x, grid->box.min.z + row};
    control_texel texels[COARSE_GRID_SIDE];
    control->fill(control->user, grid->level, (scarp_box){first, {grid->box.max.x, first.z + 1}},
                  texels);
    for (int col = 0; col < box_width(grid->box); col++) {
        uint8_t *texel = job->rgba[row * COARSE_GRID_SIDE + col];
        scarp_vec2 at_m = {(double)(first.x + col) * grid->spacing_m.x,
                           (double)first.z * grid->spacing_m.z};
        scarp_cover cover = scarp_terrain_cover(job->terrain, at_m);
        tint(texel, PAINTED, fmin(sqrt(texels[col].painted / 32.0), 1));
        tint(texel, cover.hole ? HOLE : WATER, cover.hole || !isnan(cover.lake_m));
    }
}

static int paint(void *user) {
    minimap_job *job = user;
    if (!coarse_grid_read(&job->grid, job->source, job->centre_m, job->zoom, NULL)) {
        return 0;
    }
    job->look.map = SCARP_MAP_HEIGHT;
    scarp_legend legend = scarp_look_legend(&job->look);
    for (int i = 0; i < COARSE_GRID_SIDE * COARSE_GRID_SIDE; i++) {
        paint_texel(job, &legend, i % COARSE_GRID_SIDE, i / COARSE_GRID_SIDE);
    }
    for (int row = 0; row < box_height(job->grid.box); row++) {
        paint_cover(job, row);
    }
    free(job->grid.heights_m);
    atomic_store(&job->done, true);
    return 0;
}

/// Waits here and not in `fill`, so that the viewer can quit meanwhile.
static int paint_when_ready(void *user) {
    enum { STEP_MS = 50, STEPS_AFTER_FAILURE = 40 };
    minimap_job *job = user;
    for (int steps_left = 0; !job->stops; SDL_Delay(STEP_MS)) {
        if (steps_left-- > 0) {
            continue;
        }
        scarp_readiness answer = coarse_grid_request(job->source, job->centre_m, job->zoom);
        if (answer == SCARP_READY) {
            return paint(job);
        }
        steps_left = answer == SCARP_FAILED ? STEPS_AFTER_FAILURE : 0;
    }
    return 0;
}

static bool is_out_of_date(const minimap *map, const scene *world) {
    const minimap_job *last = &map->job;
    scarp_vec3 eye_m = world->view.camera.eye_m;
    double strayed_m = fmax(fabs(eye_m.x - last->centre_m.x), fabs(eye_m.z - last->centre_m.z));
    return !last->source || last->zoom != map->zoom || last->look.no_sea != world->look.no_sea ||
           last->look.sea_level_m != world->look.sea_level_m ||
           ((scene_is_endless(world) || map->zoom > 0) &&
            strayed_m > (map->area_m.max.x - map->area_m.min.x) / 4);
}

/// Whether there were edits since the last call.
static bool take_edits(minimap *map, const scarp_source *heights) {
    const scarp_source *control = &heights->cover->control;
    scarp_area area_m;
    bool reshaped = heights->changed(heights->user, &map->revisions[0], &area_m);
    return control->changed(control->user, &map->revisions[1], &area_m) || reshaped;
}

static void upload_texture(minimap *map) {
    const height_grid *grid = &map->job.grid;
    if (!map->texture) {
        glGenTextures(1, &map->texture);
    }
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, map->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, COARSE_GRID_SIDE, COARSE_GRID_SIDE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, map->job.rgba);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    map->area_m = grid->area_m;
    map->right = (float)(((grid->area_m.max.x - grid->area_m.min.x) / grid->spacing_m.x + 1) /
                         COARSE_GRID_SIDE);
    map->bottom = (float)(((grid->area_m.max.z - grid->area_m.min.z) / grid->spacing_m.z + 1) /
                          COARSE_GRID_SIDE);
}

static void refresh(minimap *map, const scene *world, bool may_wait) {
    minimap_job *job = &map->job;
    const scarp_source *source = scarp_terrain_source(world->terrain);
    bool is_rested = may_wait || !job->source || clock_ms() > map->began_ms + EDIT_PAUSE_MS;
    if (!map->thread && ((is_rested && take_edits(map, source)) || is_out_of_date(map, world))) {
        map->began_ms = clock_ms();
        job->terrain = world->terrain;
        job->source = source;
        job->centre_m = (scarp_vec2){world->view.camera.eye_m.x, world->view.camera.eye_m.z};
        job->zoom = map->zoom;
        job->look = world->look;
        map->thread = may_wait ? NULL : SDL_CreateThread(paint_when_ready, "minimap", job);
        if (!map->thread) {
            paint(job);
        }
    }
    if (atomic_exchange(&job->done, false)) {
        SDL_WaitThread(map->thread, NULL);
        map->thread = NULL;
        upload_texture(map);
    }
}

void minimap_destroy(minimap *map) {
    map->job.stops = true;
    SDL_WaitThread(map->thread, NULL);
    if (map->texture) {
        glDeleteTextures(1, &map->texture);
    }
}

static void draw_marker(const minimap *map, canvas *ui, const scene *world) {
    const scarp_camera *camera = &world->view.camera;
    scarp_area area_m = map->area_m;
    rect box = map->box;
    float x = box.x + box.width * (float)clamp((camera->eye_m.x - area_m.min.x) /
                                                   (area_m.max.x - area_m.min.x),
                                               0, 1);
    float y = box.y + box.height * (float)clamp((camera->eye_m.z - area_m.min.z) /
                                                    (area_m.max.z - area_m.min.z),
                                                0, 1);
    for (int pass = 0; pass < 2; pass++) {
        scarp_vec3 ahead = axes_of(camera->yaw_deg, 0).ahead;
        float tip_x = x + (float)ahead.x * 7 * ui->scale;
        float tip_y = y + (float)ahead.z * 7 * ui->scale;
        for (int side = -1; side <= 1; side += 2) {
            scarp_vec3 wing = axes_of(camera->yaw_deg + side * 140, 0).ahead;
            float wing_x = x + (float)wing.x * 6 * ui->scale;
            float wing_y = y + (float)wing.z * 6 * ui->scale;
            float width_px = (pass ? 2.5F : 5) * ui->scale;
            canvas_line(ui, tip_x, tip_y, wing_x, wing_y, width_px, pass ? INK : 0x10151cffU);
            canvas_line(ui, x, y, wing_x, wing_y, width_px, pass ? INK : 0x10151cffU);
        }
    }
}

/// Leaves out vertices that are within a pixel or two of the last, and cuts lines at the map's edge
/// (Liang and Barsky 1984).
static void draw_route(const minimap *map, canvas *ui, const track *route) {
    scarp_area area_m = map->area_m;
    const double size_px[] = {map->box.width, map->box.height};
    double from[2] = {0};
    for (int i = 0; i < route->vertex_count; i++) {
        const track_vertex *vertex = &route->vertices[i];
        double to[] = {size_px[0] * (vertex->at_m.x - area_m.min.x) / (area_m.max.x - area_m.min.x),
                       size_px[1] * (vertex->at_m.z - area_m.min.z) /
                           (area_m.max.z - area_m.min.z)};
        double step[] = {to[0] - from[0], to[1] - from[1]};
        if (!vertex->starts_line && fabs(step[0]) + fabs(step[1]) < 2) {
            continue;
        }
        double enter = 0;
        double leave = 1;
        for (int axis = 0; axis < 2; axis++) {
            double low = -from[axis] / step[axis];
            double high = (size_px[axis] - from[axis]) / step[axis];
            enter = fmax(enter, fmin(low, high));
            leave = fmin(leave, fmax(low, high));
        }
        if (!vertex->starts_line && enter < leave) {
            canvas_line(ui, map->box.x + (float)(from[0] + enter * step[0]),
                        map->box.y + (float)(from[1] + enter * step[1]),
                        map->box.x + (float)(from[0] + leave * step[0]),
                        map->box.y + (float)(from[1] + leave * step[1]), 2 * ui->scale,
                        TRACK_COLOUR);
        }
        memcpy(from, to, sizeof from);
    }
}

bool minimap_set_zoom(minimap *map, const scene *world, int zoom) {
    int before = map->zoom;
    map->zoom = SDL_clamp(zoom, 0, coarse_grid_most_zoom(scarp_terrain_source(world->terrain)));
    return map->zoom != before;
}

void minimap_draw(minimap *map, canvas *ui, const scene *world, const track *route, bool may_wait) {
    refresh(map, world, may_wait);
    double width_m = map->area_m.max.x - map->area_m.min.x;
    double depth_m = map->area_m.max.z - map->area_m.min.z;
    if (!(width_m > 0 && depth_m > 0)) {
        return;
    }
    float margin = 12 * ui->scale;
    float room_px = fminf(ui->height_px, ui->width_px);
    float side_px =
        map->size == MINIMAP_LARGE ? 0.7F * room_px : fminf(170 * ui->scale, room_px / 3);
    float width_px = roundf(side_px * (float)clamp(width_m / depth_m, 0.1, 1));
    rect box = {roundf(ui->width_px - margin - width_px - 3 * ui->scale),
                roundf(margin + 3 * ui->scale), width_px,
                roundf(side_px * (float)clamp(depth_m / width_m, 0.1, 1))};
    float rim = 3 * ui->scale;
    canvas_panel(ui, (rect){box.x - rim, box.y - rim, box.width + 2 * rim,
                            box.height + 2 * rim + 18 * ui->scale});
    canvas_picture(ui, box, map->texture, map->right, map->bottom);
    char span[40];
    snprintf(span, sizeof span,
             width_m < 1000  ? "%.3g m across"
             : width_m < 1e6 ? "%.3g km across"
                             : "%.0f km across",
             width_m < 1000 ? width_m : width_m / 1000);
    canvas_text(ui, box.x + box.width, box.y + box.height + 10 * ui->scale, 1, FAINT_INK, span);
    map->box = box;
    draw_route(map, ui, route);
    draw_marker(map, ui, world);
}

bool minimap_place_at(const minimap *map, float x_px, float y_px, scarp_vec2 *at_m) {
    double across = (x_px - map->box.x) / map->box.width;
    double down = (y_px - map->box.y) / map->box.height;
    *at_m = (scarp_vec2){map->area_m.min.x + across * (map->area_m.max.x - map->area_m.min.x),
                         map->area_m.min.z + down * (map->area_m.max.z - map->area_m.min.z)};
    return across >= 0 && across <= 1 && down >= 0 && down <= 1;
}
