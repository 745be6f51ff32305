#include "look/tiles.h"

#include "look/canvas.h"

enum { CLOUD_TEXELS = 1024, WAVE_TEXELS = 256 };

static void add_mipmaps(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

// Paints the current program's tile of one kind, and leaves the texture bound.
static void paint(GLuint *texture, shaders *programs, int kind, GLenum format, int size_texels) {
    if (!*texture) {
        glActiveTexture(GL_TEXTURE0 + UNIT_WEATHER);
        *texture = canvas_texture(format, size_texels, size_texels, GL_REPEAT);
    }
    glUniform1i(uniform(programs, "u_kind"), kind);
    canvas_aim(*texture, 0);
    canvas_paint(0, 0, size_texels, size_texels);
}

static bool paint_weather(tiles *set, shaders *programs, scarp_error *error) {
    if (!shaders_use(programs, SHADER_WEATHER_TILE, 0, error)) {
        return false;
    }
    paint(&set->clouds, programs, 0, GL_RGBA8, CLOUD_TEXELS);
    add_mipmaps();
    paint(&set->waves, programs, 1, GL_RGBA8, WAVE_TEXELS);
    add_mipmaps();
    return true;
}

static bool paint_grain(tiles *set, shaders *programs, bool bedded, scarp_error *error) {
    if (!shaders_use(programs, SHADER_GRAIN_PATTERN, 0, error)) {
        return false;
    }
    GLuint pattern = 0;
    set_float(programs, "u_bedding", bedded ? 1 : 0.12);
    paint(&pattern, programs, 0, GL_RGBA32F, GRAIN_TEXELS / 2);
    bool packs = shaders_use(programs, SHADER_GRAIN_PACK, 0, error);
    if (packs) {
        bind_texture(UNIT_PATTERN, pattern);
        paint(&set->tones, programs, 0, GL_RGBA8, GRAIN_TEXELS);
        paint(&set->slopes, programs, 1, GL_RGBA8, GRAIN_TEXELS);
        paint(&set->cliffs, programs, 2, GL_RGBA8, GRAIN_TEXELS);
        set->bedded = bedded;
    }
    glDeleteTextures(1, &pattern);
    return packs;
}

bool tiles_paint(tiles *set, shaders *programs, const noise_table *noise, bool bedded,
                 scarp_error *error) {
    bind_texture(UNIT_NOISE, set->noise);
    if (!set->noise) {
        set->noise = canvas_texture(GL_RGBA8, NOISE_TEXELS, NOISE_TEXELS, GL_REPEAT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, NOISE_TEXELS, NOISE_TEXELS, GL_RGBA,
                        GL_UNSIGNED_BYTE, noise->texels);
        add_mipmaps();
    }
    if (!set->clouds && !paint_weather(set, programs, error)) {
        return false;
    }
    return (set->cliffs && set->bedded == bedded) || paint_grain(set, programs, bedded, error);
}

void tiles_free(tiles *set) {
    GLuint all[] = {set->noise, set->clouds, set->waves, set->tones, set->slopes, set->cliffs};
    glDeleteTextures(sizeof all / sizeof *all, all);
}
