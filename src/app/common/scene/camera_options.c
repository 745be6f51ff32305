#include "app/common/scene/camera_options.h"

#include "app/common/io/console.h"
#include "app/common/io/notation.h"
#include "app/common/scene/height_grid.h"
#include "app/common/scene/path.h"
#include "app/common/scene/place_search.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/viewpoint.h"
#include "base/angles.h"
#include "base/status.h"

bool read_place_option(const char *text, void *field) {
    place_option *place = field;
    place->given = true;
    return read_place(text, &place->degrees);
}

/// Text with no word in it is a position, or a mistake in one.
static bool read_place_or_name(const char *text, void *field) {
    place_option *place = field;
    int letters = 0;
    for (const char *at = text; *at && letters < 3; at++) {
        letters = SDL_isalpha(*at) || (*at & 0x80) ? letters + 1 : 0;
    }
    bool is_position = read_place_option(text, field);
    place->name =
        !is_position && (letters == 3 || !strchr(text, ',')) && !SDL_isdigit(*text) && *text ? text
                                                                                             : NULL;
    place->degrees = is_position ? place->degrees : (scarp_degrees){0};
    return is_position || place->name;
}

bool camera_options_have_place(const camera_options *options) {
    return options->pose.count || options->place.given || options->at_m.count;
}

bool camera_options_have_height(const camera_options *options) {
    return options->pose.count || options->eye_m.count || options->altitude_m.count;
}

bool camera_options_have_aim(const camera_options *options) {
    return options->pose.count || options->look_deg.count || options->target.given;
}

bool camera_options_check(const camera_options *options, scarp_error *error) {
    int poses = options->pose.count > 0;
    const char *problem = NULL;
    if (poses + options->place.given > 1) {
        problem = "give only one of --lat-lon and --camera";
    } else if (poses + options->eye_m.count + options->altitude_m.count > 1) {
        problem = "give only one of --eye, --altitude and --camera";
    } else if (poses + (options->look_deg.count > 0) + options->target.given > 1) {
        problem = "give only one of --look, --look-at and --camera";
    } else if (fabs(options->pose.values[4]) > 90) {
        problem = "--camera needs a pitch from -90 to 90";
    } else if (fabs(options->look_deg.values[1]) > 90) {
        problem = "--look needs a pitch from -90 to 90";
    }
    return !problem || failed(error, SCARP_BAD_ARGUMENT, "%s", problem);
}

bool camera_options_check_standpoint(const camera_options *options, const char *what,
                                     scarp_error *error) {
    if (options->place.given == (options->at_m.count > 0)) {
        return failed(error, SCARP_BAD_ARGUMENT, "%s needs one of --lat-lon, --place and --at",
                      what);
    }
    return !(options->eye_m.count && options->altitude_m.count) ||
           failed(error, SCARP_BAD_ARGUMENT, "give only one of --eye and --altitude");
}

static scarp_vec2 middle_m(const scene *world) {
    scarp_vec2 size_m = scene_is_endless(world)
                            ? (scarp_vec2){0}
                            : source_area_m(scarp_terrain_source(world->terrain)).max;
    return (scarp_vec2){size_m.x / 2, size_m.z / 2};
}

static double ground_under_m(const scene *world, scarp_vec3 at_m) {
    return scarp_terrain_height_m(world->terrain, (scarp_vec2){at_m.x, at_m.z});
}

/// Finds the surface at a place. Its height is NaN where there is no data, unless that is needed.
static bool find_place(const scene *world, scarp_degrees place, bool needs_data, scarp_vec3 *at_m,
                       scarp_error *error) {
    scarp_degrees middle;
    if (!world->dataset || !scarp_dataset_to_degrees(world->dataset, middle_m(world), &middle)) {
        return failed(error, SCARP_BAD_INPUT,
                      "the terrain is not georeferenced; give the place in metres, not in degrees");
    }
    scarp_vec2 found_m = {0};
    bool is_near = scarp_dataset_from_degrees(world->dataset, place, &found_m);
    *at_m = (scarp_vec3){found_m.x, 0, found_m.z};
    at_m->y = is_near ? scene_surface_m(world, found_m) : NAN;
    if (!is_near || (needs_data && isnan(at_m->y))) {
        return failed(
            error, SCARP_BAD_INPUT,
            "there is no data at latitude %g, longitude %g; the terrain's middle is at %.5f,%.5f",
            place.latitude_deg, place.longitude_deg, middle.latitude_deg, middle.longitude_deg);
    }
    return true;
}

