#include "app/viewer/panel/panel.h"

#include "app/common/scene/screen_point.h"
#include "app/viewer/go_to.h"
#include "app/viewer/keys.h"
#include "app/viewer/opening.h"
#include "app/viewer/overlay/survey_panels.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/dialogs.h"
#include "app/viewer/panel/option_controls.h"
#include "app/viewer/panel/time_controls.h"
#include "app/viewer/unused_name.h"

#include <SDL.h>
#include <stdarg.h>

static const double OFFER_S = 15;

/// In units of layout.
static const float MARGIN = 12;
static const float WIDTH = 296;

/// A button does just what its key does.
static void key_button(viewer *app, const char *label, SDL_Scancode key, bool is_lit) {
    if (widgets_button(label, keys_name(key, 0).text, is_lit)) {
        keys_press(app, key);
    }
}

static void key_checkbox(viewer *app, const char *label, SDL_Scancode key, bool is_on) {
    if (widgets_checkbox(label, keys_name(key, 0).text, &is_on)) {
        keys_press(app, key);
    }
}

static void shortcut_button(viewer *app, const char *label, SDL_Keycode letter) {
    char key[8];
    snprintf(key, sizeof key, "Ctrl+%c", SDL_toupper(letter));
    if (widgets_button(label, key, false)) {
        keys_press_shortcut(app, letter, false);
    }
}

PRINTF_LIKE(2, 3) static void figure(const char *label, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    widgets_pair(label, text, 100);
}

static void show_place(viewer *app) {
    double lens_mm = camera_lens_mm(&app->view);
    if (widgets_slider("Lens", "", (widget_range){10, 1200, "%.0f mm", true}, &lens_mm)) {
        camera_set_lens(&app->view, lens_mm);
    }
    key_checkbox(app, "Torch", KEY(T), viewer_torch_is_lit(app));
    widgets_share_line(2);
    scarp_camera camera = app->view.camera;
    if (widgets_button("Face north", "", false)) {
        camera.yaw_deg = app->look.north_yaw_deg;
        map_camera_glide(&app->camera, camera, !app->input.next.controls.fly);
    }
    if (!scene_is_endless(&app->world) && widgets_button("See it all", "", false) &&
        camera_over_all(&app->world, &camera, NULL)) {
        app->flight.is_flying = false;
        map_camera_glide(&app->camera, camera, false);
    }
    widgets_share_line(0);
    key_button(app, "Copy a command for this view", KEY(I), false);
    widgets_text(TONE_FAINT, "Drag to pan, right-drag to orbit, and scroll to zoom. Double-click "
                             "to fly there, and right-click to stand there.");
}

static void show_look(viewer *app) {
    scarp_look *look = &app->look;
    option_controls_show(app, TAB_LOOK);
    key_checkbox(app, "Water", KEY(O), !look->no_sea);
    double high_m = look->high_m > look->low_m ? look->high_m : 1000;
    widget_range levels = {fmin(look->low_m, 0), high_m, "%.0f m", false};
    if (widgets_slider("Sea level", keys_name(KEY(COMMA), KEY(PERIOD)).text, levels,
                       &look->sea_level_m)) {
        look->no_sea = false;
    }
}

static void show_map(viewer *app) {
    option_controls_show(app, TAB_MAP);
    int size = (int)app->overlay.map.size;
    widgets_choice("Minimap", keys_name(KEY(N), 0).text, "small|large|off", &size);
    app->overlay.map.size = (minimap_size)size;
    key_button(app, "Zoom the minimap", KEY(Z), false);
}

static void show_tracks(viewer *app) {
    track *route = &app->route;
    for (int i = 0; i < route->paths.count; i++) {
        widgets_text(TONE_PLAIN, path_name(route->paths.paths[i]));
    }
    if (route->length_m > 0) {
        track_flight_measure(&app->flight, route, &app->world);
        figure("Length", "%.2f km", route->length_m / 1000);
        figure("Climb", "%.0f m up, %.0f m down", app->flight.ground.climb_m,
               app->flight.ground.descent_m);
        widgets_share_line(2);
        key_button(app, app->flight.is_flying ? "Pause" : "Fly along it", KEY(R), false);
        if (widgets_button("Profile", "", app->flight.shows_profile)) {
            app->flight.shows_profile = !app->flight.shows_profile;
            app->measured.mark_count = 0;
        }
    }
    widgets_share_line(route->paths.count ? 2 : 1);
    shortcut_button(app, "Add…", SDLK_o);
    if (route->paths.count && widgets_button("Remove all", "", false)) {
        viewer_set_track(app, &(track){0}, NULL);
    }
}

