// Beacons: carry the torch through the night, and light the fires on five hilltops.
#include "picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: beacons [--save FILE] [--height PX] [--demo SECONDS [--picture OUT.bmp]]\n"
    "Follow the needle. WASD walks, Shift runs, Space jumps, the mouse looks, Esc saves and "
    "quits.\n"
    "--demo plays by itself, as fast as it can, and draws the last frame.\n";

typedef struct options {
    const char *save_path, *picture_path;
    double height_px, demo_s;
} options;

static void require(bool done, const char *what, const char *problem) {
    if (!done) {
        fprintf(stderr, "beacons: %s: %s\n", what, problem);
        exit(EXIT_FAILURE);
    }
}

static bool parse(options *given, int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        char *end = "";
        if (strcmp(argv[i], "--save") == 0) {
            given->save_path = argv[i + 1];
        } else if (strcmp(argv[i], "--picture") == 0) {
            given->picture_path = argv[i + 1];
        } else if (strcmp(argv[i], "--height") == 0) {
            given->height_px = strtod(argv[i + 1], &end);
        } else if (strcmp(argv[i], "--demo") == 0) {
            given->demo_s = strtod(argv[i + 1], &end);
        } else {
            return false;
        }
        if (*end) {
            return false;
        }
    }
    return argc % 2 == 1 && given->height_px >= 36 && given->height_px <= 4320 &&
           given->demo_s >= 0 && given->demo_s <= 1e5 &&
           (given->demo_s > 0 || !given->picture_path);
}

static void save(const game *play, const char *path) {
    const char *problem = path ? game_save(play, path) : NULL;
    require(!problem, path, problem);
}

static void step(game *play, const scarp_controls *controls, const char *save_path) {
    const char *news = game_step(play, controls);
    if (news) {
        printf("%4.0f s, %d of %d: %s\n", play->clock_s, play->lit, BEACONS, news);
        save(play, save_path);
    }
}

// Runs where the needle points, and steps back from each new fire to see it burn.
static void run_demo(game *play, const options *given) {
    double rest_until_s = 0;
    while (play->clock_s < given->demo_s) {
        scarp_vec2 way_m = game_way_m(play);
        scarp_controls controls = {.forward = 1,
                                   .run = true,
                                   .yaw_deg = atan2(way_m.x, -way_m.z) / RADIANS_PER_DEG,
                                   .pitch_deg = -4};
        if (play->clock_s < rest_until_s) {
            controls = (scarp_controls){.forward = -0.5, .yaw_deg = play->yaw_deg, .pitch_deg = 2};
        }
        int lit = play->lit;
        step(play, &controls, given->save_path);
        rest_until_s = play->lit > lit ? play->clock_s + 5 : rest_until_s;
    }
}

// Returns false when the player quits.
static bool read_input(scarp_controls *controls) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE)) {
            return false;
        }
        if (event.type == SDL_MOUSEMOTION) {
            controls->yaw_deg += 0.1 * event.motion.xrel;
            controls->pitch_deg = SDL_clamp(controls->pitch_deg - 0.1 * event.motion.yrel, -80, 80);
        }
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    controls->forward = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S];
    controls->strafe = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
    controls->run = keys[SDL_SCANCODE_LSHIFT];
    controls->jump = keys[SDL_SCANCODE_SPACE];
    return true;
}

static void show_progress(SDL_Window *window, const game *play) {
    char title[96] = "Beacons: the mountains answer. You have won.";
    scarp_vec2 way_m = game_way_m(play);
    if (play->lit < BEACONS) {
        snprintf(title, sizeof title, "Beacon %d of %d is %.0f m away. The torch has %.0f s left.",
                 play->lit + 1, BEACONS, 10 * ceil(hypot(way_m.x, way_m.z) / 10), play->torch_s);
    }
    if (strcmp(title, SDL_GetWindowTitle(window)) != 0) {
        SDL_SetWindowTitle(window, title);
    }
}

static void run_game(game *play, picture *screen, SDL_Window *window, const char *save_path) {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    scarp_controls controls = {.yaw_deg = play->yaw_deg};
    scarp_error error = {0};
    double owed_s = 0;
    for (Uint64 last_ms = SDL_GetTicks64(); read_input(&controls);) {
        Uint64 now_ms = SDL_GetTicks64();
        owed_s += fmin((double)(now_ms - last_ms) / 1000, 0.25);
        last_ms = now_ms;
        while (owed_s > 0) {
            step(play, &controls, save_path);
            owed_s -= STEP_S;
        }
        require(picture_draw(screen, play, window, false, &error), "cannot draw", error.message);
        SDL_GL_SwapWindow(window);
        show_progress(window, play);
    }
}

static SDL_Window *open_window(int height_px, SDL_GLContext *context) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "cannot start SDL", SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window =
        SDL_CreateWindow("Beacons", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         height_px * 16 / 9, height_px, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    *context = window ? SDL_GL_CreateContext(window) : NULL;
    require(*context, "cannot open an OpenGL 4.1 window", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return window;
}

int main(int argc, char **argv) {
    options given = {.height_px = 720};
    if (!parse(&given, argc, argv)) {
        fputs(USAGE, stderr);
        return 2;
    }
    if (!given.save_path && given.demo_s == 0) {
        given.save_path = "beacons.save";
    }
    game play;
    scarp_error error = {0};
    require(game_start(&play, &error), "cannot make the world", error.message);
    const char *problem = given.save_path ? game_load(&play, given.save_path) : NULL;
    require(!problem, given.save_path, problem);
    printf("%d of %d beacons are lit. Follow the needle.\n", play.lit, BEACONS);

    SDL_GLContext context = NULL;
    SDL_Window *window = open_window((int)given.height_px, &context);
    picture *screen = picture_create(&play, &error);
    require(screen, "cannot draw", error.message);
    run_demo(&play, &given);
    require(picture_draw(screen, &play, window, true, &error), "cannot draw", error.message);
    if (given.demo_s == 0) {
        run_game(&play, screen, window, given.save_path);
    } else if (given.picture_path) {
        require(picture_save(screen, given.picture_path), given.picture_path, SDL_GetError());
    }
    save(&play, given.save_path);

    picture_destroy(screen);
    scarp_terrain_destroy(play.terrain);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
}