static bool place_eye(const camera_options *options, scene *world, scarp_error *error) {
    scarp_camera *camera = &world->view.camera;
    if (options->place.given) {
        scarp_vec3 at_m;
        if (!find_place(world, options->place.degrees, !options->altitude_m.count, &at_m, error) ||
            (!camera_options_have_aim(options) &&
             !viewpoint_on_foot(world, &(scarp_vec2){at_m.x, at_m.z}, camera, error))) {
            return false;
        }
        camera->eye_m = (scarp_vec3){at_m.x, at_m.y + EYE_HEIGHT_M, at_m.z};
    }
    if (options->altitude_m.count) {
        camera->eye_m.y = options->altitude_m.values[0];
    } else if (options->eye_m.count) {
        double surface_m = scene_surface_m(world, (scarp_vec2){camera->eye_m.x, camera->eye_m.z});
        camera->eye_m.y =
            (isnan(surface_m) ? world->look.high_m : surface_m) + options->eye_m.values[0];
    }
    return true;
}

static bool aim(const camera_options *options, scene *world, scarp_error *error) {
    scarp_view *view = &world->view;
    scarp_camera *camera = &view->camera;
    scarp_location here = scene_locate(world, view, &world->look);
    if (options->look_deg.count) {
        camera->yaw_deg =
            wrap_deg(options->look_deg.values[0] + (options->place.given ? here.north_yaw_deg : 0));
        camera->pitch_deg = options->look_deg.values[1];
    } else if (options->target.given) {
        scarp_vec3 at_m;
        if (!find_place(world, options->target.degrees, false, &at_m, error)) {
            return false;
        }
        scarp_vec3 to_m = scarp_globe_to_drawn(&view->globe, vec3_step(at_m, camera->eye_m, -1));
        double rise_m = isnan(to_m.y) ? 0 : to_m.y * view->exaggeration;
        camera->yaw_deg = yaw_deg_of(to_m);
        camera->pitch_deg = atan2(rise_m, hypot(to_m.x, to_m.z)) / RADIANS_PER_DEGREE;
    }
    return true;
}

scene_options camera_options_start(const camera_options *options, scene_options given) {
    given.start_name = options->place.name;
    given.reading.has_start = options->place.given && !options->place.name;
    given.reading.start = options->place.degrees;
    return given;
}

void camera_options_set_lens(const camera_options *options, scarp_view *view) {
    if (options->lens_mm > 0) {
        camera_set_lens(view, options->lens_mm);
    }
}

/// A landscape goes on past the data's edge as a plain, whose horizon could pass for the real one.
static void note_false_skyline(scene *world, const scarp_reporter *reporter) {
    enum { RAYS = 16 };
    const scarp_view *view = &world->view;
    const scarp_look *look = &world->look;
    double half_deg = view->camera.fov_deg / 2;
    if (scene_is_endless(world) || look->shading != SCARP_SHADING_FULL || look->block_m > 0 ||
        look->map != SCARP_MAP_NONE || fabs(view->camera.pitch_deg) > half_deg ||
        scene_locate(world, &world->view, &world->look).globe.past_horizon_m == 0) {
        return;
    }
    scarp_vec3 eye_m = scene_data_eye_m(world, view->camera.eye_m);
    double half_width = tan(half_deg * RADIANS_PER_DEGREE) * view->width_px / view->height_px;
    int open = 0;
    for (int i = 0; i < RAYS; i++) {
        double turn_deg = atan(half_width * ((2 * i + 1.0) / RAYS - 1)) / RADIANS_PER_DEGREE;
        scarp_vec3 ahead = axes_of(view->camera.yaw_deg + turn_deg, -0.5).ahead;
        open += !scarp_terrain_pick(world->data, &view->globe, eye_m, ahead, INFINITY, NULL);
    }
    if (open > 1) {
        report_note(reporter, "about %d%% of the skyline is an invented plain past the data's edge",
                    10 * ((10 * open + RAYS / 2) / RAYS));
    }
}

static bool look_up(place_option *place, const scene *world, const track *route, scarp_vec2 near_m,
                    const scarp_reporter *reporter, scarp_error *error) {
    return !place->name ||
           place_search(world, route, place->name, near_m, reporter, &place->degrees, error);
}

