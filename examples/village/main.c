// Village: drive down through the forest to a lake, and take a torch into the cave beside it.
#include "demo.h"
#include "picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: village [--height PX] [--quality low|medium|high] [--demo OUT.png]\n"
    "WASD drives and walks, E gets out and in, the mouse looks, and Esc quits.\n"
    "--demo plays by itself with no display, checks the physics, and writes the last frame.\n";

typedef struct options {
    const char *demo_path;
    long height_px;
    scarp_quality quality;
} options;

static void require(bool done, const char *what, const char *problem) {
    if (!done) {
        fprintf(stderr, "village: %s: %s\n", what, problem);
        exit(EXIT_FAILURE);
    }
}

static bool parse(options *given, int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        char *value = argv[i + 1];
        char *rest = "";
        if (strcmp(argv[i], "--demo") == 0) {
            given->demo_path = value;
        } else if (strcmp(argv[i], "--height") == 0) {
            given->height_px = strtol(value, &rest, 10);
        } else if (strcmp(argv[i], "--quality") == 0) {
            given->quality = strcmp(value, "low") == 0    ? SCARP_QUALITY_LOW
                             : strcmp(value, "high") == 0 ? SCARP_QUALITY_HIGH
                                                          : SCARP_QUALITY_MEDIUM;
            rest =
                given->quality != SCARP_QUALITY_MEDIUM || strcmp(value, "medium") == 0 ? "" : value;
        } else {
            return false;
        }
        if (*rest) {
            return false;
        }
    }
    return argc % 2 == 1 && given->height_px >= 36 && given->height_px <= 4320;
}

static void get_in_or_out(game *play, scarp_controls *controls) {
    pose truck = vehicle_chassis(play->truck);
    if (play->is_driving) {
        game_get_out(play, moved(truck.at_m, truck.x, -2));
        controls->yaw_deg = play->camera.yaw_deg;
        controls->pitch_deg = 0;
    } else {
        play->is_driving = map_distance(play->player.feet_m, truck.at_m) < 5;
    }
}

// Returns false when the player quits.
static bool read_input(game *play, scarp_controls *controls) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool is_press = event.type == SDL_KEYDOWN && !event.key.repeat;
        if (event.type == SDL_QUIT ||
            (is_press && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE)) {
            return false;
        }
        if (is_press && event.key.keysym.scancode == SDL_SCANCODE_E) {
            get_in_or_out(play, controls);
        } else if (event.type == SDL_MOUSEMOTION) {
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

static void run_game(game *play, scarp_renderer *renderer, SDL_Window *window) {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    scarp_controls controls = {0};
    scarp_error error = {0};
    double due_s = play->clock_s;
    for (Uint64 last_ms = SDL_GetTicks64(); read_input(play, &controls);) {
        Uint64 now_ms = SDL_GetTicks64();
        due_s += fmin((double)(now_ms - last_ms) / 1000, 0.25);
        last_ms = now_ms;
        while (play->clock_s < due_s) {
            game_step(play, &controls);
        }
        require(picture_draw(renderer, play, window, false, &error), "cannot draw", error.message);
        SDL_GL_SwapWindow(window);
    }
}

static SDL_Window *open_window(const options *given) {
    if (given->demo_path && strcmp(SDL_GetPlatform(), "Linux") == 0) { // It needs EGL.
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    }
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "cannot start SDL", SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    int height_px = (int)given->height_px;
    SDL_Window *window = SDL_CreateWindow(
        "Village: WASD drives, and E gets out", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
        height_px * 16 / 9, height_px, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    require(window && SDL_GL_CreateContext(window), "cannot open an OpenGL 4.1 window",
            SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return window;
}

int main(int argc, char **argv) {
    options given = {.height_px = 720};
    if (!parse(&given, argc, argv)) {
        fputs(USAGE, stderr);
        return 2;
    }
    static game play;
    scarp_error error = {0};
    require(game_start(&play, &error), "cannot make the level", error.message);
    const char *problem = given.demo_path ? demo_play(&play) : NULL;

    SDL_Window *window = open_window(&given);
    scarp_renderer_desc desc = {.get_proc = SDL_GL_GetProcAddress,
                                .heights = scarp_terrain_source(play.world.terrain)};
    scarp_renderer *renderer = scarp_renderer_create(&desc, &error);
    play.world.look.quality = given.quality;
    require(renderer && picture_draw(renderer, &play, window, true, &error), "cannot draw",
            error.message);
    if (given.demo_path) {
        bool saved = picture_save(window, given.demo_path);
        require(saved, given.demo_path, strerror(errno));
    } else {
        run_game(&play, renderer, window);
    }
    scarp_renderer_destroy(renderer);
    game_end(&play);
    SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
    SDL_Quit();
    require(!problem, "the demo failed", problem);
}
