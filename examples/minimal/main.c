// Opens a terrain and looks around from above its middle. Usage: minimal TERRAIN [FRAMES]
#include <SDL.h>
#include <scarp/dataset.h>
#include <scarp/renderer.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool done, const char *message) {
    if (!done) {
        fprintf(stderr, "minimal: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    require(argc > 1, "give an elevation file, such as data/jacksboro.tif");
    long frames = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
    scarp_error error = {0};
    scarp_dataset *dataset = scarp_dataset_open(
        &(scarp_dataset_desc){.paths = (const char *[]){argv[1]}, .path_count = 1}, &error);
    require(dataset, error.message);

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
                                .heights = scarp_dataset_heights(dataset)};
    scarp_renderer *renderer = scarp_renderer_create(&desc, &error);
    require(renderer, error.message);

    scarp_dataset_info info = scarp_dataset_describe(dataset);
    scarp_vec3 eye_m = {(double)info.cols * info.spacing_m.x / 2, info.max_m + 200,
                        (double)info.rows * info.spacing_m.z / 2};
    scarp_view view = {.camera = {.eye_m = eye_m, .pitch_deg = -15}};
    scarp_look look = {0};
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
    scarp_dataset_close(dataset);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
}
