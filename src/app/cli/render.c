// `scarp render`: one picture, or the frames of a path as pictures or as a film.
#include "app/cli/overwrite_check.h"
#include "app/cli/render_settings.h"
#include "app/common/scene/labels.h"
#include "app/common/scene/overlay_key.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/sky_paths.h"
#include "app/common/scene/track_lines.h"
#include "app/common/scene/viewpoint.h"
#include "app/products/film.h"
#include "app/products/map/map_sheet.h"
#include "app/products/panorama.h"
#include "base/look_rules.h"
#include "base/reporter.h"
#include "base/status.h"

typedef struct render_job {
    const render_settings *settings;
    scarp_reporter reporter;
    scene world;
    map_sheet sheet; ///< Only for --top.
    track route;
    track_lines *lines;
    labels names;
    float label_unit_px;
    bool has_placed_labels;
    scarp_view located; ///< The whole picture, and its look.
    scarp_look located_look;
    scarp_skyline skyline; ///< Only for --sun-path.
    canvas ui;
    film film;
    picture_file picture; ///< The frame that is being written, unless there is a film.
} render_job;

static void place_labels(render_job *job) {
    scarp_view view = job->located;
    point_px min = job->sheet.min;
    point_px max = job->settings->top ? job->sheet.max : (point_px){view.width_px, view.height_px};
    rect room = {(float)min.x, (float)min.y, (float)(max.x - min.x), (float)(max.y - min.y)};
    labels_update(&job->names,
                  &(labels_desc){&job->route, &job->world, &view, room, job->label_unit_px,
                                 INFINITY, &job->ui.panels,
                                 .with_map = job->settings->with_labels ||
                                             (job->settings->top && !job->settings->no_legend)});
}

static void draw_over(void *user, const scarp_view *tiled) {
    render_job *job = user;
    canvas_begin_tile(&job->ui, tiled, tiled->width_px / job->located.width_px,
                      (float)job->sheet.unit_px);
    if (job->settings->top) {
        map_sheet_draw(&job->sheet, &job->ui);
    }
    job->ui.scale = job->label_unit_px;
    if (job->settings->scene.drawing.answers.shows_sun_path) {
        sky_paths_draw(&job->ui, &job->located, &job->located_look, job->world.zone_h,
                       &job->skyline);
    }
    if (job->world.look.overlay != SCARP_OVERLAY_NONE && !job->settings->no_legend) {
        float margin_px = 10 * job->ui.scale;
        overlay_pin_draw(&job->ui, &job->world, &job->located);
        if (!job->settings->top) {
            overlay_key_draw_panel(&job->ui, &job->world, job->ui.width_px - margin_px,
                                   job->ui.height_px - margin_px);
        }
    }
    if (!job->has_placed_labels) { // Only now is it known what they must keep clear of.
        place_labels(job);
        job->has_placed_labels = true;
    }
    labels_draw(&job->names, &job->ui);
    canvas_end(&job->ui);
}

static bool write_strip(void *user, picture_strip strip, scarp_error *error) {
    render_job *job = user;
    return is_film(job->settings) ? film_write(&job->film, strip, error)
                                  : picture_write(&job->picture, strip, error);
}

static bool write_colour(render_job *job, const char *path, scarp_error *error) {
    const render_settings *settings = job->settings;
    const scarp_view *view = &job->world.view;
    tiled_frame_desc frame = {.supersample = settings->supersample,
                              .is_sequence = is_sequence(settings),
                              .draw_over = job->ui.program ? draw_over : NULL,
                              .take_strip = write_strip,
                              .user = job,
                              .reporter =
                                  is_sequence(settings) ? (scarp_reporter){0} : job->reporter};
    job->located = *view;
    job->located_look = job->world.look;
    scene_locate(&job->world, &job->located, &job->located_look);
    job->label_unit_px = (float)fmax(picture_unit_px(view), 1);
    job->has_placed_labels = false;
    if (settings->scene.drawing.answers.shows_sun_path) {
        scarp_observer eye =
            scene_observer(&job->world, scene_data_eye_m(&job->world, view->camera.eye_m));
        if (scarp_skyline_find(&eye, &job->skyline, error) != SCARP_OK) {
            return false;
        }
    }
    if (is_film(settings)) {
        return tiled_frame_draw(&job->world, &frame, error);
    }
    char xmp[PANORAMA_XMP_BYTES];
    picture_tags tags = {settings->top ? map_sheet_georef(&job->sheet) : (scarp_georef){0},
                         settings->panorama ? panorama_xmp(&job->world, xmp) : NULL};
    bool drawn =
        picture_begin(&job->picture, path, view->width_px, view->height_px, tags, error) &&
        (settings->panorama ? panorama_draw : tiled_frame_draw)(&job->world, &frame, error);
    return picture_end(&job->picture, drawn, error);
}

