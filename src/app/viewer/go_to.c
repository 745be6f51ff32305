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
    return true;
}

static void set_asking(viewer *app, bool is_asking) {
    app->is_asking = is_asking;
    app->typed[0] = '\0';
    SDL_zeroa(app->input.down);
    (is_asking ? SDL_StartTextInput : SDL_StopTextInput)();
}

void go_to_ask(viewer *app) {
    if (!app->settings->replay) {
        set_asking(app, true);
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

static void go_to_typed(viewer *app) {
    const scarp_dataset *dataset = app->world.dataset;
    bool has_degrees = dataset && scarp_dataset_describe(dataset).body != SCARP_BODY_UNKNOWN;
    scarp_degrees place;
    scarp_vec2 to_m = {0};
    double metres[2];
    const char *problem = NULL;
    if (!has_degrees) {
        bool is_read = options_split_numbers(app->typed, ',', metres, 2) == 2 &&
                       fmax(fabs(metres[0]), fabs(metres[1])) <= MAX_COORDINATE_M;
        to_m = is_read ? (scarp_vec2){metres[0], metres[1]} : to_m;
        problem = is_read ? NULL : "This terrain has no latitudes; type X,Z in metres";
    } else if (read_place(app->typed, &place)) {
        problem =
            scarp_dataset_from_degrees(dataset, place, &to_m) ? NULL : "There is no data there";
    } else if (!find_named(&app->route, app->typed, &to_m)) {
        problem = "Type a latitude and a longitude, such as 36.0617, -112.1078, or a point's name";
    }
    if (problem) {
        overlay_say(&app->overlay, "%s", problem);
    } else if (go_to(app, to_m)) {
        set_asking(app, false);
    }
}

static void add_text(viewer *app, const char *text) {
    size_t used = strlen(app->typed);
    SDL_utf8strlcpy(app->typed + used, text, sizeof app->typed - used);
    app->typed[strcspn(app->typed, "\r\n")] = '\0';
}

static void erase_character(char *text) {
    size_t size = strlen(text);
    while (size > 0 && (text[--size] & 0xc0) == 0x80) {
    }
    text[size] = '\0';
}

bool go_to_take_event(viewer *app, const SDL_Event *event) {
    if (!app->is_asking || (event->type != SDL_KEYDOWN && event->type != SDL_TEXTINPUT)) {
        return false;
    }
    if (event->type == SDL_TEXTINPUT) {
        add_text(app, event->text.text);
        return true;
    }
    SDL_Keysym key = event->key.keysym;
    bool enters = !event->key.repeat &&
                  (key.scancode == SDL_SCANCODE_RETURN || key.scancode == SDL_SCANCODE_KP_ENTER);
    if (key.scancode == SDL_SCANCODE_ESCAPE || (enters && !app->typed[0])) {
        set_asking(app, false);
    } else if (enters) {
        go_to_typed(app);
    } else if (key.scancode == SDL_SCANCODE_BACKSPACE) {
        erase_character(app->typed);
    } else if (key.sym == SDLK_v && (key.mod & (KMOD_CTRL | KMOD_GUI))) {
        char *pasted = SDL_GetClipboardText();
        add_text(app, pasted ? pasted : "");
        SDL_free(pasted);
    }
    return true;
}