static void show_measure(viewer *app) {
    const survey *measured = &app->measured;
    widgets_share_line(2);
    key_button(app, "Crosshair", KEY(Q), measured->shows_crosshair);
    key_button(app, measured->mark_count == 1 ? "Mark B" : "Mark A", KEY(E), false);
    widgets_text(TONE_FAINT, measured->mark_count == 1 ? "Now click on the second point."
                                                       : "Click on two points of the ground.");
    if (!app->input.next.controls.fly && widgets_button("Start from where I stand", "", false)) {
        scarp_vec3 feet_m = app->character.player.feet_m;
        app->measured = (survey){.shows_crosshair = true};
        feet_m.y = -INFINITY; // The data's own height counts.
        survey_mark(&app->measured, &app->world, feet_m);
    }
}

static void show_edit(viewer *app) {
    editor *editing = &app->editor;
    scarp_brush *brush = &editing->brush;
    int choice = editor_choice(editing);
    if (widgets_choice("Brush", keys_name(KEY(B), 0).text, "off|" BRUSH_NAMES, &choice) &&
        viewer_may_change_ground(app)) {
        editor_choose(editing, choice);
    }
    if (editing->active) {
        widgets_slider("Radius", "", (widget_range){0.5, 5000, "%.1f m", true}, &brush->radius_m);
        if (brush->kind == SCARP_BRUSH_PAINT || brush->kind == SCARP_BRUSH_ROAD) {
            widgets_choice("Paint", keys_name(KEY(J), 0).text, PAINT_NAMES, &brush->paint);
        }
        widgets_text(TONE_FAINT, "Drag on the ground. It saves itself.");
    }
    widgets_share_line(2);
    shortcut_button(app, "Undo", SDLK_z);
    shortcut_button(app, "Redo", SDLK_y);
}

static void film_button(viewer *app, const char *label, camera_move move) {
    if (!widgets_button(label, "", false)) {
        return;
    }
    char name[PATH_LIMIT];
    scarp_error error;
    unused_name(app->kept.save_folder, "mp4", name);
    app->world.view = app->view;
    if (!filming_start(&app->filming, name, move, app->keyframes_path, &app->world, &app->route,
                       &error)) {
        viewer_say(app, "%s", error.message);
    }
}

static void mesh_button(viewer *app, const char *label, const char *extension) {
    if (widgets_button(label, "", false)) {
        app->wanted_mesh = extension;
        overlay_say(&app->overlay, "Saving the mesh…");
    }
    widgets_tip("Of the ground that the minimap shows");
}

static void show_save(viewer *app) {
    widgets_share_line(2);
    key_button(app, "Picture", KEY(F12), false);
    if (widgets_button("Panorama", "", false)) {
        app->wants_panorama = true;
        overlay_say(&app->overlay, "Drawing the panorama…");
    }
    widgets_share_line(app->route.length_m > 0 ? 2 : 1);
    film_button(app, "Film an orbit", MOVE_ORBIT);
    if (app->route.length_m > 0) {
        film_button(app, "Film the track", MOVE_TRACK);
    }
    widgets_share_line(app->keyframes_path[0] ? 2 : 1);
    key_button(app, "Add a keyframe", KEY(Y), false);
    if (app->keyframes_path[0]) {
        film_button(app, "Film the keyframes", MOVE_NONE);
    }
    if (!scene_is_endless(&app->world)) {
        widgets_share_line(2);
        mesh_button(app, "Mesh as glTF", "glb");
        mesh_button(app, "Solid as STL", "stl");
        double *width_mm = &app->panel.print_width_mm;
        *width_mm = *width_mm > 0 ? round(*width_mm) : 150;
        widgets_slider("Print width", "", (widget_range){40, 400, "%.0f mm", false}, width_mm);
    }
    if (widgets_button("Choose the folder…", "", false)) {
        panel_show(&app->panel, DIALOG_SAVE_FOLDER);
    }
    widgets_tip(app->kept.save_folder[0] ? app->kept.save_folder : "Now the working folder");
}

