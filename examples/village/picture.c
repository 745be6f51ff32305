#include "picture.h"

#include "mesh_frag.h"
#include "mesh_vert.h"

#include <stb_image_write.h>
#include <stdlib.h>

static void upload_models(picture *screen) {
    static mesh all;
    for (model which = 0; which < MODELS; which++) {
        model_build(&all, which);
        screen->first_vertex[which + 1] = all.count;
    }
    GLuint buffer = 0;
    GL(glGenBuffers)(1, &buffer);
    GL(glBindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(glBufferData)
    (GL_ARRAY_BUFFER, all.count * (GLsizeiptr)sizeof(vertex), all.vertices, GL_STATIC_DRAW);
    GL(glGenVertexArrays)(1, &screen->arrays);
    GL(glBindVertexArray)(screen->arrays);
    GL(glVertexAttribPointer)(0, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    GL(glVertexAttribPointer)
    (1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offsetof(vertex, surface));
    GL(glEnableVertexAttribArray)(0);
    GL(glEnableVertexAttribArray)(1);
}

bool picture_init(picture *screen, const game *play, scarp_quality quality, scarp_error *error) {
    scarp_renderer_desc desc = {.get_proc = SDL_GL_GetProcAddress,
                                .heights = scarp_terrain_source(play->world.terrain)};
    *screen = (picture){play, scarp_renderer_create(&desc, error), .quality = quality};
    if (!screen->renderer || !bloom_init(&screen->glow, error)) {
        return false;
    }
    upload_models(screen);
    screen->program = program_build(MESH_VERT, MESH_FRAG, error);
    return screen->program != 0;
}

void picture_free(picture *screen) {
    scarp_renderer_destroy(screen->renderer);
}

static pose upright(scarp_vec3 at_m, double yaw_deg) {
    return (pose){at_m, turned(vec(1, 0, 0), yaw_deg), {0, 1, 0}, turned(vec(0, 0, 1), yaw_deg)};
}

static void draw_model(const picture *screen, model which, pose place) {
    // The eye is taken away in doubles, so that the floats are small anywhere in the world.
    scarp_vec3 columns[] = {place.x, place.y, place.z,
                            moved(place.at_m, screen->play->camera.eye_m, -1)};
    float to_eye[4][3];
    for (int i = 0; i < 4; i++) {
        to_eye[i][0] = (float)columns[i].x;
        to_eye[i][1] = (float)columns[i].y;
        to_eye[i][2] = (float)columns[i].z;
    }
    GLint location = GL(glGetUniformLocation)(screen->program, "u_to_eye");
    GL(glUniformMatrix4x3fv)(location, 1, GL_FALSE, to_eye[0]);
    const int *first = &screen->first_vertex[which];
    GL(glDrawArrays)(GL_TRIANGLES, first[0], first[1] - first[0]);
}

// For the eye, and for each shadow map.
static void draw_models(void *user, const float to_clip[16]) {
    const picture *screen = user;
    const game *play = screen->play;
    GL(glUseProgram)(screen->program);
    GL(glBindVertexArray)(screen->arrays);
    GLint location = GL(glGetUniformLocation)(screen->program, "u_to_clip");
    GL(glUniformMatrix4fv)(location, 1, GL_FALSE, to_clip);
    for (const hut *own = play->world.huts; own < play->world.huts + HUTS; own++) {
        draw_model(screen, MODEL_HUT, upright(own->at_m, own->yaw_deg));
    }
    draw_model(screen, MODEL_JETTY, upright(play->world.jetty_m, 0));
    draw_model(screen, MODEL_CAVE, upright(play->world.cave_m, 0));
    draw_model(screen, MODEL_TRUCK, vehicle_chassis(play->truck));
    for (int i = 0; i < WHEELS; i++) {
        draw_model(screen, MODEL_WHEEL, vehicle_wheel(play->truck, i));
    }
}

static bool update(picture *screen, const scarp_view *view, bool wait, scarp_error *error) {
    const game *play = screen->play;
    scarp_look look = play->world.look;
    scarp_flame pile = scarp_flame_make();
    pile.diameter_m = 0.9;
    scarp_fire fires[] = {
        scarp_flame_fire(&pile, play->world.campfire_m, look.wind_m_s, play->clock_s),
        scarp_flame_fire(&play->flame, play->torch_m, look.wind_m_s, play->clock_s)};
    look.fires = fires;
    look.fire_count = play->is_driving ? 1 : 2;
    // The eye gets used to the dark of the cave, and only then does the torch show its walls.
    double depth_m = !play->is_driving && play->player.underground
                         ? play->world.cave_m.z - play->player.feet_m.z
                         : 0;
    look.exposure_stops = SDL_clamp(0.4 * depth_m, 0.4, 2.1);
    look.clock_s = play->clock_s;
    look.quality = screen->quality;
    return (wait ? scarp_renderer_load : scarp_renderer_update)(screen->renderer, view, &look,
                                                                error) == SCARP_OK;
}

bool picture_draw(picture *screen, SDL_Window *window, bool wait, scarp_error *error) {
    scarp_renderer *renderer = screen->renderer;
    scarp_view view = {.camera = screen->play->camera, .linear = true};
    SDL_GL_GetDrawableSize(window, &view.width_px, &view.height_px);
    bloom_begin(&screen->glow, view.width_px, view.height_px);
    if (!update(screen, &view, wait, error)) {
        return false;
    }
    scarp_renderer_cast_shadows(renderer, draw_models, screen);
    scarp_renderer_draw_opaque(renderer);
    scarp_renderer_use_lighting(renderer, screen->program);
    for (int slice = 0; slice < scarp_renderer_slice_count(renderer); slice++) {
        float to_clip[16];
        scarp_renderer_use_slice(renderer, slice, to_clip);
        draw_models(screen, to_clip);
        if (!screen->play->is_driving) { // Here, so that it casts no shadow of its own flame.
            draw_model(screen, MODEL_TORCH, upright(screen->play->torch_m, view.camera.yaw_deg));
        }
    }
    scarp_renderer_draw_transparent(renderer);
    bloom_end(&screen->glow, renderer);
    return true;
}

bool picture_save(const picture *screen, const char *path) {
    int width = screen->glow.width_px;
    int height = screen->glow.height_px;
    uint8_t *pixels = calloc((size_t)width * (size_t)height, 3);
    if (!pixels) {
        return false;
    }
    GL(glPixelStorei)(GL_PACK_ALIGNMENT, 1);
    GL(glReadPixels)(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(true);
    bool saved = stbi_write_png(path, width, height, 3, pixels, 0);
    free(pixels);
    return saved;
}
