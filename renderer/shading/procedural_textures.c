#include "shading/procedural_textures.h"

#include "gl/render_texture.h"

#include <math.h>

enum { WEATHER_TEXELS = 512, WAVE_TEXELS = 256, GRAIN_TEXELS = 512 };
enum { WEATHER_KIND, WAVES_KIND };
enum { LAYERS_THAT_FOLLOW_THE_SUN = 3, GRAIN_LAYERS = 4 };

/// How far the light may turn before the grain is packed again.
#define GRAIN_TURN_RAD 0.25

static void add_mipmaps(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

// Paints a new texture with the current program, and leaves it bound to `slot`.
static GLuint paint(unit slot, GLenum format, int width, int height) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)slot);
    GLuint texture = canvas_texture(format, width, height, GL_REPEAT);
    canvas_aim(texture, 0);
    canvas_paint(0, 0, width, height);
    return texture;
}

static bool paint_weather(GLuint *texture, shaders *programs, int kind, int size_texels,
                          scarp_error *error) {
    if (!shaders_use(programs, SHADER_WEATHER_TILE, 0, error)) {
        return false;
    }
    glUniform1i(uniform(programs, "u_kind"), kind);
    *texture =
        paint(UNIT_WEATHER, kind == WAVES_KIND ? GL_RG8 : GL_RGBA8, size_texels, size_texels);
    return true;
}

static bool paint_clouds(tiles *set, shaders *programs, int rows, scarp_error *error) {
    GLuint weather = 0;
    bool ready = paint_weather(&weather, programs, WEATHER_KIND, WEATHER_TEXELS, error) &&
                 shaders_use(programs, SHADER_CLOUDS, 0, error);
    if (ready) {
        glDeleteTextures(1, &set->clouds);
        set->clouds = paint(UNIT_SKY, GL_RGBA8, 4 * rows, rows);
        set->cloud_rows = rows;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glDeleteTextures(1, &weather);
    return ready;
}

static bool pack_grain(tiles *set, shaders *programs, int layers, double bearing_rad,
                       scarp_error *error) {
    if (!shaders_use(programs, SHADER_GRAIN_PACK, 0, error)) {
        return false;
    }
    if (!set->grain) {
        glActiveTexture(GL_TEXTURE0 + UNIT_GRAIN);
        glGenTextures(1, &set->grain);
        glBindTexture(GL_TEXTURE_2D_ARRAY, set->grain);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, GRAIN_TEXELS, GRAIN_TEXELS, GRAIN_LAYERS, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
    set->bearing_rad = bearing_rad;
    set_vec2(programs, "u_toward", cos(bearing_rad), sin(bearing_rad));
    bind_texture(UNIT_PATTERN, set->pattern);
    canvas_aim(0, 0);
    for (int kind = 0; kind < layers; kind++) {
        glUniform1i(uniform(programs, "u_kind"), kind);
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, set->grain, 0, kind);
        canvas_paint(0, 0, GRAIN_TEXELS, GRAIN_TEXELS);
    }
    return true;
}

static bool paint_grain(tiles *set, shaders *programs, const tiles_wanted *wanted,
                        scarp_error *error) {
    double bearing_rad = atan2(wanted->key.z, wanted->key.x);
    if (set->grain && set->bedded == wanted->bedded) {
        return cos(bearing_rad - set->bearing_rad) > cos(GRAIN_TURN_RAD) ||
               pack_grain(set, programs, LAYERS_THAT_FOLLOW_THE_SUN, bearing_rad, error);
    }
    if (!shaders_use(programs, SHADER_GRAIN_PATTERN, 0, error)) {
        return false;
    }
    set->bedded = wanted->bedded;
    set_float(programs, "u_bedding", set->bedded ? 0.85 : 0);
    glDeleteTextures(1, &set->pattern);
    set->pattern = paint(UNIT_PATTERN, GL_RGBA32F, GRAIN_TEXELS / 2, GRAIN_TEXELS / 2);
    return pack_grain(set, programs, GRAIN_LAYERS, bearing_rad, error);
}

bool tiles_paint(tiles *set, shaders *programs, const tiles_wanted *wanted, scarp_error *error) {
    bind_texture(UNIT_NOISE, set->noise);
    if (!set->noise) {
        set->noise = canvas_texture(GL_RGBA8, NOISE_TEXELS, NOISE_TEXELS, GL_REPEAT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, NOISE_TEXELS, NOISE_TEXELS, GL_RGBA,
                        GL_UNSIGNED_BYTE, wanted->noise->texels);
        add_mipmaps();
    }
    if (!set->waves) {
        if (!paint_weather(&set->waves, programs, WAVES_KIND, WAVE_TEXELS, error)) {
            return false;
        }
        add_mipmaps();
    }
    return (wanted->cloud_rows <= set->cloud_rows ||
            paint_clouds(set, programs, wanted->cloud_rows, error)) &&
           (!wanted->grain || paint_grain(set, programs, wanted, error));
}

void tiles_free(tiles *set) {
    GLuint all[] = {set->noise, set->waves, set->clouds, set->pattern, set->grain};
    glDeleteTextures(sizeof all / sizeof *all, all);
}
