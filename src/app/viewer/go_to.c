#include "app/viewer/go_to.h"

#include "app/common/io/notation.h"
#include "app/common/scene/path.h"

#include <SDL.h>

bool go_to(viewer *app, scarp_vec2 to_m) {
    scarp_terrain *terrain = app->world.terrain;
    scarp_vec3 feet_m = app->character.player.feet_m;
    double there_m = scarp_terrain_height_m(terrain, to_m);
    double here_m = scarp_terrain_height_m(terrain, (scarp_vec2){feet_m.x, feet_m.z});
    tick_input *next = &app->input.next;
    // Endless ground that is still on its way lifts the player when it comes.
    if (isnan(there_m) && !scene_is_endless(&app->world)) {
        overlay_say(&app->overlay, "There is no data there");
        return false;
    }
    double rise_m = isnan(there_m - here_m) ? 0 : there_m - here_m;
    next->teleports = true;
    next->teleport_m = (scarp_vec3){to_m.x, next->controls.fly ? feet_m.y + rise_m : NAN, to_m.z};
    app->is_anchored = true;
    app->flight.is_flying = false;
    app->camera.left_s = 0;
    return true;
}

void go_home(viewer *app) {
    app->flight.is_flying = false;
    app->view.camera.fov_deg = app->home.fov_deg;
    map_camera_glide(&app->camera, app->home, app->is_home_on_foot);
}

void go_stand(viewer *app, scarp_vec2 at_m) {
    app->flight.is_flying = false;
    if (!map_camera_stand_at(&app->camera, at_m) &&
        !map_camera_stand_at(&app->camera, (scarp_vec2){app->home.eye_m.x, app->home.eye_m.z})) {
        overlay_say(&app->overlay, "There is no ground to stand on here");
    }
}

/// The point whose name is the text, or else the first whose name holds it.
static bool find_named(const track *route, const char *text, scarp_vec2 *at_m) {
    size_t length = strlen(text);
    bool found = false;
    for (int i = 0; i < route->point_count; i++) {
        const char *name = route->points[i].name;
        for (const char *at = name; *at; at++) {
            if ((!found && SDL_strncasecmp(at, text, length) == 0) ||
                (at == name && SDL_strcasecmp(name, text) == 0)) {
                *at_m = route->points[i].at_m;
                found = true;
            }
        }
    }
    return found;
}

bool go_to_typed(viewer *app, const char *text) {
    const scarp_dataset *dataset = app->world.dataset;
    bool has_degrees = dataset && scarp_dataset_describe(dataset).body != SCARP_BODY_UNKNOWN;
    scarp_degrees place;
    scarp_vec2 to_m = {0};
    double metres[2];
    const char *problem = NULL;
    if (!has_degrees) {
        bool is_read = options_split_numbers(text, ',', metres, 2) == 2 &&
                       fmax(fabs(metres[0]), fabs(metres[1])) <= MAX_COORDINATE_M;
        to_m = is_read ? (scarp_vec2){metres[0], metres[1]} : to_m;
        problem = is_read ? NULL : "This terrain has no latitudes; type X,Z in metres";
    } else if (read_place(text, &place)) {
        problem =
            scarp_dataset_from_degrees(dataset, place, &to_m) ? NULL : "There is no data there";
    } else if (!find_named(&app->route, text, &to_m)) {
        problem = "Type a latitude and a longitude, such as 36.0617, -112.1078, or a point's name";
    }
    if (problem) {
        overlay_say(&app->overlay, "%s", problem);
    }
    return !problem && go_to(app, to_m);
}