static bool write_frame(render_job *job, const char *colour_path, const char *depth_path,
                        scarp_error *error) {
    return write_colour(job, colour_path, error) &&
           (!depth_path ||
            tiled_frame_write_depth(&job->world, job->settings->supersample, depth_path, error));
}

/// Puts the number before the extension: "out/a.png" becomes "out/a_00007.png".
static const char *numbered(const char *path, size_t number, char name[PATH_LIMIT]) {
    const char *extension = path_extension(path);
    snprintf(name, PATH_LIMIT, "%.*s_%05zu%s", (int)(extension - path), path, number, extension);
    return name;
}

static bool check_frame_names(const render_settings *settings, const invocation *call, size_t count,
                              scarp_error *error) {
    path_list outputs = {0};
    bool listed = true;
    for (size_t row = 0; row < count && listed; row++) {
        char name[PATH_LIMIT];
        listed =
            (is_film(settings) || path_list_add(&outputs, numbered(settings->output, row, name))) &&
            (!settings->depth || path_list_add(&outputs, numbered(settings->depth, row, name)));
    }
    if (!listed) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the names of %zu frames", count);
    }
    bool safe = listed && overwrite_check(call, &outputs, error);
    path_list_free(&outputs);
    return safe;
}

static bool read_path(const render_settings *settings, const invocation *call, table *path,
                      scarp_error *error) {
    if (!table_read(path, settings->path, PATH_COLUMNS, error)) {
        return false;
    }
    if (options_given(&call->given, "lens") || options_given(&call->given, "fov")) {
        path_drop_if_constant(path, PATH_LENS);
    }
    if (options_given(&call->given, "time") || options_given(&call->given, "when")) {
        path_drop_if_constant(path, PATH_HOUR);
    }
    return (settings->fps == 0 || path_interpolate(path, settings->path, settings->fps, error)) &&
           check_frame_names(settings, call, path->row_count, error);
}

static bool finish_path(render_job *job, const invocation *call, table *path, scarp_error *error) {
    const render_settings *settings = job->settings;
    if (settings->move != MOVE_NONE) {
        return camera_move_path(path, settings->move, &job->world, &job->route,
                                settings->duration_s, frame_rate(settings), error) &&
               check_frame_names(settings, call, path->row_count, error);
    }
    return settings->through_ground || path_clear_ground(path, settings->path, settings->fps,
                                                         job->world.terrain, &job->reporter, error);
}

static bool write_path(render_job *job, const invocation *call, table *path, scarp_error *error) {
    const render_settings *settings = job->settings;
    scene *world = &job->world;
    if (!finish_path(job, call, path, error)) {
        return false;
    }
    double utc_s = world->look.utc_s;
    for (size_t row = 0; row < path->row_count; row++) {
        char picture[PATH_LIMIT];
        char depth[PATH_LIMIT];
        world->look.clock_s = path_place_camera(path, row, &world->view.camera);
        world->look.utc_s = utc_s;
        path_set_lens_and_hour(path, row, world->zone_h, &world->view, &world->look);
        if (!write_frame(job, numbered(settings->output, row, picture),
                         settings->depth ? numbered(settings->depth, row, depth) : NULL, error) ||
            report_progress(&job->reporter, "drawing frames", (int64_t)row + 1,
                            (int64_t)path->row_count, error) != SCARP_OK) {
            return false;
        }
    }
    return true;
}

