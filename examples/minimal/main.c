// Looks around the procedural world from the air. Usage: minimal [FRAMES]
#include <SDL.h>
#include <scarp/renderer.h>
#include <scarp/terrain.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool done, const char *message) {
    if (!done) {
        fprintf(stderr, "minimal: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
    scarp_error error = {0};
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.detail = 1, .world = 2}, &error);
    require(terrain, error.message);

    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Scarp", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          960, 540, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    scarp_renderer_desc desc = {.get_proc = SDL_GL_GetProcAddress,
                                .heights = scarp_terrain_source(terrain)};
    scarp_renderer *renderer = scarp_renderer_create(&desc, &error);
    require(renderer, error.message);

    scarp_vec3 eye_m = {0, scarp_terrain_height_m(terrain, (scarp_vec2){0, 0}) + 200, 0};
    scarp_view view = {.camera = {.eye_m = eye_m, .pitch_deg = -15}};
    scarp_look look = scarp_look_make();
    for (long frame = 0; frame != frames && !SDL_QuitRequested(); frame++) {
        view.camera.yaw_deg = (double)SDL_GetTicks() / 200;
        SDL_GL_GetDrawableSize(window, &view.width_px, &view.height_px);
        // The first frame waits for its ground. Later ones stream it in, and never wait.
        scarp_status status = frame == 0 ? scarp_renderer_load(renderer, &view, &look, &error)
                                         : scarp_renderer_update(renderer, &view, &look, &error);
        require(status == SCARP_OK, error.message);
        scarp_renderer_draw(renderer);
        SDL_GL_SwapWindow(window);
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    }
    printf("The last frame had %d triangles.\n", scarp_renderer_stats(renderer).triangles);

    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
}
