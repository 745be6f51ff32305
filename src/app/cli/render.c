// `scarp render`: one picture, or one for each row of a path.
#include "app/camera_options.h"
#include "app/overwrite_check.h"
#include "app/path.h"
#include "app/picture.h"
#include "app/viewpoint.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

typedef struct render_settings {
    scene_options scene;
    const char *output, *depth, *path;
    camera_options camera;
    bool on_foot;
    int supersample;
} render_settings;

static bool write_colour(scene *world, int supersample, const char *path, scarp_error *error) {
    scarp_view asked = world->view;
    world->view.width_px *= supersample;
    world->view.height_px *= supersample;
    world->view.error_px *= supersample;
    bool drawn = scene_draw(world, true, error);
    world->view = asked;
    return drawn && picture_save_frame(path, world->frame.width_px, world->frame.height_px,
                                       supersample, error);
}

static bool write_frame(scene *world, int supersample, const char *colour_path,
                        const char *depth_path, scarp_error *error) {
    if (!write_colour(world, supersample, colour_path, error)) {
        return false;
    }
    // Depths cannot be averaged across a ridge, so they are drawn at the size asked for.
    return !depth_path || ((supersample == 1 || scene_draw(world, true, error)) &&
                           scene_write_depth(world, depth_path, error));
}

/// Puts the number before the extension: "out/a.png" becomes "out/a_00007.png".
static const char *numbered(const char *path, size_t number, char name[FILENAME_MAX]) {
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : path + strlen(path);
    snprintf(name, FILENAME_MAX, "%.*s_%05zu%s", (int)(extension - path), path, number, extension);
    return name;
}

static bool check_frame_names(const render_settings *settings, const invocation *call, size_t count,
                              scarp_error *error) {
    path_list outputs = {0};
    bool listed = true;
    for (size_t row = 0; row < count && listed; row++) {
        char name[FILENAME_MAX];
        listed =
            path_list_add(&outputs, numbered(settings->output, row, name)) &&
            (!settings->depth || path_list_add(&outputs, numbered(settings->depth, row, name)));
    }
    if (!listed) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the names of %zu frames", count);
    }
    bool safe = listed && overwrite_check(call, &outputs, error);
    path_list_free(&outputs);
    return safe;
}

static bool write_path(scene *world, const render_settings *settings, const table *path,
                       const scarp_reporter *reporter, scarp_error *error) {
    for (size_t row = 0; row < path->row_count; row++) {
        char colour[FILENAME_MAX];
        char depth[FILENAME_MAX];
        world->look.clock_s = path_place_camera(path, row, &world->view.camera);
        if (!write_frame(world, settings->supersample, numbered(settings->output, row, colour),
                         settings->depth ? numbered(settings->depth, row, depth) : NULL, error)) {
            return false;
        }
        reporter->progress(reporter->user, "drawing frames",
                           (double)(row + 1) / (double)path->row_count);
    }
    return true;
}

static bool place_camera(scene *world, const render_settings *settings,
                         const scarp_reporter *reporter, scarp_error *error) {
    const camera_options *given = &settings->camera;
    scarp_camera *camera = &world->view.camera;
    camera_options_set_lens(given, &world->view);
    if (settings->path) {
        return true;
    }
    bool on_foot =
        settings->on_foot || camera_options_have_height(given) || camera_options_have_aim(given);
    return (camera_options_have_place(given) ||
            (on_foot ? viewpoint_on_foot(world, NULL, camera, error)
                     : viewpoint_overview(world, camera, error))) &&
           camera_options_apply(given, world, reporter, error);
}

static bool check_settings(const render_settings *settings, scarp_error *error) {
    const scarp_view *view = &settings->scene.drawing.view;
    const char *extension = strrchr(settings->output, '.');
    const camera_options *camera = &settings->camera;
    if (camera_options_have_place(camera) + (settings->path != NULL) + settings->on_foot > 1) {
        fail(error, SCARP_BAD_ARGUMENT,
             "give only one of --camera, --lat-lon, --on-foot and --path");
    } else if (settings->path &&
               (camera_options_have_height(camera) || camera_options_have_aim(camera))) {
        fail(error, SCARP_BAD_ARGUMENT, "--path gives the camera's height and where it looks");
    } else if (settings->supersample * SDL_max(view->width_px, view->height_px) > MAX_SIDE_PX) {
        fail(error, SCARP_BAD_ARGUMENT, "--size times --supersample must be at most %d a side",
             MAX_SIDE_PX);
    } else if (extension && !strchr(extension, '/') && SDL_strcasecmp(extension, ".png") != 0) {
        fail(error, SCARP_BAD_ARGUMENT, "%s: pictures are PNG, so the name must end in .png",
             settings->output);
    } else {
        return picture_fits_memory(settings->supersample * view->width_px,
                                   settings->supersample * view->height_px, error);
    }
    return false;
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const render_settings *settings = options;
    table path = {0};
    scene world;
    bool done = camera_options_check(&settings->camera, error) && check_settings(settings, error) &&
                (!settings->path || (table_read(&path, settings->path, PATH_COLUMNS, error) &&
                                     check_frame_names(settings, call, path.row_count, error))) &&
                scene_open(&world, &settings->scene, call, NULL, error);
    if (done) {
        done = place_camera(&world, settings, &call->reporter, error) &&
               (settings->path ? write_path(&world, settings, &path, &call->reporter, error)
                               : write_frame(&world, settings->supersample, settings->output,
                                             settings->depth, error));
        scene_close(&world);
    }
    table_free(&path);
    return done;
}

#define FIELD(name) .offset = offsetof(render_settings, name)

static const option_row OPTIONS[] = {
    {"output", "OUT.png", "The picture", OPTION_OUTPUT, FIELD(output), .letter = 'o',
     .required = true},
    {"depth", "OUT.pfm", "Also writes metres along the view axis, with 0 for sky", OPTION_OUTPUT,
     FIELD(depth)},
    {"on-foot", NULL, "Looks from where the viewer would start", OPTION_FLAG, FIELD(on_foot)},
    {"path", "PATH.csv", "Writes OUT_00000.png and on, one for each row of t,x,y,z,yaw,pitch",
     OPTION_INPUT, FIELD(path)},
    {"supersample", "N", "Averages N by N samples for each pixel", OPTION_INTEGER,
     FIELD(supersample), .preset = "1", .min = 1, .max = 8},
    {0},
};

const command RENDER_COMMAND = {
    .name = "render",
    .operands = "[TERRAIN]",
    .summary = "Draws a picture, with no display",
    .details = "Without a camera it frames the whole terrain.",
    .example = "scarp render canyon.tif --time 18:30 --supersample 2 -o canyon.png",
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(render_settings),
    .groups = {{"Options", OPTIONS, 0},
               {"Camera", CAMERA_OPTIONS, offsetof(render_settings, camera)},
               SCENE_GROUPS(render_settings)},
    .run = run,
};
