#include "app/bench/stream_draw.h"

#include "base/clock.h"
#include "gl/program.h"

#include <math.h>

enum {
    LOAD_PX = 256,
    /// Small, so that sampling does not hide what the uploads cost.
    SAMPLE_PX = 16,
    /// In one draw. Some drivers cut longer loops short.
    MAX_ITERATIONS = 4096,
};

static void draw_load(const stream_draw *draw) {
    int draws = (int)ceil(draw->load_rows / (LOAD_PX * MAX_ITERATIONS));
    for (int i = 0; i < draws; i++) {
        double rows = draw->load_rows / draws;
        double iterations = ceil(rows / LOAD_PX);
        glUseProgram(draw->load_program);
        glUniform1i(draw->iterations_location, (GLint)iterations);
        glViewport(0, 0, LOAD_PX, (GLsizei)ceil(rows / iterations));
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void stream_draw_frame(const stream_draw *draw, const wrap_texture *levels, int level_count) {
    draw_load(draw);
    bool is_array = levels->storage == STORAGE_ARRAY;
    glUseProgram(draw->sample_programs[is_array]);
    glViewport(0, 0, SAMPLE_PX, SAMPLE_PX);
    for (int i = 0; i < level_count; i++) {
        wrap_texture_bind(&levels[i]);
        if (is_array) {
            glUniform1f(draw->layer_location, (float)levels[i].layer);
        }
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

/// The quickest of a few tries, since a disturbance can only add time.
static double time_load_ms(const stream_draw *draw) {
    enum { TRIES = 3, DRAWS = 4 };
    double least_ms = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start_ms = clock_ms();
        for (int j = 0; j < DRAWS; j++) {
            draw_load(draw);
        }
        glFinish();
        least_ms = fmin(least_ms, (clock_ms() - start_ms) / DRAWS);
    }
    return least_ms;
}

/// Scales the load toward the target, for long enough that a GPU's clocks have risen.
static void calibrate_load(stream_draw *draw, double load_ms) {
    enum { LEAST_MS = 300, MOST_STEPS = 12 };
    double start_ms = clock_ms();
    draw->load_rows = LOAD_PX;
    for (int step = 0;; step++) {
        double scale = load_ms / time_load_ms(draw);
        draw->load_rows = fmax(draw->load_rows * fmin(scale, 16), 1);
        if (clock_ms() - start_ms > LEAST_MS && (fabs(scale - 1) < 0.05 || step >= MOST_STEPS)) {
            return;
        }
    }
}

/// Blending makes every draw count toward the picture, so that none can be dropped.
static void bind_target(stream_draw *draw) {
    glGenRenderbuffers(1, &draw->target);
    glBindRenderbuffer(GL_RENDERBUFFER, draw->target);
    int side_px = draw->load_rows > 0 ? LOAD_PX : SAMPLE_PX;
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side_px, side_px);
    glGenFramebuffers(1, &draw->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, draw->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, draw->target);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glGenVertexArrays(1, &draw->vertex_array);
    glBindVertexArray(draw->vertex_array);
}

static bool make_program(GLuint *program, const char *fragment, scarp_error *error) {
    const program_desc desc = {.vertex = "gl/fullscreen.vert", .fragment = fragment};
    program_build build = program_start(&desc, 0, NULL);
    *program = program_finish(&build, NULL, error);
    return *program != 0;
}

bool stream_draw_init(stream_draw *draw, double load_ms, scarp_error *error) {
    *draw = (stream_draw){.load_rows = load_ms > 0};
    if (!make_program(&draw->load_program, "app/bench_load.frag", error) ||
        !make_program(&draw->sample_programs[0], "app/bench_sample.frag", error) ||
        !make_program(&draw->sample_programs[1], "app/bench_sample_array.frag", error)) {
        return false;
    }
    draw->iterations_location = glGetUniformLocation(draw->load_program, "u_iterations");
    draw->layer_location = glGetUniformLocation(draw->sample_programs[1], "u_layer");
    bind_target(draw);
    if (load_ms > 0) {
        calibrate_load(draw, load_ms);
    }
    return true;
}

void stream_draw_free(stream_draw *draw) {
    glDisable(GL_BLEND);
    glUseProgram(0);
    glDeleteProgram(draw->load_program);
    glDeleteProgram(draw->sample_programs[0]);
    glDeleteProgram(draw->sample_programs[1]);
    glDeleteVertexArrays(1, &draw->vertex_array);
    glDeleteFramebuffers(1, &draw->framebuffer);
    glDeleteRenderbuffers(1, &draw->target);
}