/// A map with a track shows its lines and the points near them. A remote region is already just
/// that.
static scarp_area choose_crop_m(const render_job *job, const invocation *call) {
    const double least_margin_m = 250;
    scarp_area area_m = job->settings->crop_m;
    if (area_m.max.x > area_m.min.x || job->route.length_m == 0 ||
        scarp_dataset_path_kind(call->operands[0]) == SCARP_PATH_REMOTE) {
        return area_m;
    }
    scarp_area lines_m = area_m = job->route.area_m;
    double side_m = fmax(lines_m.max.x - lines_m.min.x, lines_m.max.z - lines_m.min.z);
    for (int i = 0; i < job->route.point_count; i++) {
        scarp_vec2 at_m = job->route.points[i].at_m;
        if (hypot(at_m.x - clamp(at_m.x, lines_m.min.x, lines_m.max.x),
                  at_m.z - clamp(at_m.z, lines_m.min.z, lines_m.max.z)) < side_m / 2) {
            area_m = area_enclose(area_m, (scarp_area){at_m, at_m});
        }
    }
    const scarp_source *source = scarp_terrain_source(job->world.terrain);
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, 0);
    double margin_m = 0.1 * side_m + fmax(least_margin_m, 2 * fmax(spacing_m.x, spacing_m.z));
    scarp_vec2 size_m = source_area_m(source).max;
    return (scarp_area){
        {fmax(area_m.min.x - margin_m, 0), fmax(area_m.min.z - margin_m, 0)},
        {fmin(area_m.max.x + margin_m, size_m.x), fmin(area_m.max.z + margin_m, size_m.z)}};
}

/// --look alone turns the block, unless it looks level or upward.
static bool turns_overview(const render_job *job) {
    const camera_options *given = &job->settings->camera;
    return given->look_deg.count && (given->look_deg.count == 1 || given->look_deg.values[1] < 0) &&
           !job->settings->on_foot && !job->settings->panorama &&
           !camera_options_have_place(given) && !camera_options_have_height(given) &&
           !scene_is_endless(&job->world);
}

static bool place_camera(render_job *job, const invocation *call, scarp_error *error) {
    const render_settings *settings = job->settings;
    const camera_options *given = &settings->camera;
    scene *world = &job->world;
    scarp_camera *camera = &world->view.camera;
    if (settings->top) {
        return map_sheet_make(&job->sheet, world, choose_crop_m(job, call), !settings->no_legend,
                              &job->reporter, error);
    }
    camera_options_set_lens(given, &world->view);
    if (settings->path) {
        return true;
    }
    if (turns_overview(job)) {
        return viewpoint_overview(world, &given->look_deg, camera, error);
    }
    bool on_foot = settings->on_foot || settings->panorama || camera_options_have_height(given) ||
                   camera_options_have_aim(given);
    if (job->route.length_m > 0 && !on_foot && !camera_options_have_place(given)) {
        track_frame(&job->route, world);
        return true;
    }
    return (camera_options_have_place(given) ||
            (on_foot ? viewpoint_on_foot(world, NULL, camera, error)
                     : viewpoint_overview(world, &given->look_deg, camera, error))) &&
           camera_options_apply(given, world, &job->route, &job->reporter, error);
}

/// North is in its middle, unless it is told where to look.
static void turn_to_panorama(render_job *job) {
    scene *world = &job->world;
    scarp_camera *camera = &world->view.camera;
    if (!camera_options_have_aim(&job->settings->camera)) {
        camera->yaw_deg = scene_locate(world, &world->view, &world->look).north_yaw_deg;
    }
    camera->fov_deg = PANORAMA_FOV_DEG;
}

static bool show_track(render_job *job, scarp_error *error) {
    if (!track_place(&job->route, &job->world, error)) {
        return false;
    }
    job->lines = track_lines_create(&job->world, &job->route, error);
    return job->lines;
}

