#include "app/viewer/keys.h"

#include "app/common/scene/path.h"
#include "app/common/scene/time_of_day.h"
#include "app/viewer/go_to.h"
#include "app/viewer/opening.h"
#include "app/viewer/unused_name.h"
#include "app/viewer/view_command.h"
#include "base/angles.h"
#include "base/reporter.h"
#include "system/url.h"

#include <SDL.h>
#include <time.h>

/// Steps `value` through names that are separated by bars, and says where it got to.
static int cycle(viewer *app, const char *what, int value, const char *names) {
    const option_row choices = {.value = names};
    int length = 0;
    const char *name = options_choice_word(&choices, value, &length);
    int next = name[length] ? value + 1 : 0;
    name = options_choice_word(&choices, next, &length);
    overlay_say(&app->overlay, "%s: %.*s", what, length, name);
    return next;
}

static void toggle_flight(viewer *app) {
    const double drop_m = 3; // From any higher, the player is flown down.
    scarp_vec3 feet_m = app->character.player.feet_m;
    scarp_vec2 at_m = {feet_m.x, feet_m.z};
    bool *flies = &app->input.next.controls.fly;
    if (*flies && !(feet_m.y < scene_surface_m(&app->world, at_m) + drop_m)) {
        go_stand(app, at_m);
    } else {
        *flies = !*flies;
        app->camera.left_s = 0;
    }
}

static void toggle_torch(viewer *app) {
    app->torch = viewer_torch_is_lit(app) ? TRISTATE_OFF : TRISTATE_ON;
}

static void back_out(viewer *app) {
    input_capture_mouse(&app->input, false);
    app->panel.shows_offer = app->panel.shows_menu = app->panel.focuses_place = false;
    app->flight.shows_profile &= app->flight.is_flying;
    panel_show(&app->panel, DIALOG_NONE);
    filming_end(&app->filming, NULL);
    if (app->loading) {
        app->loading->is_cancelled = true;
    }
}

static void ask_for_place(viewer *app) {
    if (!app->settings->replay) {
        app->panel.focuses_place = true;
        app->overlay.hidden = false;
        SDL_zeroa(app->input.down);
    }
}

static void next_map(viewer *app) {
    app->look.map = (scarp_map)cycle(app, "Map style", (int)app->look.map,
                                     "landscape|height|hillshade|slope|contours");
    app->look.shading = SCARP_SHADING_FULL;
}

static void next_ground(viewer *app) {
    app->look.ground = (scarp_ground)cycle(app, "Ground", (int)app->look.ground,
                                           "automatic|alpine|desert|temperate|barren");
}

static void next_quality(viewer *app) {
    app->look.quality =
        (scarp_quality)cycle(app, "Quality", (int)app->look.quality, "automatic|low|medium|high");
    app->kept.quality = (int)app->look.quality;
}

static void toggle_scatter(viewer *app) {
    app->look.no_scatter = cycle(app, "Plants and stones", app->look.no_scatter, "on|off");
}

static void toggle_clouds(viewer *app) {
    app->look.no_clouds = cycle(app, "Clouds", app->look.no_clouds, "on|off");
}

static void toggle_sea(viewer *app) {
    app->look.no_sea = cycle(app, "Water", app->look.no_sea, "on|off");
}

/// Steps by a round number near a hundredth of the relief, and skips the levels that flood nothing.
static void move_sea(viewer *app, double steps) {
    scarp_look *look = &app->look;
    double relief_m = look->high_m > look->low_m ? look->high_m - look->low_m : 1000;
    double step_m = pow(10, round(log10(relief_m / 100)));
    look->sea_level_m =
        fmax(look->sea_level_m, floor(look->low_m / step_m) * step_m) + steps * step_m;
    look->no_sea = false;
    overlay_say(&app->overlay, "Sea level: %g m", look->sea_level_m);
}

static void lower_sea(viewer *app) {
    move_sea(app, -1);
}

static void raise_sea(viewer *app) {
    move_sea(app, 1);
}

static void stretch(viewer *app, double steps) {
    app->view.exaggeration =
        clamp(exp2(round(4 * log2(app->view.exaggeration) + steps) / 4), 0.125, 64);
    overlay_say(&app->overlay, "Exaggeration: %.3g", app->view.exaggeration);
}

static void stretch_less(viewer *app) {
    stretch(app, -1);
}

