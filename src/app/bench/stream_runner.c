#include "app/bench/stream_runner.h"

#include "base/box.h"
#include "base/clock.h"
#include "base/status.h"
#include "gl/program.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARM_UP_FRAMES = 8,
    GPU_FRAMES = 16,
    /// The draw is there to use the textures, so it is small enough not to hide their cost.
    TARGET_PX = 16,
    /// Two strips of four regions on each level.
    MAX_PIECES = STREAM_MAX_LEVELS * 8,
};

struct stream_runner {
    int frames;
    uint64_t seed;
    bool overlap;
    GLuint program, vertex_array, framebuffer, target;
    GLuint queries[GPU_FRAMES];
    double *samples_us[TIMED_COUNT];
};

typedef struct piece {
    int level;
    scarp_region region;
    const unsigned char *texels;
} piece;

/// A repeat under way.
typedef struct run {
    const stream_case *config;
    uint64_t seed;
    bool overlap;
    stream_walk walk;
    scarp_bounds bounds[STREAM_MAX_LEVELS];
    wrap_texture textures[STREAM_MAX_LEVELS];
    uploader *up;
    unsigned char *texels; ///< Room for every level's whole window.
    piece pieces[MAX_PIECES];
    int piece_count;
    GLsync last_frame;
    uint64_t digest;
} run;

typedef struct frame_cost {
    double us[TIMED_COUNT];
    int64_t sent_bytes, new_bytes;
} frame_cost;

static size_t box_bytes(const run *r, scarp_box box) {
    return (size_t)box_area(box) * texel_format_bytes(r->config->format);
}

static size_t window_bytes(const run *r) {
    return box_bytes(r, scarp_bounds_window(&r->bounds[0]));
}

static uint64_t level_seed(const run *r, int level) {
    return stream_hash(stream_hash(r->seed) + (uint64_t)level);
}

static void add_pieces(run *r, int level, scarp_box box) {
    scarp_regions wrapped = scarp_bounds_wrap(&r->bounds[level], box);
    for (int i = 0; i < wrapped.count; i++) {
        r->pieces[r->piece_count++] = (piece){.level = level, .region = wrapped.regions[i]};
    }
}

static void move_windows(run *r) {
    r->piece_count = 0;
    for (int level = 0; level < r->config->levels; level++) {
        int64_t step = INT64_C(1) << level;
        scarp_texel wanted = {floor_div(r->walk.at.x, step), floor_div(r->walk.at.z, step)};
        scarp_strips strips = scarp_bounds_move(&r->bounds[level], wanted);
        for (int i = 0; i < strips.count; i++) {
            add_pieces(r, level, strips.boxes[i]);
        }
    }
}

/// Worked out from the windows alone, as a check on the strips and on the uploader's count.
static int64_t new_bytes(const run *r, const scarp_bounds *before) {
    size_t bytes = 0;
    for (int level = 0; level < r->config->levels; level++) {
        scarp_box kept = box_intersect(scarp_bounds_window(&before[level]),
                                       scarp_bounds_window(&r->bounds[level]));
        bytes += window_bytes(r) - box_bytes(r, kept);
    }
    return (int64_t)bytes;
}

static void fill_pieces(run *r) {
    unsigned char *texels = r->texels;
    for (piece *p = r->pieces; p < r->pieces + r->piece_count; p++) {
        stream_fill(r->config->format, level_seed(r, p->level), p->region.world, texels);
        p->texels = texels;
        texels += box_bytes(r, p->region.world);

        scarp_box rect = p->region.texture;
        int64_t corners = rect.min.x | rect.min.z << 16 | rect.max.x << 32;
        r->digest = stream_hash(r->digest ^ (uint64_t)corners) + (uint64_t)rect.max.z;
    }
}

static size_t upload_pieces(const run *r) {
    uploader_begin(r->up);
    for (const piece *p = r->pieces; p < r->pieces + r->piece_count; p++) {
        uploader_write(r->up, &r->textures[p->level], p->region.texture, p->texels);
    }
    return uploader_end(r->up);
}