/// The side of the remote region that a track chooses. Slopes need fine data at any picture size.
static int region_px(const drawing_options *drawing) {
    enum { USUAL_PX = 4096, MOST_PX = 16384 };
    int wanted_px = 2 * SDL_max(drawing->view.width_px, drawing->view.height_px);
    bool has_slopes = look_overlay_values(&drawing->look) == SCARP_OVERLAY_SLOPE;
    return has_slopes ? MOST_PX : SDL_clamp(wanted_px, USUAL_PX, MOST_PX);
}

static bool draw(render_job *job, const invocation *call, table *path, scarp_error *error) {
    const render_settings *settings = job->settings;
    scene_options options = camera_options_start(&settings->camera, settings->scene);
    options.in_tiles = true;
    if (settings->panorama && !options_given(&call->given, "size")) {
        options.drawing.view.width_px = PANORAMA_WIDTH_PX;
        options.drawing.view.height_px = PANORAMA_WIDTH_PX / 2;
    }
    track_choose_start(&job->route, &options.reading);
    if (settings->top && call->operand_count == 1 &&
        scarp_dataset_path_kind(call->operands[0]) == SCARP_PATH_REMOTE) {
        track_choose_region(&job->route, region_px(&options.drawing), &options.reading);
    }
    if (settings->top && options.drawing.look.map != SCARP_MAP_NONE) {
        options.drawing.detail = 0; // Invented relief would pass for data.
    }
    // From above, the mesh's error does not show in colour, but is as many pixels' widths of
    // height.
    if (settings->top && settings->depth && !options_given(&call->given, "pixel-error")) {
        options.drawing.view.error_px = 0.25;
    }
    if (!scene_open(&job->world, &options, call, NULL, error)) {
        return false;
    }
    if (options.reading.imagery_path && !scene_shows_imagery(&job->world)) {
        report_note(&job->reporter,
                    "--imagery is not drawn under --map or --shading; leave that out "
                    "to see it");
    }
    if (options.drawing.answers.shows_sun_path ||
        options.drawing.look.overlay == SCARP_OVERLAY_SUN_HOURS) {
        scene_adopt_today(&job->world, &job->world.look);
    }
    bool has_canvas = settings->tracks.count || settings->top || settings->with_labels ||
                      options.drawing.answers.shows_sun_path ||
                      options.drawing.look.overlay != SCARP_OVERLAY_NONE;
    bool done = (!has_canvas || canvas_create(&job->ui, error)) &&
                (!settings->tracks.count || show_track(job, error)) &&
                place_camera(job, call, error);
    if (done && settings->panorama) {
        done = scene_update_overlay(&job->world, error); // While the view still has a middle.
        turn_to_panorama(job);
    }
    done = done &&
           (is_sequence(settings) ? write_path(job, call, path, error)
                                  : write_frame(job, settings->output, settings->depth, error));
    canvas_destroy(&job->ui);
    labels_free(&job->names);
    track_lines_destroy(job->lines);
    map_sheet_free(&job->sheet);
    scene_close(&job->world);
    return done;
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const render_settings *settings = options;
    const scarp_view *view = &settings->scene.drawing.view;
    render_job job = {.settings = settings, .reporter = call->reporter};
    table path = {0};
    bool done = render_settings_check(settings, call, error) &&
                (!settings->path || read_path(settings, call, &path, error)) &&
                track_read(&job.route, settings->tracks.paths, settings->tracks.count,
                           &call->reporter, error) &&
                (!is_film(settings) || film_open(&job.film, settings->output, view->width_px,
                                                 view->height_px, frame_rate(settings), error)) &&
                draw(&job, call, &path, error);
    table_free(&path);
    track_free(&job.route);
    return film_close(&job.film, done, error);
}

const command RENDER_COMMAND = {
    .name = "render",
    .operands = "[TERRAIN]",
    .summary = "Draws a picture, a map or a film, with no display",
    .details = "Without a camera it frames the whole terrain.",
    .example = "scarp render canyon.tif --time 18:30 --supersample 2 -o canyon.png",
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(render_settings),
    .groups = {{"Options", RENDER_OPTIONS, 0},
               {"Camera", CAMERA_OPTIONS, offsetof(render_settings, camera)},
               SCENE_GROUPS(render_settings)},
    .run = run,
};
