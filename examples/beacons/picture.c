#include "picture.h"

#include "spike_glsl.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/// A real game would use a GL loader. This one asks SDL for each of its few functions as it calls.
#define GL(name) (__extension__(__typeof__(&(name))) SDL_GL_GetProcAddress(#name))

#define DAWN_S 40.0

struct picture {
    scarp_renderer *renderer;
    scarp_view view;
    GLuint program, no_arrays;
};

static void attach(GLuint program, GLenum stage, const char *heading) {
    const char *parts[] = {heading, scarp_lighting_glsl(), SPIKE_GLSL};
    GLuint shader = GL(glCreateShader)(stage);
    GL(glShaderSource)(shader, 3, parts, NULL);
    GL(glCompileShader)(shader);
    GL(glAttachShader)(program, shader);
    GL(glDeleteShader)(shader);
}

static bool build_program(picture *screen, scarp_error *error) {
    GL(glGenVertexArrays)(1, &screen->no_arrays);
    screen->program = GL(glCreateProgram)();
    attach(screen->program, GL_VERTEX_SHADER, "#version 410 core\n#define VERTEX\n");
    attach(screen->program, GL_FRAGMENT_SHADER, "#version 410 core\n");
    GL(glLinkProgram)(screen->program);
    GLint linked = GL_FALSE;
    GL(glGetProgramiv)(screen->program, GL_LINK_STATUS, &linked);
    GL(glGetProgramInfoLog)(screen->program, sizeof error->message, NULL, error->message);
    return linked;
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
    if (!screen->renderer || !build_program(screen, error)) {
        picture_destroy(screen);
        return NULL;
    }
    return screen;
}

void picture_destroy(picture *screen) {
    if (screen->program) {
        GL(glDeleteProgram)(screen->program);
        GL(glDeleteVertexArrays)(1, &screen->no_arrays);
    }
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

static void set_vec3(const picture *screen, const char *name, scarp_vec3 value) {
    GLint location = GL(glGetUniformLocation)(screen->program, name);
    GL(glUniform3f)(location, (float)value.x, (float)value.y, (float)value.z);
}

static void draw_spike(const picture *screen, scarp_vec3 base_m, scarp_vec3 axis_m,
                       scarp_vec3 albedo) {
    // The eye is taken away in doubles, so that the floats are small anywhere in the world.
    scarp_vec3 eye_m = screen->view.camera.eye_m;
    set_vec3(screen, "u_base_m",
             (scarp_vec3){base_m.x - eye_m.x, base_m.y - eye_m.y, base_m.z - eye_m.z});
    set_vec3(screen, "u_axis_m", axis_m);
    set_vec3(screen, "u_albedo", albedo);
    GL(glDrawArrays)(GL_TRIANGLES, 0, 24);
}

// A standing stone beside each beacon, and a needle that points to the next.
static void draw_own_meshes(const picture *screen, const game *play) {
    if (!scarp_renderer_use_lighting(screen->renderer, screen->program)) {
        return;
    }
    GL(glBindVertexArray)(screen->no_arrays);
    for (int slice = 0; slice < scarp_renderer_slice_count(screen->renderer); slice++) {
        float to_clip[16];
        scarp_renderer_use_slice(screen->renderer, slice, to_clip);
        GLint location = GL(glGetUniformLocation)(screen->program, "u_to_clip");
        GL(glUniformMatrix4fv)(location, 1, GL_FALSE, to_clip);
        for (const scarp_vec3 *at_m = play->beacons_m; at_m < play->beacons_m + BEACONS; at_m++) {
            draw_spike(screen, (scarp_vec3){at_m->x - 4.5, at_m->y - 0.5, at_m->z - 4.5},
                       (scarp_vec3){0, 5, 0.2}, (scarp_vec3){0.14, 0.14, 0.14});
        }
        if (play->lit < BEACONS) {
            scarp_vec2 way_m = game_way_m(play);
            double scale = 0.13 / hypot(way_m.x, way_m.z);
            draw_spike(screen, game_in_hand_m(play, 0, -0.43, 0.9),
                       (scarp_vec3){way_m.x * scale, 0, way_m.z * scale},
                       (scarp_vec3){0.05, 0.06, 0.09});
        }
    }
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
    scarp_look look = {.time_h = play->lit < BEACONS ? hour : 4 + 2 * eased(play->won_s / DAWN_S),
                       .clock_s = play->clock_s,
                       .wind_m_s = {0.25, -0.1},
                       .glade_m = {{last_m.x - 30, last_m.z - 60}, {last_m.x + 30, last_m.z + 30}},
                       .fires = fires};
    look.fire_count = gather_fires(play, look.wind_m_s, fires);
    scarp_status status = wait ? scarp_renderer_load(screen->renderer, view, &look, error)
                               : scarp_renderer_update(screen->renderer, view, &look, error);
    if (status == SCARP_OK) {
        scarp_renderer_draw(screen->renderer);
        draw_own_meshes(screen, play);
    }
    return status == SCARP_OK;
}

bool picture_save(const picture *screen, const char *path) {
    int width = screen->view.width_px;
    int height = screen->view.height_px;
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    for (int row = 0; image && row < height; row++) {
        char *pixels = (char *)image->pixels + (ptrdiff_t)row * image->pitch;
        GL(glReadPixels)(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    }
    bool saved = image && SDL_SaveBMP(image, path) == 0;
    SDL_FreeSurface(image);
    return saved;
}
