#include "app/viewer/controls.h"

#include "app/common/scene/screen_point.h"
#include "app/viewer/go_to.h"
#include "app/viewer/keys.h"
#include "base/angles.h"

#include <SDL.h>

static const double MOUSE_DEG_PER_PX = 0.1;
static const double TURN_DEG_PER_S = 110;

static void turn(viewer *app, double right_deg, double up_deg) {
    scarp_controls *controls = &app->input.next.controls;
    double zoom = app->view.camera.fov_deg / 60;
    controls->yaw_deg = wrap_deg(controls->yaw_deg + right_deg * zoom);
    controls->pitch_deg = clamp(controls->pitch_deg + up_deg * zoom, -90, 90);
}

/// Sizes the brush, or zooms the minimap under a free mouse, or else the lens.
static void on_wheel(viewer *app, int notches) {
    int x = 0;
    int y = 0;
    SDL_GetMouseState(&x, &y);
    minimap *map = &app->overlay.map;
    if (!app->input.mouse_captured &&
        minimap_place_at(map, (float)x * app->pixels_per_point, (float)y * app->pixels_per_point,
                         &(scarp_vec2){0})) {
        minimap_set_zoom(map, &app->world, map->zoom + notches);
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

static void on_click(viewer *app, const SDL_MouseButtonEvent *click) {
    input_state *input = &app->input;
    scarp_vec2 to_m;
    if (input->mouse_captured) {
        input->button_down = input->button_tapped = true;
    } else if (app->replay.rows.values) {
        return;
    } else if (minimap_place_at(&app->overlay.map, (float)click->x * app->pixels_per_point,
                                (float)click->y * app->pixels_per_point, &to_m)) {
        go_to(app, to_m);
    } else {
        input_capture_mouse(input, true);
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
        if (input->mouse_captured) {
            turn(app, event->motion.xrel * MOUSE_DEG_PER_PX,
                 -event->motion.yrel * MOUSE_DEG_PER_PX);
        }
        break;
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button == SDL_BUTTON_LEFT) {
            on_click(app, &event->button);
        }
        break;
    case SDL_MOUSEBUTTONUP:
        input->button_down &= event->button.button != SDL_BUTTON_LEFT;
        break;
    case SDL_MOUSEWHEEL:
        on_wheel(app, event->wheel.y);
        break;
    case SDL_DROPFILE:
        path_list_add(&app->dropped, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPCOMPLETE:
        if (app->dropped.count > 0) {
            viewer_open_dropped(app);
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

static void pass_time(viewer *app, double hours) {
    if (app->look.utc_s != 0) {
        app->look.utc_s += 3600 * hours;
        return;
    }
    double time_h = scarp_look_sky(&app->look).time_h;
    time_h = fmod(time_h + hours + 24, 24);
    app->look.time_h = time_h > 0 ? time_h : 24;
}

void controls_poll(viewer *app, double dt_s) {
    input_state *input = &app->input;
    input->button_tapped = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (!go_to_take_event(app, &event)) {
            on_event(app, &event);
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
        pass_time(app, 2 * later * dt_s);
    }
}
