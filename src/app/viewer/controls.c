#include "app/viewer/controls.h"

#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"
#include "app/viewer/go_to.h"
#include "app/viewer/keys.h"
#include "app/viewer/opening.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/panel.h"
#include "base/angles.h"

#include <SDL.h>
#include <float.h>

static const double MOUSE_DEG_PER_PX = 0.1;
static const double ORBIT_DEG_PER_POINT = 0.3;
static const double DRAG_POINTS = 4; ///< A press that moves less is a click.
static const double TURN_DEG_PER_S = 110;

static void turn(viewer *app, double right_deg, double up_deg) {
    scarp_controls *controls = &app->input.next.controls;
    double zoom = app->view.camera.fov_deg / 60;
    controls->yaw_deg = wrap_deg(controls->yaw_deg + right_deg * zoom);
    controls->pitch_deg = clamp(controls->pitch_deg + up_deg * zoom, -90, 90);
}

/// With the mouse free it zooms the minimap or the map. Else it sizes the brush or zooms the lens.
static void on_wheel(viewer *app, int notches) {
    input_state *input = &app->input;
    minimap *map = &app->overlay.map;
    if (!input->mouse_captured &&
        minimap_place_at(map, (float)input->x_px, (float)input->y_px, &(scarp_vec2){0})) {
        minimap_set_zoom(map, &app->world, map->zoom + notches);
    } else if (!input->mouse_captured && !app->settings->replay) {
        app->flight.is_flying = false;
        map_camera_zoom(&app->camera, input->x_px, input->y_px, notches);
    } else if (app->editor.active) {
        app->editor.brush.radius_m =
            clamp(app->editor.brush.radius_m * pow(1.2, notches), 0.25, 20000);
    } else if (notches != 0) {
        scarp_camera *camera = &app->view.camera;
        double tangent = tan(camera->fov_deg / 2 * RADIANS_PER_DEGREE) / pow(1.25, notches);
        camera->fov_deg = clamp(2 * atan(tangent) / RADIANS_PER_DEGREE, 0.5, 120);
        overlay_say(&app->overlay, "Lens: %.0f mm", camera_lens_mm(&app->view));
    }
}

/// A brush that lays cover follows each event, so that a slow frame cuts no corner of the stroke.
static bool traces_pointer(const viewer *app) {
    return app->input.held_button == SDL_BUTTON_LEFT && app->editor.active &&
           app->editor.brush.kind > SCARP_BRUSH_FLATTEN;
}

static bool is_over_pin(const viewer *app) {
    screen_point pin = screen_point_of(&app->view, app->world.observer_m);
    double unit_px = viewer_scale(app);
    return app->look.overlay == SCARP_OVERLAY_VIEWSHED &&
           screen_point_is_seen(&app->view, pin, 0) &&
           hypot(app->input.x_px - pin.x_px, app->input.y_px - pin.y_px + 8 * unit_px) <
               18 * unit_px;
}

/// Mark A goes along, if that is where the pin stands.
static void drag_pin(viewer *app) {
    survey *measured = &app->measured;
    scarp_vec3 from_m = app->world.observer_m;
    if (!map_camera_grip(&app->camera, app->input.x_px, app->input.y_px)) {
        return;
    }
    viewer_see_from(app, app->camera.grip_m);
    int count = measured->mark_count;
    if (count > 0 &&
        hypot(measured->marks_m[0].x - from_m.x, measured->marks_m[0].z - from_m.z) < 1) {
        measured->mark_count = 0;
        survey_mark(measured, &app->world,
                    (scarp_vec3){app->camera.grip_m.x, -INFINITY, app->camera.grip_m.z});
        if (count == 2) {
            survey_mark(measured, &app->world, measured->marks_m[1]);
        }
    }
}

static void on_press(viewer *app, const SDL_MouseButtonEvent *press) {
    input_state *input = &app->input;
    bool is_left = press->button == SDL_BUTTON_LEFT;
    bool is_second = is_left && press->clicks == 2 && !app->editor.active;
    scarp_vec2 to_m;
    if (input->mouse_captured) {
        if (is_second || press->button == SDL_BUTTON_RIGHT) {
            input_capture_mouse(input, false);
        }
        if (!is_second) {
            input->button_down = input->button_tapped = is_left;
            return;
        }
    }
    bool closes = app->panel.shows_menu || app->panel.dialog != DIALOG_NONE;
    app->panel.shows_menu = false;
    panel_show(&app->panel, DIALOG_NONE);
    if (app->settings->replay || input->held_button || (closes && is_left)) {
        return;
    }
    if (is_left &&
        minimap_place_at(&app->overlay.map, (float)input->x_px, (float)input->y_px, &to_m)) {
        go_to(app, to_m);
        return;
    }
    input->held_button = press->button;
    input->held_x_px = input->x_px;
    input->held_y_px = input->y_px;
    input->is_dragging = false;
    input->is_second_click = is_second;
    input->holds_pin = is_left && !app->editor.active && is_over_pin(app);
    input->button_down = is_left && app->editor.active;
    input->button_tapped = input->button_down && !traces_pointer(app);
    map_camera_grip(&app->camera, input->x_px, input->y_px);
    if (traces_pointer(app)) {
        viewer_use_brush(app, true, DBL_MIN);
    }
}

