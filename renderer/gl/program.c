#include "gl/program.h"

#include "base/status.h"
#include "gl/program_binary.h"

#include <stdio.h>
#include <string.h>

enum { LOG_BYTES = 400, PRELUDE_BYTES = 512 };

static const char *const FEATURE_NAMES[] = {
    "SOFTWARE", "LINEAR", "DISPLAY", "ROUND",      "BLEND",      "IMAGERY",     "COVER",
    "HOLES",    "DETAIL", "CANOPY",  "BILLBOARDS", "SUN_SHADOW", "FIRE_SHADOW", "FIRE",
    "CLOUDS",   "NIGHT",  "DISC",    "LAKE",       "FINE",       "TONE_MAP",    "LAND"};

static const char *const BLOCK_NAMES[BLOCK_COUNT] = {"scarp_scene", "look_block", "view_block",
                                                     "batch_block", "bake_block"};

static const sampler_unit SHARED_SAMPLERS[] = {
    {"u_patch_heights", UNIT_PATCH_HEIGHTS},
    {"u_next_patch_heights", UNIT_NEXT_PATCH_HEIGHTS},
    {"u_heights", UNIT_HEIGHTS},
    {"u_next_heights", UNIT_NEXT_HEIGHTS},
    {"u_ground", UNIT_GROUND},
    {"u_next_ground", UNIT_NEXT_GROUND},
    {"u_light", UNIT_LIGHT},
    {"u_next_light", UNIT_NEXT_LIGHT},
    {"u_image", UNIT_IMAGE},
    {"u_next_image", UNIT_NEXT_IMAGE},
    {"u_control", UNIT_CONTROL},
    {"u_next_control", UNIT_NEXT_CONTROL},
    {"u_paints", UNIT_PAINTS},
    {"u_land", UNIT_LAND},
    {"u_next_land", UNIT_NEXT_LAND},
    {"u_noise", UNIT_NOISE},
    {"u_detail", UNIT_DETAIL},
    {"u_sky_table", UNIT_SKY},
    {"u_panorama", UNIT_PANORAMA},
    {"u_volume", UNIT_VOLUME},
    {"u_depth", UNIT_DEPTH},
};

static const sampler_unit LIGHTING_SAMPLERS[] = {
    {"scarp_haze_table", UNIT_HAZE},           {"scarp_near_shadow", UNIT_NEAR_SHADOW},
    {"scarp_far_shadow", UNIT_FAR_SHADOW},     {"scarp_cloud_map", UNIT_CLOUD_MAP},
    {"scarp_shadow_atlas", UNIT_SHADOW_ATLAS},
};

static void write_prelude(unsigned features, char prelude[PRELUDE_BYTES]) {
    int length = sprintf(prelude, "#version 410 core\n");
    for (size_t i = 0; i < sizeof FEATURE_NAMES / sizeof *FEATURE_NAMES; i++) {
        length +=
            features >> i & 1 ? sprintf(prelude + length, "#define %s\n", FEATURE_NAMES[i]) : 0;
    }
}

program_build program_start(const program_desc *desc, unsigned features, const char *cache_folder) {
    char prelude[PRELUDE_BYTES];
    write_prelude(features, prelude);
    const char *parts[2][3] = {
        {prelude, "\n#define VERTEX\n#define VARYING out\n", shader_text(desc->vertex)},
        {prelude, "\n#define VARYING in\n", shader_text(desc->fragment)}};
    program_build build = {desc, features, .name = glCreateProgram()};
    if (cache_folder) {
        const char *driver[] = {(const char *)glGetString(GL_VERSION), parts[0][2], parts[1][2]};
        const char *slot[] = {(const char *)glGetString(GL_RENDERER), desc->vertex, desc->fragment,
                              prelude};
        build.source_hash = program_binary_hash(driver, 3);
        build.slot = program_binary_hash(slot, 4);
        if (program_binary_load(build.name, cache_folder, build.slot, build.source_hash)) {
            return build;
        }
        glProgramParameteri(build.name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    for (int i = 0; i < 2; i++) {
        parts[i][2] = parts[i][2] ? parts[i][2] : "#error there is no such file in shaders/\n";
        build.shaders[i] = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(build.shaders[i], 3, parts[i], NULL);
        glCompileShader(build.shaders[i]);
        glAttachShader(build.name, build.shaders[i]);
    }
    glLinkProgram(build.name);
    return build;
}

static void explain_failure(const program_build *build, scarp_error *error) {
    char log[LOG_BYTES] = "";
    glGetProgramInfoLog(build->name, sizeof log, NULL, log);
    for (int i = 1; i >= 0; i--) {
        GLint compiled = GL_FALSE;
        glGetShaderiv(build->shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            glGetShaderInfoLog(build->shaders[i], sizeof log, NULL, log);
        }
    }
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    fail(error, SCARP_UNSUPPORTED, "the driver cannot build %s with %s: %s", build->desc->vertex,
         build->desc->fragment, log);
}

static void assign_units(GLuint program, const sampler_unit *all, size_t bytes) {
    for (const sampler_unit *each = all; each < all + bytes / sizeof *all && each->name; each++) {
        glProgramUniform1i(program, glGetUniformLocation(program, each->name), (GLint)each->unit);
    }
}

static void assign_binding(GLuint program, uniform_block block) {
    GLuint index = glGetUniformBlockIndex(program, BLOCK_NAMES[block]);
    if (index != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, index, block_binding(block));
    }
}

void program_attach_lighting(GLuint program) {
    assign_units(program, LIGHTING_SAMPLERS, sizeof LIGHTING_SAMPLERS);
    assign_binding(program, BLOCK_SCENE);
}

GLuint program_finish(const program_build *build, const char *cache_folder, scarp_error *error) {
    GLuint program = build->name;
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        explain_failure(build, error);
    } else if (cache_folder && build->shaders[0]) {
        program_binary_save(program, cache_folder, build->slot, build->source_hash);
    }
    for (int i = 0; i < 2 && build->shaders[i]; i++) {
        glDetachShader(program, build->shaders[i]);
        glDeleteShader(build->shaders[i]);
    }
    if (!linked) {
        glDeleteProgram(program);
        return 0;
    }
    program_attach_lighting(program);
    assign_units(program, SHARED_SAMPLERS, sizeof SHARED_SAMPLERS);
    assign_units(program, build->desc->samplers, sizeof build->desc->samplers);
    for (uniform_block block = BLOCK_LOOK; block < BLOCK_COUNT; block++) {
        assign_binding(program, block);
    }
    return program;
}
