#include "app/viewer/controls.h"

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

/// Keeps a flier's height above the ground.
static void teleport(viewer *app, scarp_vec2 to_m) {
    scarp_terrain *terrain = app->world.terrain;
    scarp_vec3 feet_m = app->character.player.feet_m;
    double there_m = scarp_terrain_height_m(terrain, to_m);
    double here_m = scarp_terrain_height_m(terrain, (scarp_vec2){feet_m.x, feet_m.z});
    tick_input *next = &app->input.next;
    if (isnan(there_m)) {
        overlay_say(&app->overlay, "There is no data there");
        return;
    }
    next->teleports = true;
    next->teleport_m =
        (scarp_vec3){to_m.x, isnan(here_m) ? feet_m.y : feet_m.y - here_m + there_m, to_m.z};
    next->teleport_m.y = next->controls.fly ? next->teleport_m.y : NAN;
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
        teleport(app, to_m);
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
        app->editor.brush.radius_m =
            clamp(app->editor.brush.radius_m * pow(1.2, app->editor.active ? event->wheel.y : 0),
                  0.25, 20000);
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
        on_event(app, &event);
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
