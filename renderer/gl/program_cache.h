// Builds each variant of a program when it is first used, and sets its uniforms and textures by
// name. A call that would change nothing does not reach GL.
#pragma once

#include "gl/program.h"

/// Each sampler has the same unit in every program.
typedef enum texture_unit {
    UNIT_HEIGHTS,
    UNIT_GROUND,
    UNIT_LIGHT,
    UNIT_NEXT_GROUND,
    UNIT_NEXT_LIGHT,
    UNIT_IMAGE,
    UNIT_NEXT_IMAGE,
    UNIT_NOISE,
    UNIT_DETAIL,
    UNIT_WEATHER,
    UNIT_SKY,
    UNIT_PANORAMA,
    UNIT_PATCH_HEIGHTS,
    UNIT_HAZE,
    UNIT_NEAR_SHADOW,
    UNIT_FAR_SHADOW,
    UNIT_CONTROL = 44,
    UNIT_NEXT_CONTROL,
    UNIT_PAINTS,
    UNIT_SHADOW_ATLAS = 47, ///< Far from those that a caller has for itself. GL 4.1 has 80.
    UNIT_COUNT,
    // Those that no program uses together share a unit.
    UNIT_NEXT_HEIGHTS = UNIT_NEXT_IMAGE,
    UNIT_NEXT_PATCH_HEIGHTS = UNIT_WEATHER,
    UNIT_SHADOW = UNIT_NEXT_LIGHT,
    UNIT_PATTERN = UNIT_NEXT_LIGHT,
    UNIT_INSTANCES = UNIT_WEATHER,
    UNIT_FRAME = UNIT_GROUND,
    UNIT_FRAME_DEPTH = UNIT_LIGHT,
    UNIT_HISTORY = UNIT_NEXT_GROUND,
} texture_unit;

enum { SCENE_BLOCK_BINDING = 0 };

/// Each becomes a #define of its name without `WITH_`.
enum {
    WITH_BLEND = 1 << 0,
    WITH_DETAIL = 1 << 1,
    WITH_DISC = 1 << 2,
    WITH_FIRE = 1 << 3,
    WITH_IMAGERY = 1 << 4,
    WITH_CLOUDS = 1 << 5,
    WITH_NIGHT = 1 << 6,
    WITH_FINE = 1 << 7,
    WITH_FIRES = 1 << 8,
    WITH_PATCHES = 1 << 9,
    WITH_CORNERS = 1 << 10,
    WITH_SCARP_LINEAR = 1 << 11,
    WITH_COVER = 1 << 12,
    WITH_HOLES = 1 << 13,
    WITH_LAKE = 1 << 14,
    WITH_SUN_SHADOW = 1 << 15,
    WITH_FIRE_SHADOW = 1 << 16,
    WITH_CASTER = 1 << 17,
    WITH_ROUND = 1 << 18,
    WITH_CANOPY = 1 << 19,
    WITH_BILLBOARDS = 1 << 20,
};

enum { MAX_UNIFORMS = 48, MAX_UNIFORM_BYTES = 96, MAX_PROGRAMS = 384 };

typedef struct cached_uniform {
    const char *name;
    GLint location;
    unsigned char value[MAX_UNIFORM_BYTES]; ///< The last one set. GL too starts with zeros.
} cached_uniform;

typedef struct cached_program {
    const program_desc *desc;
    unsigned features;
    GLuint name;
    bool has_frame_uniforms;
    int uniform_count;
    cached_uniform uniforms[MAX_UNIFORMS];
} cached_program;

/// The programs that have been built, which the caches of one context can share.
typedef struct program_store {
    int user_count;
    int count;
    cached_program programs[MAX_PROGRAMS];
} program_store;

/// Returns `shared` with one more user, or if that is NULL a new store. NULL if memory runs out.
program_store *program_store_acquire(program_store *shared);
void program_store_release(program_store *store);

/// Starts as zeros, but for `store`.
typedef struct program_cache {
    program_store *store;
    bool is_linear; ///< Adds WITH_SCARP_LINEAR to every program.
    cached_program *current;
    GLenum active_unit;          ///< 0 if unknown.
    GLuint textures[UNIT_COUNT]; ///< What is bound to each unit; 0 if unknown.
} program_cache;

/// Call it when other code may have changed the program, the active unit or a texture binding.
void program_cache_forget_bindings(program_cache *cache);

/// Builds a variant if it is new. The address of `desc` is its key. Returns NULL on failure.
cached_program *program_prepare(program_cache *cache, const program_desc *desc, unsigned features,
                                scarp_error *error);

/// The same, and makes it current.
bool program_use(program_cache *cache, const program_desc *desc, unsigned features,
                 scarp_error *error);

/// Returns true once for the current program after bindings were forgotten, so that what holds for
/// a whole frame is set once.
bool program_needs_frame_uniforms(program_cache *cache);

/// Connects any program that includes lighting.glsl to its uniform block and texture units.
void program_attach_lighting(GLuint program);

/// `target` is such as GL_TEXTURE_2D_ARRAY.
void bind_texture_to(program_cache *cache, texture_unit unit, GLenum target, GLuint texture);

static inline void bind_texture(program_cache *cache, texture_unit unit, GLuint texture) {
    bind_texture_to(cache, unit, GL_TEXTURE_2D, texture);
}

/// Sets a uniform of the current program. `type` is such as GL_FLOAT_VEC4. `name` must be static.
void set_uniform(program_cache *cache, const char *name, GLenum type, int count,
                 const void *values);

static inline void set_int(program_cache *cache, const char *name, int x) {
    set_uniform(cache, name, GL_INT, 1, &x);
}

static inline void set_ivec2(program_cache *cache, const char *name, int x, int y) {
    set_uniform(cache, name, GL_INT_VEC2, 1, (int[]){x, y});
}

static inline void set_float(program_cache *cache, const char *name, double x) {
    set_uniform(cache, name, GL_FLOAT, 1, (float[]){(float)x});
}

static inline void set_vec2(program_cache *cache, const char *name, double x, double y) {
    set_uniform(cache, name, GL_FLOAT_VEC2, 1, (float[]){(float)x, (float)y});
}

static inline void set_vec3s(program_cache *cache, const char *name, int count, const float *xyz) {
    set_uniform(cache, name, GL_FLOAT_VEC3, count, xyz);
}

static inline void set_vec4s(program_cache *cache, const char *name, int count, const float *xyzw) {
    set_uniform(cache, name, GL_FLOAT_VEC4, count, xyzw);
}

static inline void set_vec3(program_cache *cache, const char *name, double x, double y, double z) {
    set_vec3s(cache, name, 1, (float[]){(float)x, (float)y, (float)z});
}

static inline void set_vec4(program_cache *cache, const char *name, double x, double y, double z,
                            double w) {
    set_vec4s(cache, name, 1, (float[]){(float)x, (float)y, (float)z, (float)w});
}

static inline void set_mat4(program_cache *cache, const char *name, const float *columns) {
    set_uniform(cache, name, GL_FLOAT_MAT4, 1, columns);
}

/// Sets a vec4 to an area's least and greatest corner, relative to the eye.
static inline void set_area(program_cache *cache, const char *name, scarp_area area_m,
                            scarp_vec3 eye_m) {
    set_vec4(cache, name, area_m.min.x - eye_m.x, area_m.min.z - eye_m.z, area_m.max.x - eye_m.x,
             area_m.max.z - eye_m.z);
}
