#include "picture.h"

#include <SDL_opengl.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

/// Mist lifts, clouds gather, it rains and it clears, all in this time.
#define WEATHER_CYCLE_S 300.0

static scarp_weather weather_at(double clock_s) {
    double storm = -cos(2 * PI * clock_s / WEATHER_CYCLE_S);
    return (scarp_weather){.cloud_cover = fmax(storm, 0),
                           .rain = fmax(4 * storm - 3, 0),
                           .fog = fmax(-0.5 * storm - 0.25, 0)};
}

static scarp_prop posed(const scarp_model *shape, pose place) {
    return (scarp_prop){shape, place.at_m, .right = place.x, .up = place.y};
}

static int gather_props(const game *play, scarp_prop *props) {
    scarp_model *const *models = play->world.models;
    int count = FIXED_PROPS;
    memcpy(props, play->world.props, sizeof play->world.props);
    props[count++] = posed(models[MODEL_TRUCK], vehicle_chassis(play->truck));
    for (int i = 0; i < WHEELS; i++) {
        props[count++] = posed(models[MODEL_WHEEL], vehicle_wheel(play->truck, i));
    }
    if (!play->is_driving) {
        props[count++] = (scarp_prop){models[MODEL_TORCH], play->torch_m, play->camera.yaw_deg,
                                      .no_shadow = true};
    }
    return count;
}

bool picture_draw(scarp_renderer *renderer, const game *play, SDL_Window *window, bool wait,
                  scarp_error *error) {
    scarp_look look = play->world.look;
    look.clock_s = play->clock_s;
    look.weather = weather_at(play->clock_s);
    scarp_prop props[FIXED_PROPS + WHEELS + 2];
    look.props = props;
    look.prop_count = gather_props(play, props);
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
    look.weather.rain *= SDL_clamp(1 - depth_m / 4, 0, 1);

    scarp_view view = {.camera = play->camera, .antialias = true};
    SDL_GL_GetDrawableSize(window, &view.width_px, &view.height_px);
    scarp_status status = wait ? scarp_renderer_load(renderer, &view, &look, error)
                               : scarp_renderer_update(renderer, &view, &look, error);
    scarp_renderer_draw(renderer);
    return status == SCARP_OK;
}

bool picture_save(SDL_Window *window, const char *path) {
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(window, &width, &height);
    int stride = (3 * width + 3) / 4 * 4; // As GL pads its rows.
    uint8_t *pixels = calloc((size_t)stride, (size_t)height);
    if (!pixels) {
        return false;
    }
    __typeof__(&glReadPixels) read_pixels =
        __extension__(__typeof__(&glReadPixels)) SDL_GL_GetProcAddress("glReadPixels");
    read_pixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(true);
    bool saved = stbi_write_png(path, width, height, 3, pixels, stride);
    free(pixels);
    return saved;
}