static void show_window(viewer *app) {
    option_controls_show(app, TAB_WINDOW);
    widgets_choice("Text size", "", "100%|125%|150%|175%", &app->kept.text_size);
    key_checkbox(app, "Fullscreen", KEY(F11),
                 SDL_GetWindowFlags(app->world.gl.window) & SDL_WINDOW_FULLSCREEN);
    key_checkbox(app, "Vsync", KEY(F10), SDL_GL_GetSwapInterval() != 0);
    key_checkbox(app, "Developer", KEY(F3), app->kept.is_developer);
    widgets_share_line(2);
    key_button(app, "All keys", KEY(H), false);
    shortcut_button(app, "Quit", SDLK_q);
}

static const struct tab_row {
    const char *label;
    void (*show)(viewer *app);
} TABS[] = {
    [TAB_PLACE] = {"Place", show_place},    [TAB_TIME] = {"Time", time_controls_show},
    [TAB_LOOK] = {"Look", show_look},       [TAB_MAP] = {"Map", show_map},
    [TAB_TRACKS] = {"Tracks", show_tracks}, [TAB_MEASURE] = {"Measure", show_measure},
    [TAB_EDIT] = {"Edit", show_edit},       [TAB_SAVE] = {"Save", show_save},
    [TAB_WINDOW] = {"Window", show_window},
};

/// A tool is in hand only while its tab is open. Marks stay, so that a picture can have them.
static void choose_tab(viewer *app, panel_tab tab) {
    app->panel.tab = app->panel.tab == tab ? TAB_NONE : tab;
    app->measured.shows_crosshair = app->panel.tab == TAB_MEASURE;
    app->editor.active = false;
}

static void show_search(viewer *app) {
    panel_state *panel = &app->panel;
    if (panel->focuses_place) {
        widgets_focus_next();
    }
    const char *hint = app->look.has_place ? "Go to a place" : "Go to X,Z";
    if (widgets_entry("##place", "Enter", hint, panel->place, sizeof panel->place) &&
        panel->place[0]) {
        panel->focuses_place = !go_to_typed(app, panel->place);
        panel->place[panel->focuses_place ? strlen(panel->place) : 0] = '\0';
    }
    panel->focuses_place &= !widgets_last_is_active();
}

static void show_controls(viewer *app) {
    show_search(app);
    widgets_share_line(4);
    if (widgets_button("Open", NULL, false)) {
        panel_show(&app->panel, DIALOG_START);
    }
    if (widgets_button("Home", NULL, false)) {
        keys_press(app, KEY(HOME));
    }
    widgets_tip("Back to the first view (the Home key)");
    key_button(app, app->input.next.controls.fly ? "Stand" : "Fly", KEY(F), false);
    if (widgets_button("Walk", NULL, false)) {
        dialogs_start_walking(app);
    }
    widgets_tip("With a torch, WASD and the mouse");
    widgets_rule();
    for (panel_tab tab = TAB_PLACE; tab <= TAB_WINDOW; tab++) {
        if (tab == TAB_PLACE || tab == TAB_MEASURE) {
            widgets_share_line(tab == TAB_PLACE ? 5 : 4);
        }
        if (widgets_button(TABS[tab].label, NULL, tab == app->panel.tab)) {
            choose_tab(app, tab);
        }
    }
    if (app->panel.tab != TAB_NONE) {
        widgets_rule();
        TABS[app->panel.tab].show(app);
    }
}

static void show_developer(viewer *app) {
    const overlay *shown = &app->overlay;
    const scene *world = &app->world;
    scarp_stats stats = scarp_renderer_stats(world->renderer);
    scarp_vec3 eye_m = app->view.camera.eye_m;
    scarp_vec3 velocity = app->character.player.velocity_m_s;
    figure("Eye", "%.1f, %.1f, %.1f", eye_m.x, eye_m.y, eye_m.z);
    figure("Speed", "%.1f m/s",
           app->flight.is_flying ? app->flight.speed_m_s : sqrt(vec3_dot(velocity, velocity)));
    figure("Frame", "%.1f ms at %dx%d", shown->frame_ms, world->view.width_px,
           world->view.height_px);
    figure("GPU", "%.2f ms", shown->gpu_ms);
    figure("Panel", "%.3f ms", shown->panel_ms);
    figure("Triangles", "%d%s", stats.triangles, stats.loaded ? "" : ", loading");
    figure("Uploaded", "%.1f KiB a frame", shown->bytes_per_frame / 1024);
    option_controls_show(app, TAB_DEVELOPER);
    widgets_share_line(2);
    key_button(app, "Freeze", KEY(X), app->view.frozen);
    key_button(app, "Textures", KEY(L), shown->shows_levels);
}

