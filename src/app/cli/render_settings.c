#include "app/cli/render_settings.h"

#include "app/cli/crop_option.h"
#include "app/common/gl/picture.h"
#include "app/common/scene/track.h"
#include "base/status.h"

static bool check_surround(const render_settings *settings, const invocation *call,
                           scarp_error *error) {
    const scarp_view *view = &settings->scene.drawing.view;
    const char *problem = NULL;
    if (settings->top && settings->scene.drawing.answers.shows_sun_path) {
        problem = "--top shows no sky for --sun-path; --overlay sun-hours maps the light";
    } else if (!settings->panorama) {
        return true;
    } else if (settings->top || is_sequence(settings) || settings->depth ||
               settings->camera.lens_mm > 0 || options_given(&call->given, "fov")) {
        problem = "--panorama does not go with --top, --path, --fly, --depth, --lens or --fov";
    } else if (options_given(&call->given, "size") && view->width_px != 2 * view->height_px) {
        problem = "a panorama's --size is twice as wide as high, such as 4096x2048";
    }
    return !problem || failed(error, SCARP_BAD_ARGUMENT, "%s", problem);
}

static bool check_sequence(const render_settings *settings, scarp_error *error) {
    const camera_options *camera = &settings->camera;
    bool has_pose = camera_options_have_height(camera) || camera_options_have_aim(camera);
    const char *problem = NULL;
    if (settings->move != MOVE_NONE && (settings->path || settings->top)) {
        problem = "give only one of --fly, --top and --path";
    } else if (settings->path && has_pose) {
        problem = "--path gives the camera's height and where it looks";
    } else if (settings->move == MOVE_TRACK &&
               (!settings->tracks.count || has_pose || camera_options_have_place(camera))) {
        problem = "--fly track needs --track, which gives the camera's place and where it looks";
    } else if (settings->fps > 0 && !is_sequence(settings)) {
        problem = "--fps needs --path or --fly";
    } else if (settings->through_ground && !settings->path) {
        problem = "--through-ground needs --path";
    } else if (settings->duration_s > 0 && settings->move == MOVE_NONE) {
        problem = "--duration needs --fly";
    } else if (is_film(settings) && frame_rate(settings) == 0) {
        return failed(error, SCARP_BAD_ARGUMENT, "%s: a film needs --path and --fps, or --fly",
                      settings->output);
    }
    return !problem || failed(error, SCARP_BAD_ARGUMENT, "%s", problem);
}

static bool check_settings(const render_settings *settings, scarp_error *error) {
    const scarp_view *view = &settings->scene.drawing.view;
    const scarp_look *look = &settings->scene.drawing.look;
    const camera_options *camera = &settings->camera;
    if (camera_options_have_place(camera) + (settings->path != NULL) + settings->on_foot +
            settings->top >
        1) {
        fail(error, SCARP_BAD_ARGUMENT,
             "give only one of --camera, --lat-lon, --on-foot, --top and --path");
    } else if (settings->top && (camera_options_have_height(camera) ||
                                 camera_options_have_aim(camera) || camera->lens_mm > 0)) {
        fail(error, SCARP_BAD_ARGUMENT, "--top has no camera to set; --crop chooses the ground");
    } else if (!settings->top && settings->crop_m.max.x > settings->crop_m.min.x) {
        fail(error, SCARP_BAD_ARGUMENT, "--crop needs --top");
    } else if (!settings->top && settings->no_legend && look->overlay == SCARP_OVERLAY_NONE) {
        fail(error, SCARP_BAD_ARGUMENT, "--no-legend needs --top or --overlay");
    } else if (look->overlay != SCARP_OVERLAY_NONE && look->shading != SCARP_SHADING_FULL) {
        fail(error, SCARP_BAD_ARGUMENT, "--overlay needs full shading");
    } else if (settings->scene.drawing.answers.observer.given &&
               look->overlay != SCARP_OVERLAY_VIEWSHED) {
        fail(error, SCARP_BAD_ARGUMENT, "--seen-from needs --overlay viewshed");
    } else if (settings->supersample * SDL_max(view->width_px, view->height_px) > MAX_SIDE_PX) {
        fail(error, SCARP_BAD_ARGUMENT, "--size times --supersample must be at most %d a side",
             MAX_SIDE_PX);
    } else if (!is_film(settings) && !picture_has_format(settings->output)) {
        fail(error, SCARP_BAD_ARGUMENT, "%s: the name must end in .png, .jpg, .tif or .mp4",
             settings->output);
    } else {
        return check_sequence(settings, error);
    }
    return false;
}

bool render_settings_check(const render_settings *settings, const invocation *call,
                           scarp_error *error) {
    return camera_options_check(&settings->camera, error) && check_settings(settings, error) &&
           check_surround(settings, call, error);
}

#define FIELD(name) .offset = offsetof(render_settings, name)

const option_row RENDER_OPTIONS[] = {
    {"output", "OUT.png", "The picture, as .png, .jpg or .tif, or the film, as .mp4", OPTION_OUTPUT,
     FIELD(output), .letter = 'o', .required = true},
    {"depth", "OUT.pfm", "Also writes metres along the view axis, with 0 for sky", OPTION_OUTPUT,
     FIELD(depth)},
    TRACK_OPTION(offsetof(render_settings, tracks)),
    {"on-foot", NULL, "Looks from where the viewer would start", OPTION_FLAG, FIELD(on_foot)},
    {"labels", NULL, "Names the summits, towns and lakes of --features that are in sight",
     OPTION_FLAG, FIELD(with_labels)},
    {"panorama", NULL, "All around the eye, for 360-degree viewers (default size: 4096x2048)",
     OPTION_FLAG, FIELD(panorama)},
    {"top", NULL, "A map: orthographic, with north up. A .tif is georeferenced", OPTION_FLAG,
     FIELD(top)},
    CROP_OPTION("Maps only this part: its north-west corner and its size, in metres",
                offsetof(render_settings, crop_m)),
    {"no-legend", NULL, "Leaves out the legend, and a map's margins, scale bar and north arrow",
     OPTION_FLAG, FIELD(no_legend)},
    {"path", "PATH.csv", "Writes OUT_00000.png and on, one for each row of t,x,y,z,yaw,pitch",
     OPTION_INPUT, FIELD(path)},
    {"fps", "N", "Draws N frames a second, with a path's rows as keyframes (30 for --fly)",
     OPTION_NUMBER, FIELD(fps), .min = 0.01, .max = 1000},
    {"fly", "orbit|track", "Films a turn around what is in view, or a flight along the --track",
     OPTION_CHOICE, FIELD(move), .min = MOVE_ORBIT},
    {"duration", "SECONDS", "How long --fly takes (default: 20 for an orbit, about 60 for a track)",
     OPTION_NUMBER, FIELD(duration_s), .min = 0.1, .max = 1e5},
    {"through-ground", NULL, "Does not raise the path where it goes under the ground", OPTION_FLAG,
     FIELD(through_ground)},
    {"supersample", "N", "Averages N by N samples for each pixel", OPTION_INTEGER,
     FIELD(supersample), .preset = "1", .min = 1, .max = 8},
    {0},
};
