#include "app/viewer/go_to.h"

#include "app/common/io/notation.h"
#include "app/common/scene/path.h"
#include "app/common/scene/place_search.h"
#include "base/reporter.h"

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

/// The first line is what was chosen, and the terminal gets the others too.
static void tell(void *user, const char *line) {
    viewer *app = user;
    report_note(&app->reporter, "%s", line);
    if (line[0] != ' ') {
        overlay_say(&app->overlay, "%c%s", SDL_toupper(line[0]), line + 1);
    }
}

bool go_to_typed(viewer *app, const char *text) {
    const scarp_dataset *dataset = app->world.dataset;
    bool has_degrees = dataset && scarp_dataset_describe(dataset).body != SCARP_BODY_UNKNOWN;
    scarp_degrees place;
    scarp_vec2 to_m = {0};
    scarp_vec3 eye_m = app->view.camera.eye_m;
    scarp_error error;
    double metres[2];
    const char *problem = NULL;
    if (!has_degrees) {
        bool is_read = options_split_numbers(text, ',', metres, 2) == 2 &&
                       fmax(fabs(metres[0]), fabs(metres[1])) <= MAX_COORDINATE_M;
        to_m = is_read ? (scarp_vec2){metres[0], metres[1]} : to_m;
        problem = is_read ? NULL : "This terrain has no latitudes; type X,Z in metres";
    } else if (read_place(text, &place) ||
               place_search(&app->world, &app->route, text, (scarp_vec2){eye_m.x, eye_m.z},
                            &(scarp_reporter){tell, .user = app}, &place, &error)) {
        problem =
            scarp_dataset_from_degrees(dataset, place, &to_m) ? NULL : "There is no data there";
    } else {
        error.message[0] = (char)SDL_toupper(error.message[0]);
        problem = error.message;
    }
    if (problem) {
        overlay_say(&app->overlay, "%s", problem);
    }
    return !problem && go_to(app, to_m);
}