static void stretch_more(viewer *app) {
    stretch(app, 1);
}

static void next_minimap(viewer *app) {
    app->overlay.map.size =
        (minimap_size)cycle(app, "Minimap", (int)app->overlay.map.size, "small|large|off");
}

static void next_brush(viewer *app) {
    if (viewer_may_change_ground(app)) {
        editor *editing = &app->editor;
        editor_choose(editing, cycle(app, "Brush", editor_choice(editing), "off|" BRUSH_NAMES));
        app->panel.tab = editing->active ? TAB_EDIT : app->panel.tab;
    }
}

static void next_paint(viewer *app) {
    app->editor.brush.paint = cycle(app, "Paint", app->editor.brush.paint, PAINT_NAMES);
}

static void next_shading(viewer *app) {
    // What one shading costs says nothing of the next.
    app->governor = governor_start(app->governor.is_software);
    app->look.shading = (scarp_shading)cycle(app, "Shading", (int)app->look.shading,
                                             "full|plain|a colour for each level|wireframe");
}

static void toggle_freeze(viewer *app) {
    app->view.frozen = cycle(app, "Culling and streaming", app->view.frozen, "live|frozen");
}

static void toggle_levels(viewer *app) {
    app->overlay.shows_levels = !app->overlay.shows_levels;
}

static void toggle_developer(viewer *app) {
    app->kept.is_developer = !app->kept.is_developer;
    app->view.frozen = app->overlay.shows_levels = false;
}

static void toggle_keys(viewer *app) {
    input_capture_mouse(&app->input, false); // The list scrolls.
    panel_show(&app->panel, app->panel.dialog == DIALOG_KEYS ? DIALOG_NONE : DIALOG_KEYS);
}

static void toggle_overlay(viewer *app) {
    app->overlay.hidden = !app->overlay.hidden;
}

static void toggle_vsync(viewer *app) {
    app->kept.no_vsync = cycle(app, "Vsync", SDL_GL_GetSwapInterval() == 0, "on|off");
    if (SDL_GL_SetSwapInterval(!app->kept.no_vsync) != 0) {
        overlay_say(&app->overlay, "The driver does not let vsync be changed");
    }
}

