#include "app/viewer/controls.h"

#include "app/viewer/keys.h"
#include "app/viewer/viewer.h"
#include "base/angles.h"

#include <SDL.h>

static const double MOUSE_DEG_PER_PX = 0.1;
static const double TURN_DEG_PER_S = 110;
static const double STICK_DEAD_ZONE = 0.18;

void input_capture_mouse(input *from, bool captured) {
    SDL_SetRelativeMouseMode(captured);
    from->mouse_captured = captured;
    from->button_down = false;
}

void input_close(input *from) {
    SDL_GameControllerClose(from->gamepad);
    from->gamepad = NULL;
}

static void turn(viewer *app, double right_deg, double up_deg) {
    scarp_controls *controls = &app->hands.next.controls;
    double zoom = app->view.camera.fov_deg / 60;
    controls->yaw_deg = wrap_deg(controls->yaw_deg + right_deg * zoom);
    controls->pitch_deg = clamp(controls->pitch_deg + up_deg * zoom, -90, 90);
}

/// Keeps a flier's height above the ground.
static void travel(viewer *app, scarp_vec2 to_m) {
    scarp_terrain *terrain = app->world.terrain;
    scarp_vec3 feet_m = app->hero.player.feet_m;
    double there_m = scarp_terrain_height_m(terrain, to_m);
    double here_m = scarp_terrain_height_m(terrain, (scarp_vec2){feet_m.x, feet_m.z});
    orders *next = &app->hands.next;
    if (isnan(there_m)) {
        overlay_say(&app->hud, "There is no data there");
        return;
    }
    next->places = true;
    next->place_m =
        (scarp_vec3){to_m.x, isnan(here_m) ? feet_m.y : feet_m.y - here_m + there_m, to_m.z};
    next->place_m.y = next->controls.fly ? next->place_m.y : NAN;
}

static void on_click(viewer *app, const SDL_MouseButtonEvent *click) {
    input *from = &app->hands;
    scarp_vec2 to_m;
    if (from->mouse_captured) {
        from->button_down = from->button_tapped = true;
    } else if (app->playback.rows.values) {
        return;
    } else if (minimap_place_at(&app->hud.map, (float)click->x * app->pixels_per_point,
                                (float)click->y * app->pixels_per_point, &to_m)) {
        travel(app, to_m);
    } else {
        input_capture_mouse(from, true);
    }
}

static void on_key(viewer *app, const SDL_KeyboardEvent *key) {
    input *from = &app->hands;
    SDL_Scancode code = key->keysym.scancode;
    if (key->type == SDL_KEYUP) {
        from->down[code] = false;
    } else if (key->repeat || (key->keysym.mod & KMOD_LALT)) {
        return; // With Alt, a key is meant for the desktop.
    } else if (key->keysym.mod & (KMOD_CTRL | KMOD_GUI)) {
        keys_press_shortcut(app, key->keysym.sym, key->keysym.mod & KMOD_SHIFT);
    } else {
        from->down[code] = from->tapped[code] = true;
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
    app->hands.tapped[SDL_SCANCODE_SPACE] |= button == SDL_CONTROLLER_BUTTON_A;
    if (button < SDL_CONTROLLER_BUTTON_MAX && KEYS[button]) {
        keys_press(app, KEYS[button]);
    }
}

/// Uses the first gamepad that is plugged in.
static void choose_gamepad(input *from) {
    input_close(from);
    for (int i = 0; i < SDL_NumJoysticks() && !from->gamepad; i++) {
        from->gamepad = SDL_GameControllerOpen(i);
    }
}

static void on_event(viewer *app, const SDL_Event *event) {
    input *from = &app->hands;
    switch (event->type) {
    case SDL_QUIT:
        viewer_ask_to_quit(app);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_key(app, &event->key);
        break;
    case SDL_MOUSEMOTION:
        if (from->mouse_captured) {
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
        from->button_down &= event->button.button != SDL_BUTTON_LEFT;
        break;
    case SDL_MOUSEWHEEL:
        app->tool.brush.radius_m =
            clamp(app->tool.brush.radius_m * pow(1.2, app->tool.active ? event->wheel.y : 0), 0.25,
                  20000);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
        on_gamepad_button(app, event->cbutton.button);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED:
        choose_gamepad(from);
        break;
    default:
        break;
    }
}

static bool is_held(const input *from, SDL_Scancode key) {
    return from->down[key] || from->tapped[key];
}

static double key_axis(const input *from, SDL_Scancode less, SDL_Scancode more) {
    return is_held(from, more) - is_held(from, less);
}

static double stick(const input *from, SDL_GameControllerAxis axis) {
    double value = from->gamepad ? SDL_GameControllerGetAxis(from->gamepad, axis) / 32767.0 : 0;
    return copysign(clamp((fabs(value) - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE), 0, 1), value);
}

static bool button(const input *from, SDL_GameControllerButton which) {
    return from->gamepad && SDL_GameControllerGetButton(from->gamepad, which);
}

static void read_motion(input *from) {
    scarp_controls *controls = &from->next.controls;
    controls->forward = clamp(key_axis(from, SDL_SCANCODE_S, SDL_SCANCODE_W) -
                                  stick(from, SDL_CONTROLLER_AXIS_LEFTY),
                              -1, 1);
    controls->strafe = clamp(key_axis(from, SDL_SCANCODE_A, SDL_SCANCODE_D) +
                                 stick(from, SDL_CONTROLLER_AXIS_LEFTX),
                             -1, 1);
    controls->run = is_held(from, SDL_SCANCODE_LSHIFT) || is_held(from, SDL_SCANCODE_RSHIFT) ||
                    stick(from, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 0.3;
    bool up = is_held(from, SDL_SCANCODE_SPACE) || button(from, SDL_CONTROLLER_BUTTON_A);
    bool down = is_held(from, SDL_SCANCODE_C) || button(from, SDL_CONTROLLER_BUTTON_B);
    controls->jump = up && !controls->fly;
    controls->rise = controls->fly ? up - down : 0;
}

static void pass_time(viewer *app, double hours) {
    double time_h = app->look.time_h > 0 ? app->look.time_h : DEFAULT_TIME_H;
    time_h = fmod(time_h + hours + 24, 24);
    app->look.time_h = time_h > 0 ? time_h : 24;
}

void input_poll(viewer *app, double dt_s) {
    input *from = &app->hands;
    from->button_tapped = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        on_event(app, &event);
    }
    double right = key_axis(from, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) +
                   stick(from, SDL_CONTROLLER_AXIS_RIGHTX);
    double up = key_axis(from, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP) -
                stick(from, SDL_CONTROLLER_AXIS_RIGHTY);
    turn(app, right * TURN_DEG_PER_S * dt_s, up * TURN_DEG_PER_S * dt_s);
    double later = key_axis(from, SDL_SCANCODE_LEFTBRACKET, SDL_SCANCODE_RIGHTBRACKET) +
                   button(from, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) -
                   button(from, SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    if (later != 0) {
        pass_time(app, 2 * later * dt_s);
    }
}

orders input_take_orders(input *from) {
    read_motion(from);
    orders taken = from->next;
    from->next.places = false;
    SDL_zeroa(from->tapped);
    return taken;
}
