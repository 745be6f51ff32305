// The look's programs, each built when it is first needed, and their inputs by name.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Each sampler has the same unit in every program.
typedef enum unit {
    UNIT_HEIGHTS,
    UNIT_GROUND,
    UNIT_LIGHT,
    UNIT_NEXT_GROUND,
    UNIT_NEXT_LIGHT,
    UNIT_IMAGE,
    UNIT_NEXT_IMAGE,
    UNIT_NOISE,
    UNIT_GRAIN,
    UNIT_WEATHER,
    UNIT_SKY,
    UNIT_PANORAMA,
    UNIT_HAZE = 13,
    UNIT_NEAR_SHELTER,
    UNIT_FAR_SHELTER,
    // Those that no program uses together share a unit.
    UNIT_NEXT_HEIGHTS = UNIT_NEXT_IMAGE,
    UNIT_SHELTER = UNIT_NEXT_LIGHT,
    UNIT_PATTERN = UNIT_NEXT_LIGHT,
    UNIT_INSTANCES = UNIT_WEATHER,
} unit;

enum { SCENE_BLOCK_BINDING = 0 };

typedef enum shader_kind {
    SHADER_GRAIN_PATTERN,
    SHADER_GRAIN_PACK,
    SHADER_WEATHER_TILE,
    SHADER_CLOUDS,
    SHADER_SHELTER,
    SHADER_SURFACE_BAKE,
    SHADER_SURFACE,
    SHADER_MAP,
    SHADER_WATER,
    SHADER_SKY,
    SHADER_FUEL,
    SHADER_GLOW,
    SHADER_FLAME,
    SHADER_SCATTER,
} shader_kind;

/// Each becomes a #define of its name without `WITH_`.
enum {
    WITH_BLEND = 1 << 0,
    WITH_GRAIN = 1 << 1,
    WITH_DISC = 1 << 2,
    WITH_FIRE = 1 << 3,
    WITH_IMAGERY = 1 << 4,
    WITH_CLOUDS = 1 << 5,
    WITH_NIGHT = 1 << 6,
    WITH_FINE = 1 << 7,
    WITH_FIRES = 1 << 8,
};

enum { MAX_UNIFORMS = 24, MAX_SHADERS = 192 };

typedef struct shader {
    shader_kind kind;
    unsigned features;
    GLuint program;
    const char *names[MAX_UNIFORMS]; ///< Asking the driver each time can stall its thread.
    GLint locations[MAX_UNIFORMS];
    int name_count;
} shader;

typedef struct shaders {
    shader all[MAX_SHADERS];
    int count;
    shader *current;
} shaders;

/// Makes a program the current one, and builds it if need be. Returns false on failure.
bool shaders_use(shaders *set, shader_kind kind, unsigned features, scarp_error *error);
void shaders_free(shaders *set);

/// The location of a uniform of the current program. `name` must be a literal.
GLint uniform(shaders *set, const char *name);

static inline void set_float(shaders *set, const char *name, double x) {
    glUniform1f(uniform(set, name), (float)x);
}

static inline void set_vec2(shaders *set, const char *name, double x, double y) {
    glUniform2f(uniform(set, name), (float)x, (float)y);
}

static inline void set_vec3(shaders *set, const char *name, double x, double y, double z) {
    glUniform3f(uniform(set, name), (float)x, (float)y, (float)z);
}

static inline void set_vec4(shaders *set, const char *name, double x, double y, double z,
                            double w) {
    glUniform4f(uniform(set, name), (float)x, (float)y, (float)z, (float)w);
}

/// Sets a vec4 to an area's least and greatest corner, relative to the eye.
static inline void set_area(shaders *set, const char *name, scarp_area area_m, scarp_vec3 eye_m) {
    set_vec4(set, name, area_m.min.x - eye_m.x, area_m.min.z - eye_m.z, area_m.max.x - eye_m.x,
             area_m.max.z - eye_m.z);
}

static inline void bind_texture(unit slot, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)slot);
    glBindTexture(GL_TEXTURE_2D, texture);
}