static void on_drag(viewer *app, double right_px, double down_px) {
    input_state *input = &app->input;
    if (input->button_down) {
        if (traces_pointer(app)) {
            viewer_use_brush(app, true, DBL_MIN);
        }
        return;
    }
    if (!input->is_dragging) {
        right_px = input->x_px - input->held_x_px;
        down_px = input->y_px - input->held_y_px;
        input->is_dragging = hypot(right_px, down_px) > DRAG_POINTS * app->pixels_per_point;
    }
    if (!input->is_dragging) {
        return;
    }
    input->was_captured = app->flight.is_flying = false;
    if (input->holds_pin) {
        drag_pin(app);
    } else if (input->held_button == SDL_BUTTON_RIGHT) {
        double deg_per_px = ORBIT_DEG_PER_POINT / app->pixels_per_point;
        map_camera_orbit(&app->camera, right_px * deg_per_px, -down_px * deg_per_px);
    } else if (!input->next.controls.fly ||
               !map_camera_pan(&app->camera, input->x_px, input->y_px)) {
        double deg_per_px = 60.0 / app->view.height_px; // What is held follows the pointer.
        turn(app, -right_px * deg_per_px, down_px * deg_per_px);
    }
}

static void on_click(viewer *app, int button) {
    input_state *input = &app->input;
    scarp_vec3 at_m = app->camera.grip_m;
    bool is_ground = app->camera.has_grip;
    if (button == SDL_BUTTON_RIGHT) {
        app->panel.shows_menu = is_ground;
        app->panel.menu_m = at_m;
        app->panel.menu_x_px = input->x_px;
        app->panel.menu_y_px = input->y_px;
    } else if (button == SDL_BUTTON_MIDDLE && is_ground) {
        go_stand(app, (scarp_vec2){at_m.x, at_m.z});
    } else if (button != SDL_BUTTON_LEFT || app->editor.active) {
        return;
    } else if (app->measured.shows_crosshair) {
        keys_press(app, KEY(E));
    } else if (input->is_second_click && is_ground) {
        input->was_captured = app->flight.is_flying = false;
        map_camera_fly_to(&app->camera, at_m);
    } else if (!input->is_second_click && (!input->next.controls.fly || input->was_captured)) {
        input_capture_mouse(input, true);
    }
}

static void on_release(viewer *app, int button) {
    input_state *input = &app->input;
    input->button_down &= button != SDL_BUTTON_LEFT;
    if (button != input->held_button) {
        return;
    }
    if (traces_pointer(app)) {
        viewer_use_brush(app, false, 0);
    }
    input->held_button = 0;
    if (!input->is_dragging) {
        on_click(app, button);
    }
}

static void on_mouse(viewer *app, const SDL_Event *event) {
    input_state *input = &app->input;
    double before_x_px = input->x_px;
    double before_y_px = input->y_px;
    bool is_motion = event->type == SDL_MOUSEMOTION;
    if (event->type != SDL_MOUSEWHEEL && !input->mouse_captured) {
        input->x_px =
            (double)app->pixels_per_point * (is_motion ? event->motion.x : event->button.x);
        input->y_px =
            (double)app->pixels_per_point * (is_motion ? event->motion.y : event->button.y);
    }
    input->is_over_scene = input->held_button || !widgets_have_mouse();
    if (is_motion && input->mouse_captured) {
        turn(app, event->motion.xrel * MOUSE_DEG_PER_PX, -event->motion.yrel * MOUSE_DEG_PER_PX);
    } else if (is_motion && input->held_button) {
        on_drag(app, input->x_px - before_x_px, input->y_px - before_y_px);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        on_release(app, event->button.button);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && input->is_over_scene) {
        on_press(app, &event->button);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        input->was_captured = false;
    } else if (event->type == SDL_MOUSEWHEEL && input->is_over_scene) {
        on_wheel(app, event->wheel.y);
    }
}