static void toggle_fullscreen(viewer *app) {
    SDL_Window *window = app->world.gl.window;
    bool full = SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void take_screenshot(viewer *app) {
    app->wants_screenshot = true;
}

static void copy_command(viewer *app) {
    viewer_save_edits(app, false);
    char *line = view_command(app);
    if (line) {
        SDL_SetClipboardText(line);
        puts(line);
        fflush(stdout);
        overlay_say(&app->overlay, strstr(line, URL_MASK)
                                       ? "Copied and printed the command, with " URL_MASK
                                         " for what may be a key"
                                       : "Copied and printed the command that opens this view");
    }
    free(line);
}

static void add_keyframe(viewer *app) {
    char *path = app->keyframes_path;
    if (app->settings->keyframes) {
        snprintf(path, PATH_LIMIT, "%s", app->settings->keyframes);
    } else if (!path[0]) {
        unused_name(app->kept.save_folder, "csv", path);
    }
    scarp_error error;
    size_t count =
        path_append_keyframe(path, &app->view, look_hour(&app->look, app->zone_h), &error);
    if (count == 0) {
        viewer_say(app, "%s", error.message);
    } else {
        report_note(&app->reporter, "added keyframe %zu; film them with render --path %s --fps 30",
                    count, path);
        overlay_say(&app->overlay, "Added keyframe %zu to %s", count, path);
    }
}

static void zoom_minimap(viewer *app) {
    minimap *map = &app->overlay.map;
    map->size = map->size == MINIMAP_OFF ? MINIMAP_SMALL : map->size;
    if (!minimap_set_zoom(map, &app->world, map->zoom + 2)) {
        minimap_set_zoom(map, &app->world, 0);
    }
}

/// A view that has no date yet takes today's, at the same solar time.
static void move_date(viewer *app, int way) {
    const double day_s = 86400;
    scarp_look *look = &app->look;
    if (!look->has_place) {
        overlay_say(&app->overlay, "A date needs a terrain that has latitudes on Earth");
        return;
    }
    if (look->utc_s == 0) {
        double time_h = scarp_look_sky(look).time_h;
        look->time_h = 0;
        look->utc_s =
            floor((double)time(NULL) / day_s) * day_s + 3600 * (time_h - look->longitude_deg / 15);
        look->utc_s += 3600 * remainder(time_h - scarp_look_sky(look).time_h, 24);
    } else {
        const bool *down = app->input.down;
        look->utc_s +=
            way * day_s * (down[SDL_SCANCODE_LSHIFT] || down[SDL_SCANCODE_RSHIFT] ? 30 : 1);
    }
}

static void earlier_date(viewer *app) {
    move_date(app, -1);
}

static void later_date(viewer *app) {
    move_date(app, 1);
}

static void toggle_crosshair(viewer *app) {
    app->measured = (survey){.shows_crosshair = !app->measured.shows_crosshair};
}

static void set_mark(viewer *app) {
    survey *measured = &app->measured;
    measured->shows_crosshair = true;
    app->view.camera.yaw_deg = app->input.next.controls.yaw_deg;
    app->view.camera.pitch_deg = app->input.next.controls.pitch_deg;
    survey_aim(measured, &app->world, &app->view, viewer_aim(app), true);
    if (measured->is_aimed) {
        survey_mark(measured, &app->world, measured->aim_m);
        app->flight.shows_profile = false;
        if (measured->mark_count == 1 && app->look.overlay == SCARP_OVERLAY_VIEWSHED) {
            viewer_see_from(app, measured->marks_m[0]);
        }
    } else {
        overlay_say(&app->overlay, "There is no ground under the crosshair");
    }
}

static void toggle_track_flight(viewer *app) {
    if (app->route.length_m == 0) {
        overlay_say(&app->overlay,
                    "There is no line to follow; drop a GPX, GeoJSON or KML file here");
    } else if (app->flight.is_flying) {
        app->flight.is_flying = false;
    } else if (!app->settings->replay) {
        app->measured.mark_count = 0;
        app->camera.left_s = 0;
        track_flight_start(&app->flight, &app->route, &app->world);
    }
}

/// A row with no key and no label is a heading. Keys with no action are held, and read in
/// input_state.c.
static const struct binding {
    const char *text;
    SDL_Scancode keys[4];
    void (*actions[4])(viewer *app);
    const char *label;
    bool is_debug;
} BINDINGS[] = {
    {.text = "With the mouse free"},
    {"Pan; on foot, look around", .label = "Drag"},
    {"Orbit the point", .label = "Right drag"},
    {"Zoom toward it", .label = "Wheel"},
    {"Fly there", .label = "Double click"},
    {"Stand there", .label = "Middle click"},
    {"A menu for the point", .label = "Right click"},
    {.text = "Move"},
    {"Walk", .keys = {KEY(W), KEY(A), KEY(S), KEY(D)}},
    {"Look", .label = "Mouse  Arrows"},
    {"Run, or fly faster", .label = "Shift"},
    {"Jump, or rise", .keys = {KEY(SPACE)}},
    {"Sink", .keys = {KEY(C)}},
    {"Fly or walk", .keys = {KEY(F)}, {toggle_flight}},
    {"Back to the start", .keys = {KEY(HOME)}, {go_home}},
    {"Free the mouse, or close", .keys = {KEY(ESCAPE)}, {back_out}, "Esc"},
    {"Zoom the lens", .label = "Wheel"},
    {"Go to a typed place",
     .keys = {KEY(RETURN), KEY(KP_ENTER)},
     {ask_for_place, ask_for_place},
     "Enter"},
    {"Minimap, and its zoom", .keys = {KEY(N), KEY(Z)}, {next_minimap, zoom_minimap}},
    {.text = "World"},
    {"Light or put out the torch", .keys = {KEY(T)}, {toggle_torch}},
    {"Hour", .keys = {KEY(LEFTBRACKET), KEY(RIGHTBRACKET)}},
    {"Day; with Shift, month",
     .keys = {KEY(SEMICOLON), KEY(APOSTROPHE)},
     {earlier_date, later_date}},
    {"Map style", .keys = {KEY(M)}, {next_map}},
    {"Ground", .keys = {KEY(G)}, {next_ground}},
    {"Plants, clouds, water",
     .keys = {KEY(P), KEY(K), KEY(O)},
     {toggle_scatter, toggle_clouds, toggle_sea}},
    {"Sea level", .keys = {KEY(COMMA), KEY(PERIOD)}, {lower_sea, raise_sea}},
    {"Exaggeration", .keys = {KEY(MINUS), KEY(EQUALS)}, {stretch_less, stretch_more}},
    {.text = "Measure"},
    {"Crosshair; mark A, then B", .keys = {KEY(Q), KEY(E)}, {toggle_crosshair, set_mark}},
    {"Fly along the track", .keys = {KEY(R)}, {toggle_track_flight}},
    {.text = "Edit"},
    {"Brush, paint; click to apply", .keys = {KEY(B), KEY(J)}, {next_brush, next_paint}},
    {"Brush size", .label = "Wheel"},
    {"Undo, redo", .label = "Ctrl+Z  Ctrl+Y"},
    {"Save", .label = "Ctrl+S"},
    {.text = "Window"},
    {"Open a file", .label = "Ctrl+O"},
    {"Bring back the last view and edits", .label = "Ctrl+R"},
    {"This list", .keys = {KEY(H), KEY(F1)}, {toggle_keys, toggle_keys}},
    {"Hide or show the panels", .keys = {KEY(TAB)}, {toggle_overlay}},
    {"Quality", .keys = {KEY(U)}, {next_quality}},
    {"Copy the view, add a keyframe", .keys = {KEY(I), KEY(Y)}, {copy_command, add_keyframe}},
    {"Vsync, fullscreen", .keys = {KEY(F10), KEY(F11)}, {toggle_vsync, toggle_fullscreen}},
    {"Screenshot", .keys = {KEY(F12)}, {take_screenshot}},
    {"Quit", .label = "Ctrl+Q"},
    {"Developer view", .keys = {KEY(F3)}, {toggle_developer}},
    {.text = "In the developer view"},
    {"Plain, levels, wireframe", .keys = {KEY(V)}, {next_shading}, .is_debug = true},
    {"Freeze culling", .keys = {KEY(X)}, {toggle_freeze}, .is_debug = true},
    {"Wrapping textures", .keys = {KEY(L)}, {toggle_levels}, .is_debug = true},
};

enum { BINDING_COUNT = sizeof BINDINGS / sizeof *BINDINGS };

void keys_press(viewer *app, SDL_Scancode key) {
    for (int row = 0; row < BINDING_COUNT; row++) {
        for (int i = 0; i < 4; i++) {
            if (BINDINGS[row].keys[i] == key && BINDINGS[row].actions[i] &&
                (!BINDINGS[row].is_debug || app->kept.is_developer)) {
                BINDINGS[row].actions[i](app);
            }
        }
    }
}

void keys_press_shortcut(viewer *app, SDL_Keycode letter, bool shift) {
    scarp_terrain *terrain = app->world.terrain;
    if (letter == SDLK_q) {
        viewer_ask_to_quit(app);
    } else if (letter == SDLK_s) {
        viewer_save_edits(app, true);
    } else if (letter == SDLK_r) {
        opening_take_offer(app);
    } else if (letter == SDLK_o) {
        input_capture_mouse(&app->input, false);
        panel_show(&app->panel, DIALOG_FILE);
    } else if (letter == SDLK_y || (letter == SDLK_z && shift)) {
        overlay_say(&app->overlay, scarp_terrain_redo(terrain) ? "Redone" : "Nothing to redo");
    } else if (letter == SDLK_z) {
        overlay_say(&app->overlay, scarp_terrain_undo(terrain) ? "Undone" : "Nothing to undo");
    }
}

static void add_name(key_names *names, SDL_Scancode key) {
    if (key) {
        const char *name = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
        SDL_strlcat(names->text, names->text[0] ? "  " : "", sizeof names->text);
        SDL_strlcat(names->text, name[0] ? name : SDL_GetScancodeName(key), sizeof names->text);
    }
}

key_names keys_name(SDL_Scancode first, SDL_Scancode second) {
    key_names names = {""};
    add_name(&names, first);
    add_name(&names, second);
    return names;
}

const char *keys_describe(int line, key_names *keys) {
    if (line >= BINDING_COUNT) {
        return NULL;
    }
    const struct binding *row = &BINDINGS[line];
    SDL_strlcpy(keys->text, row->label ? row->label : "", sizeof keys->text);
    for (int i = 0; i < 4 && !row->label; i++) {
        add_name(keys, row->keys[i]);
    }
    return row->text;
}
