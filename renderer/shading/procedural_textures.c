#include "shading/procedural_textures.h"

#include "gl/texture.h"
#include "gl/uniforms.h"
#include "shading/detail_constants.h"

#include <math.h>

static const program_desc WEATHER_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                             .fragment = "shading/weather_texture.frag"};
static const program_desc WAVES_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                           .fragment = "shading/wave_texture.frag"};
static const program_desc PATTERN_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                             .fragment = "shading/detail_pattern.frag"};
static const program_desc PACK_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                          .fragment = "shading/detail_pack.frag",
                                          .samplers = {{"u_pattern", UNIT_OWN}}};
static const program_desc BILLBOARD_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                               .fragment = "shading/billboard_pattern.frag"};

enum { WEATHER_TEXELS = 512, WAVE_TEXELS = 256, DETAIL_TEXELS = 512 };
enum { LAST_NOISE_MIPMAP = 9 };

/// How far the light may turn before the detail texture is packed again.
#define DETAIL_TURN_RAD 0.25

bool procedural_textures_init(procedural_textures *set, gl_state *gl, const noise_table *noise) {
    const program_desc *const programs[] = {&WEATHER_PROGRAM,   &PATTERN_PROGRAM, &PACK_PROGRAM,
                                            &BILLBOARD_PROGRAM, &WAVES_PROGRAM,   NULL};
    for (int i = 0; programs[i]; i++) {
        state_start_programs(gl, programs[i]);
    }
    set->noise = texture_create(gl, (texture_desc){GL_RGBA8, NOISE_TEXELS, .height = NOISE_TEXELS});
    return texture_upload_mipmaps(gl, NOISE_TEXELS, NOISE_TEXELS, noise->texels[0][0],
                                  LAST_NOISE_MIPMAP);
}

// Runs the current program over a mipmap of a square texture, or over a `layer` if that is not -1.
static void bake(gl_state *gl, GLuint texture, int side, int mipmap, int layer) {
    GLuint framebuffer = framebuffer_create(gl, (GLuint[]){0}, 1, 0);
    if (layer < 0) {
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, mipmap);
    } else {
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, mipmap,
                                  layer);
    }
    state_use_target(gl, (draw_target){framebuffer, {0, 0, side >> mipmap, side >> mipmap}});
    state_switch(gl, 0);
    state_draw_fullscreen(gl);
    framebuffer_delete(gl, &framebuffer);
}

static GLuint bake_new(gl_state *gl, GLenum format, int side) {
    GLuint texture = texture_create(gl, (texture_desc){format, side, .height = side});
    bake(gl, texture, side, 0, -1);
    return texture;
}

void procedural_textures_bake_weather(procedural_textures *set, gl_state *gl) {
    if (!set->weather) {
        state_use_program(gl, &WEATHER_PROGRAM, 0);
        set->weather = bake_new(gl, GL_RGBA8, WEATHER_TEXELS);
    }
}

// Each mipmap is baked with only the waves that it resolves.
void procedural_textures_bake_waves(procedural_textures *set, gl_state *gl) {
    if (set->waves) {
        return;
    }
    set->waves = texture_create(gl, (texture_desc){GL_RG8, WAVE_TEXELS, .height = WAVE_TEXELS});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, __builtin_ctz(WAVE_TEXELS));
    for (int level = 1; WAVE_TEXELS >> level; level++) {
        int side = WAVE_TEXELS >> level;
        glTexImage2D(GL_TEXTURE_2D, level, GL_RG8, side, side, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    state_use_program(gl, &WAVES_PROGRAM, 0);
    for (int level = 0; WAVE_TEXELS >> level; level++) {
        set_float(gl, "u_texels", WAVE_TEXELS >> level);
        bake(gl, set->waves, WAVE_TEXELS, level, -1);
    }
}

void procedural_textures_bake_detail(procedural_textures *set, gl_state *gl, scarp_vec3 key,
                                     bool bedded) {
    double bearing_rad = atan2(key.z, key.x);
    bool has_pattern = set->detail && set->bedded == bedded;
    if (has_pattern && cos(bearing_rad - set->bearing_rad) > cos(DETAIL_TURN_RAD)) {
        return;
    }
    if (!has_pattern) {
        state_use_program(gl, &PATTERN_PROGRAM, 0);
        set_float(gl, "u_bedding", bedded ? 0.85 : 0);
        texture_delete(gl, &set->pattern);
        set->pattern = bake_new(gl, GL_RGBA32F, DETAIL_TEXELS / 2);
    }
    if (!set->detail) {
        set->detail =
            texture_create(gl, (texture_desc){GL_RGBA8, DETAIL_TEXELS, DETAIL_TEXELS,
                                              GL_TEXTURE_2D_ARRAY, .layers = BILLBOARD_LAYER + 1});
    }
    set->bedded = bedded;
    set->bearing_rad = bearing_rad;
    state_use_program(gl, &PACK_PROGRAM, 0);
    set_vec2(gl, "u_toward", cos(bearing_rad), sin(bearing_rad));
    bind_texture(gl, UNIT_OWN, set->pattern);
    for (int layer = 0; layer < (has_pattern ? SLOPE_LAYER : BILLBOARD_LAYER); layer++) {
        set_int(gl, "u_layer", layer);
        bake(gl, set->detail, DETAIL_TEXELS, 0, layer);
    }
}

void procedural_textures_bake_billboards(procedural_textures *set, gl_state *gl) {
    if (!set->has_billboards) {
        state_use_program(gl, &BILLBOARD_PROGRAM, 0);
        bake(gl, set->detail, DETAIL_TEXELS, 0, BILLBOARD_LAYER);
        set->has_billboards = true;
    }
}

void procedural_textures_free(procedural_textures *set) {
    GLuint all[] = {set->noise, set->waves, set->weather, set->pattern, set->detail};
    glDeleteTextures(sizeof all / sizeof *all, all);
}