static void show_menu(viewer *app) {
    scarp_vec3 at_m = app->panel.menu_m;
    scarp_vec2 ground_m = {at_m.x, at_m.z};
    char place[PLACE_TEXT_BYTES];
    format_place(&app->world, ground_m, place);
    widgets_text(TONE_FAINT, place);
    if (widgets_button("Stand here", "Middle click", false)) {
        go_stand(app, ground_m);
    } else if (widgets_button("Fly here", "Double click", false)) {
        map_camera_fly_to(&app->camera, at_m);
    } else if (widgets_button("What is seen from here", "", false)) {
        viewer_see_from(app, at_m);
    } else if (widgets_button("Copy the place", "", false)) {
        SDL_SetClipboardText(place);
    } else {
        return;
    }
    app->panel.shows_menu = app->flight.is_flying = false;
}

static void show_offer(viewer *app) {
    widgets_text(TONE_PLAIN, words_value(&app->last_view, "--edits")
                                 ? "Bring back your last view of this terrain, and its edits?"
                                 : "Bring back your last view of this terrain?");
    widgets_share_line(2);
    shortcut_button(app, "Yes", SDLK_r);
    app->panel.shows_offer &= !widgets_button("No", "Esc", false);
}

/// The panel leaves room for what the overlay draws along the bottom.
static float bottom_room(const viewer *app, float screen_width) {
    bool has_profile = app->flight.shows_profile || app->measured.mark_count == 2;
    return (has_profile && screen_width < 770) ? 146.0F
           : app->look.map != SCARP_MAP_NONE   ? 116.0F
                                               : 42.0F;
}

static widget_box show_in(viewer *app, void (*show)(viewer *app), const char *name,
                          widget_window window) {
    widgets_begin_window(name, window);
    show(app);
    return widgets_end_window();
}

static void show_message(viewer *app) {
    widgets_text(TONE_PLAIN, app->overlay.message);
}

void panel_update(viewer *app) {
    panel_state *panel = &app->panel;
    float scale = viewer_scale(app);
    float width = (float)app->view.width_px / scale;
    float height = (float)app->view.height_px / scale;
    widgets_begin(app->view.width_px, app->view.height_px, scale, !app->input.mouse_captured);
    bool is_busy = panel->dialog != DIALOG_NONE || filming_is_running(&app->filming) ||
                   (app->loading && !app->loading->is_cancelled);
    bool has_panels = overlay_has_panels(&app->overlay, &app->view, scale) && !is_busy;
    bool is_wanted = !app->input.mouse_captured || app->editor.active || panel->focuses_place ||
                     widgets_have_keys();
    widget_box box = {0};
    if (has_panels && is_wanted && !app->settings->replay) {
        box = show_in(app, show_controls, "controls",
                      (widget_window){MARGIN, MARGIN, .width = WIDTH,
                                      .most_height = height - MARGIN - bottom_room(app, width)});
    }
    app->overlay.widgets_box = (rect){box.x, box.y, box.width, box.height};
    float minimap_end = fminf(height / 3, 170) + 42;
    widget_window corner = {
        width - MARGIN, height - 42, 1, 1, WIDTH, .most_height = height - 42 - minimap_end};
    // An offer of edits waits for an answer.
    panel->shows_offer &=
        app->time_s < panel->offered_s + OFFER_S || words_value(&app->last_view, "--edits");
    if (has_panels && panel->shows_offer) {
        show_in(app, show_offer, "offer", corner);
    } else if (has_panels && app->kept.is_developer) {
        show_in(app, show_developer, "developer", corner);
    }
    if (panel->shows_menu) {
        float x = (float)panel->menu_x_px / scale;
        float y = (float)panel->menu_y_px / scale;
        show_in(app, show_menu, "menu",
                (widget_window){x, y, x > width - 200 ? 1.0F : 0.0F, y > height - 120 ? 1.0F : 0.0F,
                                200, .is_in_front = true});
    }
    dialogs_show(app, width / 2, height / 2);
    if (app->overlay.message_left_s > 0) {
        show_in(app, show_message, "message",
                (widget_window){width / 2, height - bottom_room(app, 0), 0.5F, 1,
                                .is_passive = true, .is_in_front = true});
    }
    widgets_end();
}