bool camera_options_apply(const camera_options *named, scene *world, const track *route,
                          const scarp_reporter *reporter, scarp_error *error) {
    camera_options found = *named;
    const camera_options *options = &found;
    scarp_camera *camera = &world->view.camera;
    if (options->pose.count) {
        const double *given = options->pose.values;
        camera->eye_m = (scarp_vec3){given[0], given[1], given[2]};
        camera->yaw_deg = given[3];
        camera->pitch_deg = given[4];
    } else if (!look_up(&found.place, world, route, middle_m(world), reporter, error) ||
               !place_eye(options, world, error) ||
               !look_up(&found.target, world, route, (scarp_vec2){camera->eye_m.x, camera->eye_m.z},
                        reporter, error) ||
               !aim(options, world, error)) {
        return false;
    } else if (camera_options_have_aim(options) && !options->altitude_m.count) {
        viewpoint_clear_view(world, camera);
    }
    double ground_m =
        camera_options_have_height(options) ? ground_under_m(world, camera->eye_m) : NAN;
    if (camera->eye_m.y < ground_m) {
        report_note(reporter, "the eye is %.1f m under the ground, which is at %.1f m there",
                    ground_m - camera->eye_m.y, ground_m);
    }
    note_false_skyline(world, reporter);
    return true;
}

bool camera_options_stand(const camera_options *options, const scene *world, const track *route,
                          const scarp_reporter *reporter, scarp_vec3 *eye_m, scarp_error *error) {
    place_option place = options->place;
    *eye_m = (scarp_vec3){options->at_m.values[0], 0, options->at_m.values[1]};
    if (place.given &&
        !(look_up(&place, world, route, middle_m(world), reporter, error) &&
          find_place(world, place.degrees, !options->altitude_m.count, eye_m, error))) {
        return false;
    }
    double surface_m = scene_data_surface_m(world, (scarp_vec2){eye_m->x, eye_m->z});
    eye_m->y = options->altitude_m.count
                   ? options->altitude_m.values[0]
                   : surface_m + (options->eye_m.count ? options->eye_m.values[0] : EYE_HEIGHT_M);
    if (eye_m->y < surface_m) {
        return failed(error, SCARP_BAD_INPUT,
                      "--altitude is under the ground, which is at %.1f m there", surface_m);
    }
    return !isnan(eye_m->y) ||
           failed(error, SCARP_BAD_INPUT, "there is no data at %g,%g", eye_m->x, eye_m->z);
}

#define FIELD(name) .offset = offsetof(camera_options, name)

// clang-format off
#define STANDING_ROWS \
    {"lat-lon", "LAT,LON", "Stands there: degrees north and east, or as 36.0617N 112.1078W", \
     OPTION_CUSTOM, FIELD(place), .parse = read_place_option, .expected = PLACE_EXPECTED}, \
    {"place", "NAME", "Stands at a summit, town, lake or track's point, in place of --lat-lon", \
     OPTION_CUSTOM, FIELD(place), .parse = read_place_or_name, .expected = "a name"}, \
    {"eye", "METRES", "The eye's height above the ground (default 1.7)", OPTION_NUMBERS, \
     FIELD(eye_m), .min = 0.1, .max = 1e7}, \
    {"altitude", "METRES", "The eye's height above the sea", OPTION_NUMBERS, FIELD(altitude_m), \
     .min = -1e5, .max = 1e7}
// clang-format on

const option_row STANDPOINT_OPTIONS[] = {
    STANDING_ROWS,
    {"at", "X,Z", "Stands there, in metres east and south of the north-west sample", OPTION_NUMBERS,
     FIELD(at_m), .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    {0},
};

const option_row CAMERA_OPTIONS[] = {
    STANDING_ROWS,
    {"look", "YAW[,PITCH]",
     "Degrees from north, which with --lat-lon is true north, and from level", OPTION_NUMBERS,
     FIELD(look_deg), .min = -360, .max = 360},
    {"look-at", "LAT,LON|NAME", "Looks at the ground there", OPTION_CUSTOM, FIELD(target),
     .parse = read_place_or_name, .expected = "a name, or " PLACE_EXPECTED},
    {"lens", "MM", "A 35 mm-equivalent focal length, in place of --fov", OPTION_NUMBER,
     FIELD(lens_mm), .min = 6, .max = 5000},
    {"camera", "X,Y,Z,YAW,PITCH", "Metres east, up and south; degrees from north and from level",
     OPTION_NUMBERS, FIELD(pose), .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    {0},
};
