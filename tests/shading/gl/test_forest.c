#include "gl/texture.h"
#include "shading/biome.h"
#include "shading/look_block.h"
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

static GLuint use_score_program(void) {
    char *own = read_bytes(SCARP_SOURCE_DIR "/tests/shading/gl/forest_score.glsl", NULL);
    GLuint program = glCreateProgram();
    glAttachShader(program, compile(GL_VERTEX_SHADER, "gl/fullscreen.vert", ""));
    glAttachShader(program, compile(GL_FRAGMENT_SHADER, "shading/forest.glsl", own));
    free(own);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "u_noise"), UNIT_NOISE);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "look_block"), 0);
    return program;
}

static void the_shader_colours_forest_where_the_cpu_places_trees(void **state) {
    (void)state;
    static noise_table noise;
    gl_state gl = {.programs = program_cache_acquire(NULL, NULL)};
    state_init(&gl);
    static float samples[SIDE * SIDE][4];
    const biome land = {.forest_from_m = -1000,
                        .forest_to_m = 1500,
                        .forest_bias = 0.05,
                        .glade_m = {{-6000, -2000}, {5000, 3000}}};
    noise_fill(&noise, 0);
    GLuint textures[2] = {
        texture_create(&gl, (texture_desc){GL_RGBA32F, SIDE, SIDE, .clamps = true}),
        texture_create(&gl, (texture_desc){GL_RGBA8, NOISE_TEXELS, NOISE_TEXELS, .clamps = false})};
    texture_upload(&gl, NOISE_TEXELS, NOISE_TEXELS, GL_UNSIGNED_BYTE, noise.texels);
    bind_texture(&gl, UNIT_NOISE, textures[1]);
    GLuint framebuffer = framebuffer_create(&gl, textures, 1, 0);
    state_use_target(&gl, (draw_target){framebuffer, {0, 0, SIDE, SIDE}});
    struct look_block look = {.u_glade_m = {-6000, -2000, 5000, 3000},
                              .u_forest = {-1000, 1500, 0.05F}};
    state_send_block(&gl, BLOCK_SCENE, &look, sizeof look);
    state_bind_block(&gl, BLOCK_SCENE);
    state_use_arrays(&gl, gl.no_arrays);
    state_flush(&gl);
    GLuint program = use_score_program();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    framebuffer_read_from(framebuffer);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_FLOAT, samples);
    glDeleteProgram(program);
    state_free(&gl);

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
