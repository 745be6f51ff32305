#include "gl/bake.h"
#include "shading/biome.h"
#include "support/gl.h"
#include "support/run.h"

#include <stdlib.h>

enum { SIDE = 64 };

static GLuint compile(GLenum stage, const char *name, const char *rest) {
    const char *parts[] = {"#version 410 core\n", shader_text(name), rest};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    return shader;
}

static GLuint use_score_program(const biome *land) {
    char *own = read_bytes(SCARP_SOURCE_DIR "/tests/shading/gl/forest_score.glsl", NULL);
    GLuint program = glCreateProgram();
    glAttachShader(program, compile(GL_VERTEX_SHADER, "gl/fullscreen.vert", ""));
    glAttachShader(program, compile(GL_FRAGMENT_SHADER, "shading/forest.glsl", own));
    free(own);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "u_noise"), UNIT_NOISE);
    glUniform3f(glGetUniformLocation(program, "u_forest"), (float)land->forest_from_m,
                (float)land->forest_to_m, (float)land->forest_bias);
    scarp_area glade_m = land->glade_m;
    glUniform4f(glGetUniformLocation(program, "u_glade_m"), (float)glade_m.min.x,
                (float)glade_m.min.z, (float)glade_m.max.x, (float)glade_m.max.z);
    return program;
}

static void the_shader_colours_forest_where_the_cpu_places_trees(void **state) {
    (void)state;
    static noise_table noise;
    program_cache programs = {.store = program_store_acquire(NULL)};
    static float samples[SIDE * SIDE][4];
    const biome land = {.forest_from_m = -1000,
                        .forest_to_m = 1500,
                        .forest_bias = 0.05,
                        .glade_m = {{-6000, -2000}, {5000, 3000}}};
    noise_fill(&noise);
    bake_create_texture(&programs, UNIT_NOISE, GL_RGBA8, NOISE_TEXELS, NOISE_TEXELS, GL_LINEAR);
    bake_upload(NOISE_TEXELS, NOISE_TEXELS, GL_UNSIGNED_BYTE, noise.texels);
    GLuint framebuffer = 0;
    GLuint arrays = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    bake_attach(bake_create_texture(&programs, UNIT_GROUND, GL_RGBA32F, SIDE, SIDE, GL_NEAREST), 0);
    GLuint program = use_score_program(&land);
    bake_rect(0, 0, SIDE, SIDE);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_FLOAT, samples);
    glDeleteProgram(program);
    program_store_release(programs.store);

    int wooded = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        scarp_vec3 place_m = {samples[i][0], samples[i][1], samples[i][2]};
        // A driver may filter 8-bit texels with 8-bit weights.
        assert_near(samples[i][3], biome_forest_score(&land, &noise, place_m, i % SIDE / 50.0),
                    0.01);
        wooded += samples[i][3] > 0;
    }
    assert_in_range(wooded, SIDE * SIDE / 20, SIDE * SIDE / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(the_shader_colours_forest_where_the_cpu_places_trees)};
    return run_gl_tests(tests);
}
