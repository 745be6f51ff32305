// Opens a headless viewer on flat ground, and sends it SDL events.
#pragma once

#include "app/viewer/controls.h"
#include "app/viewer/frame_loop.h"
#include "support/gl.h"
#include "support/run.h"

#include <SDL.h>

enum { SIDE = 65, FPS = 10 };

static view_settings settings;
static char notes[4096];

static inline void keep_note(void *user, const char *line) {
    (void)user;
    SDL_strlcat(notes, line, sizeof notes);
}

/// A plateau 64 m square and 100 m high, with a start in its middle.
static inline int set_up(void **state) {
    (void)state;
    float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = 100;
    }
    write_bytes("flat.r32", heights_m, sizeof heights_m);
    settings = (view_settings){.start = {2, {32, 32}}, .fps = FPS, .headless = true};
    settings.scene.reading.spacing_m = (scarp_vec2){1, 1};
    settings.scene.drawing = (drawing_options){.view = {.camera.fov_deg = 60,
                                                        .width_px = 32,
                                                        .height_px = 18,
                                                        .error_px = 2,
                                                        .exaggeration = 1},
                                               .look.shading = SCARP_SHADING_PLAIN,
                                               .answers.eye_m = 1.7};
    notes[0] = '\0';
    return 0;
}

static inline void run_frames(viewer *app, int count) {
    for (int i = 0; i < count && !app->quitting; i++) {
        scarp_error error;
        if (!viewer_frame(app, &error)) {
            fail_msg("%s", error.message);
        }
    }
    assert_int_equal(gl_test_take_errors(), 0);
}

static inline viewer *try_to_open(scarp_error *error) {
    static const char *const FLAT[] = {"flat.r32"};
    return viewer_open(
        &settings,
        &(invocation){FLAT, 1, .reporter.note = keep_note, .given = {1, {READING_OPTIONS}, {"1"}}},
        error);
}

static inline viewer *open_viewer(void) {
    scarp_error error;
    viewer *app = try_to_open(&error);
    if (!app) {
        fail_msg("%s", error.message);
    }
    app->input.mouse_captured = true;
    if (!settings.replay) {
        app->input.next.controls.yaw_deg = 0;
    }
    run_frames(app, 1);
    return app;
}

static inline void key(SDL_Scancode code, bool down) {
    SDL_PushEvent(&(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                                       .keysym = {code, .sym = SDL_GetKeyFromScancode(code)}}});
}

static inline void tap(SDL_Scancode code) {
    key(code, true);
    key(code, false);
}

static inline void shortcut(SDL_Keycode letter) {
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = letter, .mod = KMOD_LCTRL}}});
}

static inline void move_mouse(int right_px, int down_px) {
    SDL_PushEvent(
        &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = right_px, .yrel = down_px}});
}

static inline void click(int x_px, int y_px) {
    SDL_MouseButtonEvent button = {
        .type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = x_px, .y = y_px};
    SDL_PushEvent(&(SDL_Event){.button = button});
    button.type = SDL_MOUSEBUTTONUP;
    SDL_PushEvent(&(SDL_Event){.button = button});
}

static inline void type(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

static inline void drop(const char *path) {
    SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}});
} // NOLINT(clang-analyzer-unix.Malloc): whoever takes the event frees its name.

/// Takes the waiting events, and runs frames until all that they open has loaded or failed.
static inline void finish_loading(viewer *app) {
    controls_poll(app, 0);
    while (app->loading) {
        document_finish(app->loading);
        run_frames(app, 1);
    }
}

#define viewer_test(test) cmocka_unit_test_setup(test, set_up)
