#include "picture.h"

#include <SDL_opengl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DAWN_S 40.0

struct picture {
    scarp_renderer *renderer;
    scarp_view view;
    scarp_model *spike;
};

// The game's one mesh, a metre high. Four faces meet at its tip, and four at its tail.
static scarp_model *make_spike(scarp_error *error) {
    const float ring[][2] = {{0.17F, 0}, {0, -0.17F}, {-0.17F, 0}, {0, 0.17F}};
    scarp_vertex vertices[24];
    for (int i = 0; i < 24; i++) {
        const float *corner = ring[(i / 3 + i % 3) % 4];
        vertices[i] = (scarp_vertex){.colour = {0.06F, 0.07F, 0.09F}};
        if (i % 3 == 2) {
            vertices[i].at_m[1] = i < 12 ? 1 : -0.3F;
        } else {
            vertices[i].at_m[0] = corner[0];
            vertices[i].at_m[2] = corner[1];
        }
    }
    return scarp_model_create(vertices, 24, error);
}

picture *picture_create(const game *play, scarp_error *error) {
    picture *screen = calloc(1, sizeof *screen);
    if (!screen) {
        snprintf(error->message, sizeof error->message, "not enough memory");
        return NULL;
    }
    scarp_renderer_desc desc = {.get_proc = SDL_GL_GetProcAddress,
                                .heights = scarp_terrain_source(play->terrain)};
    screen->renderer = scarp_renderer_create(&desc, error);
    screen->spike = screen->renderer ? make_spike(error) : NULL;
    if (!screen->spike) {
        picture_destroy(screen);
        return NULL;
    }
    return screen;
}

void picture_destroy(picture *screen) {
    scarp_model_destroy(screen->spike);
    scarp_renderer_destroy(screen->renderer);
    free(screen);
}

static double eased(double share) {
    share = fmin(fmax(share, 0), 1);
    return share * share * (3 - 2 * share);
}

// After a win it backs away from the last beacon, and turns north to the mountains.
static scarp_camera camera_of(const game *play) {
    double away = eased(play->won_s / 8);
    scarp_vec3 eye_m = game_in_hand_m(play, 0, 0, 0);
    scarp_vec3 last_m = play->beacons_m[BEACONS - 1];
    eye_m.x += away * (last_m.x - 8 - eye_m.x);
    eye_m.y += sqrt(away) * 9;
    eye_m.z += away * (last_m.z + 26 - eye_m.z);
    return (scarp_camera){.eye_m = eye_m,
                          .yaw_deg = remainder(play->yaw_deg, 360) * (1 - away),
                          .pitch_deg = play->pitch_deg * (1 - away)};
}

static int gather_fires(const game *play, scarp_vec2 wind_m_s, scarp_fire *fires) {
    scarp_flame pile = scarp_flame_make();
    pile.diameter_m = 1.3;
    int count = 0;
    for (int i = 0; i < BEACONS; i++, count++) {
        fires[count] = scarp_flame_fire(&pile, play->beacons_m[i], wind_m_s, play->clock_s + i);
        // The next beacon smoulders, so that it can be picked out in the dark.
        fires[count].brightness *= i < play->lit ? 1 : i == play->lit ? 0.01F : 0;
    }
    pile.diameter_m = 8;
    for (int i = 0; i < ANSWERS && play->won_s > 6 + i; i++) {
        fires[count++] = scarp_flame_fire(&pile, play->answers_m[i], wind_m_s, play->clock_s + i);
    }
    if (play->lit < BEACONS) {
        fires[count] = scarp_flame_fire(&play->flame, play->torch_m, wind_m_s, play->clock_s);
        scarp_vec3 hand_m = game_in_hand_m(play, 0.44, -0.8, 0.72);
        fires[count].handle_way = (scarp_vec3){
            hand_m.x - play->torch_m.x, hand_m.y - play->torch_m.y, hand_m.z - play->torch_m.z};
        fires[count].handle_m = 0.5F;
        fires[count++].height_m *= (float)(0.3 + 0.7 * eased(3 * play->torch_s / TORCH_S));
    }
    return count;
}

// A standing stone beside each beacon, and a needle that points to the next.
static int gather_props(const game *play, const scarp_model *spike, scarp_prop *props) {
    for (int i = 0; i < BEACONS; i++) {
        scarp_vec3 at_m = play->beacons_m[i];
        props[i] = (scarp_prop){
            spike, {at_m.x - 4.5, at_m.y - 0.5, at_m.z - 4.5}, .scale = 5, .up = {0, 1, 0.04}};
    }
    scarp_vec2 way_m = game_way_m(play);
    props[BEACONS] = (scarp_prop){spike,
                                  game_in_hand_m(play, 0, -0.43, 0.9),
                                  .scale = 0.13,
                                  .right = {0, 1, 0},
                                  .up = {way_m.x, 0, way_m.z},
                                  .no_shadow = true};
    return play->lit < BEACONS ? BEACONS + 1 : BEACONS;
}

bool picture_draw(picture *screen, const game *play, SDL_Window *window, bool wait,
                  scarp_error *error) {
    scarp_view *view = &screen->view;
    view->camera = camera_of(play);
    SDL_GL_GetDrawableSize(window, &view->width_px, &view->height_px);

    // Each beacon takes an hour of the night, and the dawn follows the last.
    double hour = 19 + play->lit;
    scarp_vec3 last_m = play->beacons_m[BEACONS - 1];
    scarp_fire fires[BEACONS + ANSWERS + 1];
    scarp_prop props[BEACONS + 1];
    scarp_look look = {.time_h = play->lit < BEACONS ? hour : 4 + 2 * eased(play->won_s / DAWN_S),
                       .clock_s = play->clock_s,
                       .wind_m_s = {0.25, -0.1},
                       .glade_m = {{last_m.x - 30, last_m.z - 60}, {last_m.x + 30, last_m.z + 30}},
                       .fires = fires,
                       .props = props};
    look.fire_count = gather_fires(play, look.wind_m_s, fires);
    look.prop_count = gather_props(play, screen->spike, props);
    scarp_status status = wait ? scarp_renderer_load(screen->renderer, view, &look, error)
                               : scarp_renderer_update(screen->renderer, view, &look, error);
    scarp_renderer_draw(screen->renderer);
    return status == SCARP_OK;
}

bool picture_save(const picture *screen, const char *path) {
    int width = screen->view.width_px;
    int height = screen->view.height_px;
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    __typeof__(&glReadPixels) read_pixels =
        __extension__(__typeof__(&glReadPixels)) SDL_GL_GetProcAddress("glReadPixels");
    for (int row = 0; image && row < height; row++) {
        char *pixels = (char *)image->pixels + (ptrdiff_t)row * image->pitch;
        read_pixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    }
    bool saved = image && SDL_SaveBMP(image, path) == 0;
    SDL_FreeSurface(image);
    return saved;
}