static void on_key(viewer *app, const SDL_KeyboardEvent *key) {
    input_state *input = &app->input;
    SDL_Scancode code = key->keysym.scancode;
    if (key->type == SDL_KEYUP) {
        input->down[code] = false;
    } else if (key->repeat || (key->keysym.mod & KMOD_LALT)) {
        return; // With Alt, a key is meant for the desktop.
    } else if (key->keysym.mod & (KMOD_CTRL | KMOD_GUI)) {
        keys_press_shortcut(app, key->keysym.sym, key->keysym.mod & KMOD_SHIFT);
    } else {
        input->down[code] = input->tapped[code] = true;
        keys_press(app, code);
    }
}

static void on_gamepad_button(viewer *app, int button) {
    static const SDL_Scancode KEYS[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_X] = SDL_SCANCODE_T,
        [SDL_CONTROLLER_BUTTON_Y] = SDL_SCANCODE_F,
        [SDL_CONTROLLER_BUTTON_BACK] = SDL_SCANCODE_N,
        [SDL_CONTROLLER_BUTTON_START] = SDL_SCANCODE_H,
    };
    app->input.tapped[SDL_SCANCODE_SPACE] |= button == SDL_CONTROLLER_BUTTON_A;
    if (button < SDL_CONTROLLER_BUTTON_MAX && KEYS[button]) {
        keys_press(app, KEYS[button]);
    }
}

static void on_event(viewer *app, const SDL_Event *event) {
    input_state *input = &app->input;
    switch (event->type) {
    case SDL_QUIT:
        viewer_ask_to_quit(app);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_key(app, &event->key);
        break;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
    case SDL_MOUSEWHEEL:
        on_mouse(app, event);
        break;
    case SDL_DROPFILE:
        path_list_add(&app->dropped, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPCOMPLETE:
        if (app->dropped.count > 0) {
            opening_drop(app, &app->dropped);
        }
        break;
    case SDL_CONTROLLERBUTTONDOWN:
        on_gamepad_button(app, event->cbutton.button);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        input_choose_gamepad(input);
        break;
    default:
        break;
    }
}

/// One click chooses a file. The second of a double click would land on whatever comes up next.
static bool is_stray_click(viewer *app, const SDL_Event *event) {
    if (event->type == SDL_MOUSEBUTTONDOWN && event->button.clicks <= 1) {
        app->input.clicked_in_dialog = app->panel.dialog != DIALOG_NONE;
    }
    return event->type == SDL_MOUSEBUTTONDOWN && event->button.clicks == 2 &&
           app->input.clicked_in_dialog;
}

/// The widgets run for each click and key, so that they miss none however slow frames are.
static void take_event(viewer *app, const SDL_Event *event) {
    bool is_typed = widgets_have_keys() && event->type == SDL_KEYDOWN;
    bool is_step = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP ||
                   event->type == SDL_MOUSEWHEEL || event->type == SDL_KEYDOWN ||
                   event->type == SDL_TEXTINPUT;
    if (event->type == SDL_MOUSEBUTTONUP) {
        panel_update(app); // A slider has yet to hear of the last motion.
    }
    if (!app->input.mouse_captured || event->type == SDL_MOUSEBUTTONUP || is_typed ||
        event->type == SDL_TEXTINPUT) {
        widgets_take_event(event, app->pixels_per_point);
    }
    if (is_step) {
        panel_update(app);
    }
    if (!is_typed) {
        on_event(app, event);
    }
    // A window that opens takes a pass to find its size, and an entry two to get the keyboard.
    for (int pass = 0; is_step && pass < 4; pass++) {
        panel_update(app);
    }
}

void controls_poll(viewer *app, double dt_s) {
    input_state *input = &app->input;
    input->button_tapped = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (!is_stray_click(app, &event)) {
            take_event(app, &event);
        }
    }
    double right = input_key_axis(input, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) +
                   input_stick(input, SDL_CONTROLLER_AXIS_RIGHTX);
    double up = input_key_axis(input, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP) -
                input_stick(input, SDL_CONTROLLER_AXIS_RIGHTY);
    turn(app, right * TURN_DEG_PER_S * dt_s, up * TURN_DEG_PER_S * dt_s);
    double later = input_key_axis(input, SDL_SCANCODE_LEFTBRACKET, SDL_SCANCODE_RIGHTBRACKET) +
                   input_button(input, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) -
                   input_button(input, SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    if (later != 0) {
        look_set_hour(&app->look, app->zone_h,
                      look_hour(&app->look, app->zone_h) + 2 * later * dt_s);
    }
}