static void draw_levels(const run *r) {
    for (int level = 0; level < r->config->levels; level++) {
        glBindTexture(GL_TEXTURE_2D, r->textures[level].name);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

/// Does what a buffer swap would: submits this frame, and waits for it or for the one before.
static void present(run *r) {
    if (!r->overlap) {
        glFinish();
        return;
    }
    GLsync frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (r->last_frame) {
        const GLuint64 minute_ns = UINT64_C(60000000000);
        glClientWaitSync(r->last_frame, 0, minute_ns);
        glDeleteSync(r->last_frame);
    }
    r->last_frame = frame;
}

/// Making up the texels is the source's work, so no clock runs then. `query` may be 0.
static frame_cost play_frame(run *r, GLuint query) {
    frame_cost cost = {0};
    scarp_bounds before[STREAM_MAX_LEVELS];
    memcpy(before, r->bounds, sizeof before);
    stream_walk_step(&r->walk, r->config);

    double start_ms = clock_ms();
    move_windows(r);
    cost.us[TIMED_BOUNDS] = (clock_ms() - start_ms) * 1e3;
    cost.new_bytes = new_bytes(r, before);
    fill_pieces(r);

    if (query) {
        glBeginQuery(GL_TIME_ELAPSED, query);
    }
    start_ms = clock_ms();
    cost.sent_bytes = (int64_t)upload_pieces(r);
    cost.us[TIMED_UPLOAD] = (clock_ms() - start_ms) * 1e3;
    draw_levels(r);
    if (query) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    present(r);
    cost.us[TIMED_FRAME] = (clock_ms() - start_ms) * 1e3;
    return cost;
}

static void time_on_cpu(stream_runner *runner, run *r, stream_repeat *repeat) {
    for (int frame = -WARM_UP_FRAMES; frame < 0; frame++) {
        play_frame(r, 0);
    }
    for (int frame = 0; frame < runner->frames; frame++) {
        frame_cost cost = play_frame(r, 0);
        for (int which = 0; which < TIMED_GPU; which++) {
            runner->samples_us[which][frame] = cost.us[which];
        }
        repeat->sent_bytes += cost.sent_bytes;
        repeat->new_bytes += cost.new_bytes;
        repeat->regions += r->piece_count;
    }
    for (int which = 0; which < TIMED_GPU; which++) {
        repeat->times_us[which] = summarise(runner->samples_us[which], runner->frames);
    }
}

/// A query can make a driver flush or wait, so it never shares a frame with the CPU's clocks.
static void time_on_gpu(stream_runner *runner, run *r, stream_repeat *repeat) {
    int frames = runner->frames < GPU_FRAMES ? runner->frames : GPU_FRAMES;
    for (int frame = 0; frame < frames; frame++) {
        play_frame(r, runner->queries[frame]);
    }
    for (int frame = 0; frame < frames; frame++) {
        GLuint64 elapsed_ns = 0;
        glGetQueryObjectui64v(runner->queries[frame], GL_QUERY_RESULT, &elapsed_ns);
        runner->samples_us[TIMED_GPU][frame] = (double)elapsed_ns / 1e3;
    }
    repeat->times_us[TIMED_GPU] = summarise(runner->samples_us[TIMED_GPU], frames);
}

static int64_t count_differences(const unsigned char *a, const unsigned char *b, int64_t texels,
                                 size_t texel_bytes) {
    int64_t different = 0;
    if (memcmp(a, b, (size_t)texels * texel_bytes) != 0) {
        for (size_t at = 0; at < (size_t)texels * texel_bytes; at += texel_bytes) {
            different += memcmp(a + at, b + at, texel_bytes) != 0;
        }
    }
    return different;
}

static uint64_t digest_bytes(uint64_t digest, const unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = (digest << 7 | digest >> 57) + word;
    }
    word = 0;
    memcpy(&word, bytes, count);
    return stream_hash(digest + word);
}

/// Reads a level back, and finds each texel by `t mod size`, not by the wrapping under test.
static int64_t count_wrong_texels(run *r, int level) {
    unsigned char *read = r->texels;
    unsigned char *expected = read + window_bytes(r);
    wrap_texture_read(&r->textures[level], read);
    r->digest = digest_bytes(r->digest, read, window_bytes(r));

    scarp_box window = scarp_bounds_window(&r->bounds[level]);
    size_t bytes = texel_format_bytes(r->config->format);
    int64_t size = r->config->size_texels;
    int64_t seam = floor_mod(window.min.x, size);
    int64_t wrong = 0;
    for (int64_t z = window.min.z; z < window.max.z; z++) {
        scarp_box row = {{window.min.x, z}, {window.max.x, z + 1}};
        stream_fill(r->config->format, level_seed(r, level), row, expected);
        const unsigned char *got = read + (size_t)(floor_mod(z, size) * size) * bytes;
        wrong += count_differences(got + (size_t)seam * bytes, expected, size - seam, bytes);
        wrong += count_differences(got, expected + (size_t)(size - seam) * bytes, seam, bytes);
    }
    return wrong;
}

static void read_back(run *r, stream_repeat *repeat) {
    for (int level = 0; level < r->config->levels; level++) {
        repeat->wrong_texels += count_wrong_texels(r, level);
    }
}

/// The most that a frame brings in. Staging buffers are no larger, so that the timed frames take
/// their share of fences and of orphaning.
static size_t largest_frame_bytes(const run *r) {
    const stream_case *config = r->config;
    int64_t strip_texels =
        min_i64(2 * ((int64_t)config->speed_texels + config->multiple_texels), config->size_texels);
    return box_bytes(r, (scarp_box){.max = {strip_texels * config->levels, config->size_texels}});
}

static scarp_status start_run(run *r, scarp_error *error) {
    const stream_case *config = r->config;
    for (int level = 0; level < config->levels; level++) {
        r->bounds[level] = scarp_bounds_make(&(scarp_bounds_desc){
            .size_texels = config->size_texels, .multiple_texels = config->multiple_texels});
        add_pieces(r, level, scarp_bounds_window(&r->bounds[level]));
    }
    r->up = uploader_create(config->method, largest_frame_bytes(r), error);
    if (!r->up) {
        return error->status;
    }
    for (int level = 0; level < config->levels; level++) {
        if (uploader_add_texture(r->up, &r->textures[level], config->size_texels, config->format,
                                 error) != SCARP_OK) {
            return error->status;
        }
    }
    // The row beyond the windows holds what a read-back is compared with.
    size_t side = (size_t)config->size_texels;
    r->texels =
        calloc((side * (size_t)config->levels + 1) * side, texel_format_bytes(config->format));
    if (!r->texels) {
        return fail(error, SCARP_NO_MEMORY, "out of memory for %d levels of %d texels a side",
                    config->levels, config->size_texels);
    }
    fill_pieces(r);
    upload_pieces(r);
    return SCARP_OK;
}

static void end_run(run *r) {
    glDeleteSync(r->last_frame);
    for (int level = 0; level < r->config->levels; level++) {
        uploader_remove_texture(r->up, &r->textures[level]);
    }
    uploader_destroy(r->up);
    free(r->texels);
    glFinish();
}

scarp_status stream_runner_run(stream_runner *runner, const stream_case *config,
                               stream_repeat *repeat, scarp_error *error) {
    *repeat = (stream_repeat){0};
    run r = {.config = config,
             .seed = runner->seed,
             .overlap = runner->overlap,
             .walk.seed = runner->seed};
    scarp_status status = start_run(&r, error);
    if (status == SCARP_OK) {
        time_on_cpu(runner, &r, repeat);
        read_back(&r, repeat);
        time_on_gpu(runner, &r, repeat);
        read_back(&r, repeat);
        repeat->digest = r.digest;
    }
    end_run(&r);
    return status;
}

/// Blending makes each level's draw count toward the picture, so that none can be dropped.
static void bind_target(stream_runner *runner) {
    glGenRenderbuffers(1, &runner->target);
    glBindRenderbuffer(GL_RENDERBUFFER, runner->target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, TARGET_PX, TARGET_PX);
    glGenFramebuffers(1, &runner->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, runner->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              runner->target);
    glViewport(0, 0, TARGET_PX, TARGET_PX);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glGenVertexArrays(1, &runner->vertex_array);
    glBindVertexArray(runner->vertex_array);
    glUseProgram(runner->program);
}

stream_runner *stream_runner_create(const stream_runner_desc *desc, scarp_error *error) {
    int frames = desc->frames;
    stream_runner *runner = calloc(1, sizeof *runner);
    double *samples = calloc((size_t)frames * TIMED_COUNT, sizeof *samples);
    if (!runner || !samples) {
        free(runner);
        free(samples);
        fail(error, SCARP_NO_MEMORY, "out of memory for the times of %d frames", frames);
        return NULL;
    }
    *runner = (stream_runner){.frames = frames, .seed = desc->seed, .overlap = desc->overlap};
    for (size_t which = 0; which < TIMED_COUNT; which++) {
        runner->samples_us[which] = samples + which * (size_t)frames;
    }
    runner->program = program_create(
        &(program_desc){.vertex = "gl/fullscreen.vert", .fragment = "app/bench_sample.frag"},
        error);
    if (!runner->program) {
        stream_runner_destroy(runner);
        return NULL;
    }
    glGenQueries(GPU_FRAMES, runner->queries);
    bind_target(runner);
    return runner;
}

void stream_runner_destroy(stream_runner *runner) {
    if (!runner) {
        return;
    }
    glDisable(GL_BLEND);
    glUseProgram(0);
    glDeleteProgram(runner->program);
    glDeleteQueries(GPU_FRAMES, runner->queries);
    glDeleteVertexArrays(1, &runner->vertex_array);
    glDeleteFramebuffers(1, &runner->framebuffer);
    glDeleteRenderbuffers(1, &runner->target);
    free(runner->samples_us[0]);
    free(runner);
}
