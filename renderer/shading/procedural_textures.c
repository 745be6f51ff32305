#include "shading/procedural_textures.h"

#include "base/status.h"
#include "gl/bake.h"
#include "shading/detail_constants.h"

#include <math.h>

static const program_desc WEATHER_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                             .fragment = "shading/weather_texture.frag"};
static const program_desc WAVES_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                           .fragment = "shading/wave_texture.frag"};
static const program_desc PATTERN_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                             .fragment = "shading/detail_pattern.frag"};
static const program_desc PACK_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                          .fragment = "shading/detail_pack.frag"};
static const program_desc BILLBOARD_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                               .fragment = "shading/billboard_pattern.frag"};

enum { WEATHER_TEXELS = 512, WAVE_TEXELS = 256, DETAIL_TEXELS = 512 };
enum { LAST_NOISE_MIPMAP = 9 };

/// How far the light may turn before the detail texture is packed again.
#define DETAIL_TURN_RAD 0.25

// Bakes a new texture with the current program, and leaves it bound to `unit`.
static GLuint bake_new(program_cache *programs, texture_unit unit, GLenum format, int width,
                       int height) {
    GLuint texture = bake_create_texture(programs, unit, format, width, height, GL_LINEAR);
    bake_attach(texture, 0);
    bake_rect(0, 0, width, height);
    return texture;
}

static bool bake_weather(procedural_textures *set, program_cache *programs, scarp_error *error) {
    if (!program_use(programs, &WEATHER_PROGRAM, 0, error)) {
        return false;
    }
    set->weather = bake_new(programs, UNIT_WEATHER, GL_RGBA8, WEATHER_TEXELS, WEATHER_TEXELS);
    return true;
}

// Each mipmap is baked with only the waves that it resolves.
static bool bake_waves(procedural_textures *set, program_cache *programs, scarp_error *error) {
    if (!program_use(programs, &WAVES_PROGRAM, 0, error)) {
        return false;
    }
    set->waves =
        bake_create_texture(programs, UNIT_WEATHER, GL_RG8, WAVE_TEXELS, WAVE_TEXELS, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (int level = 1; WAVE_TEXELS >> level; level++) {
        int side = WAVE_TEXELS >> level;
        glTexImage2D(GL_TEXTURE_2D, level, GL_RG8, side, side, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    bake_attach(0, 0);
    for (int level = 0; WAVE_TEXELS >> level; level++) {
        int side = WAVE_TEXELS >> level;
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, set->waves,
                               level);
        set_float(programs, "u_texels", side);
        bake_rect(0, 0, side, side);
    }
    return true;
}

static void bake_layer(const procedural_textures *set, int layer) {
    bake_attach(0, 0);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, set->detail, 0, layer);
    bake_rect(0, 0, DETAIL_TEXELS, DETAIL_TEXELS);
}

// Packs the layers before `end_layer`.
static bool pack_detail(procedural_textures *set, program_cache *programs, int end_layer,
                        double bearing_rad, scarp_error *error) {
    if (!program_use(programs, &PACK_PROGRAM, 0, error)) {
        return false;
    }
    if (!set->detail) {
        glGenTextures(1, &set->detail);
        bind_texture_to(programs, UNIT_DETAIL, GL_TEXTURE_2D_ARRAY, set->detail);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, DETAIL_TEXELS, DETAIL_TEXELS,
                     BILLBOARD_LAYER + 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_REPEAT);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_REPEAT);
    }
    set->bearing_rad = bearing_rad;
    set_vec2(programs, "u_toward", cos(bearing_rad), sin(bearing_rad));
    bind_texture(programs, UNIT_PATTERN, set->pattern);
    for (int layer = 0; layer < end_layer; layer++) {
        set_int(programs, "u_layer", layer);
        bake_layer(set, layer);
    }
    return true;
}

static bool bake_detail(procedural_textures *set, program_cache *programs,
                        const procedural_request *wanted, scarp_error *error) {
    double bearing_rad = atan2(wanted->key.z, wanted->key.x);
    if (set->detail && set->bedded == wanted->bedded) {
        return cos(bearing_rad - set->bearing_rad) > cos(DETAIL_TURN_RAD) ||
               pack_detail(set, programs, SLOPE_LAYER, bearing_rad, error);
    }
    if (!program_use(programs, &PATTERN_PROGRAM, 0, error)) {
        return false;
    }
    set->bedded = wanted->bedded;
    set_float(programs, "u_bedding", set->bedded ? 0.85 : 0);
    glDeleteTextures(1, &set->pattern);
    set->pattern =
        bake_new(programs, UNIT_PATTERN, GL_RGBA32F, DETAIL_TEXELS / 2, DETAIL_TEXELS / 2);
    return pack_detail(set, programs, BILLBOARD_LAYER, bearing_rad, error);
}

static bool bake_billboards(procedural_textures *set, program_cache *programs, scarp_error *error) {
    set->has_billboards = program_use(programs, &BILLBOARD_PROGRAM, 0, error);
    if (set->has_billboards) {
        bake_layer(set, BILLBOARD_LAYER);
    }
    return set->has_billboards;
}

bool procedural_textures_bake(procedural_textures *set, program_cache *programs,
                              const procedural_request *wanted, scarp_error *error) {
    if (!set->noise) {
        GLuint noise = bake_create_texture(programs, UNIT_NOISE, GL_RGBA8, NOISE_TEXELS,
                                           NOISE_TEXELS, GL_LINEAR);
        if (!bake_upload_mipmaps(NOISE_TEXELS, NOISE_TEXELS, wanted->noise->texels[0][0],
                                 LAST_NOISE_MIPMAP)) {
            glDeleteTextures(1, &noise);
            fail(error, SCARP_NO_MEMORY, "not enough memory for full shading");
            return false;
        }
        set->noise = noise;
    }
    bind_texture(programs, UNIT_NOISE, set->noise);
    return (!wanted->waves || set->waves || bake_waves(set, programs, error)) &&
           (!wanted->weather || set->weather || bake_weather(set, programs, error)) &&
           (!wanted->detail || bake_detail(set, programs, wanted, error)) &&
           (!wanted->billboards || set->has_billboards || bake_billboards(set, programs, error));
}

void procedural_textures_free(procedural_textures *set) {
    GLuint all[] = {set->noise, set->waves, set->weather, set->pattern, set->detail};
    glDeleteTextures(sizeof all / sizeof *all, all);
}
