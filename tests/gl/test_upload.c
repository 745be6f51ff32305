#include "app/bench/stream_formats.h"
#include "base/box.h"
#include "gl/upload.h"
#include "support/gl.h"

#include <stdlib.h>
#include <string.h>

/// Odd, so that rows of two-byte texels are not aligned, and larger than a staging segment.
enum { SIDE = 401, MOST_BYTES = SIDE * SIDE * 4 };

static const scarp_box WHOLE = {{0, 0}, {SIDE, SIDE}};

/// A texture, and what it should hold.
typedef struct canvas {
    uploader *up;
    context upload_gl;
    wrap_texture texture;
    uint64_t seed;
    unsigned char expected[MOST_BYTES], scratch[MOST_BYTES];
} canvas;

static canvas *canvas_open(scarp_upload_method method, texel_format format) {
    canvas *c = calloc(1, sizeof *c);
    assert_non_null(c);
    assert_true(method != SCARP_UPLOAD_THREAD || context_open_shared(&c->upload_gl, NULL));
    c->up = uploader_create(&(uploader_desc){method, 0, context_make_current, &c->upload_gl}, NULL);
    assert_non_null(c->up);
    assert_int_equal(uploader_add_texture(c->up, &c->texture, SIDE, format, NULL), SCARP_OK);
    return c;
}

static void canvas_check_and_close(canvas *c) {
    wrap_texture_read(&c->texture, c->scratch);
    assert_true(memcmp(c->scratch, c->expected, c->texture.format.bytes * SIDE * SIDE) == 0);
    uploader_remove_texture(c->up, &c->texture);
    assert_int_equal(c->texture.name, 0);
    uploader_destroy(c->up);
    context_close(&c->upload_gl);
    free(c);
}

/// Fills `texels` with noise, expects it at `rect`, and returns its bytes.
static size_t expect_noise(canvas *c, scarp_box rect, unsigned char *texels) {
    size_t texel_bytes = c->texture.format.bytes;
    size_t row_bytes = (size_t)box_width(rect) * texel_bytes;
    unsigned char *row = texels;
    for (int64_t z = rect.min.z; z < rect.max.z; z++, row += row_bytes) {
        uint64_t noise = random_bits(&c->seed);
        for (size_t i = 0; i < row_bytes; i++) {
            row[i] =
                (unsigned char)(1 + ((noise >> i % 59) + i / 59) % 63); // As floats, all normal.
        }
        memcpy(c->expected + (size_t)(z * SIDE + rect.min.x) * texel_bytes, row, row_bytes);
    }
    return (size_t)(row - texels);
}

/// Writes noise, spoils its own copy at once, and returns the bytes written.
static size_t paint(canvas *c, scarp_box rect) {
    size_t bytes = expect_noise(c, rect, c->scratch);
    uploader_write(c->up, &c->texture, rect, c->scratch);
    memset(c->scratch, 0, bytes);
    return bytes;
}

static scarp_box random_rect(uint64_t *seed) {
    scarp_texel min = {random_int(seed, 0, SIDE - 1), random_int(seed, 0, SIDE - 1)};
    return (scarp_box){min, {random_int(seed, min.x + 1, SIDE), random_int(seed, min.z + 1, SIDE)}};
}

static bool driver_has(scarp_upload_method method) {
    return (method != SCARP_UPLOAD_RING && method != SCARP_UPLOAD_MAPPED) ||
           GLAD_GL_ARB_buffer_storage;
}

static void paint_frames(scarp_upload_method method, texel_format format) {
    canvas *c = canvas_open(method, format);
    for (int frame = 0; frame < 12; frame++) {
        glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
        glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
        uploader_begin(c->up);
        size_t bytes = frame == 0 ? paint(c, WHOLE) : 0;
        for (int i = 0; i < frame % 6; i++) {
            bytes += paint(c, random_rect(&c->seed));
        }
        size_t whole_bytes = format.bytes * SIDE * SIDE;
        assert_int_equal(uploader_end(c->up), method == SCARP_UPLOAD_FULL ? whole_bytes : bytes);
        GLint bound = -1;
        glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &bound);
        assert_int_equal(bound, 0);
    }
    canvas_check_and_close(c);
}

static void every_method_writes_every_format_whatever_the_unpack_state(void **state) {
    (void)state;
    for (scarp_upload_method method = SCARP_UPLOAD_DEFAULT; method <= SCARP_UPLOAD_THREAD;
         method++) {
        for (stream_format format = FORMAT_R32F; format <= FORMAT_RGBA8 && driver_has(method);
             format++) {
            paint_frames(method, STREAM_FORMATS[format]);
        }
    }
}

static void a_texture_can_be_added_in_the_middle_of_a_frame(void **state) {
    (void)state;
    for (int threaded = 0; threaded < 2; threaded++) {
        canvas *c = canvas_open(threaded ? SCARP_UPLOAD_THREAD : SCARP_UPLOAD_ORPHAN,
                                STREAM_FORMATS[FORMAT_R16]);
        wrap_texture late;
        uploader_begin(c->up);
        paint(c, WHOLE);
        assert_int_equal(uploader_add_texture(c->up, &late, 1024, TEXEL_R32F, NULL), SCARP_OK);
        paint(c, random_rect(&c->seed));
        uploader_end(c->up);
        uploader_remove_texture(c->up, &late);
        canvas_check_and_close(c);
    }
}

/// A slow source keeps the first row's memory while the ring goes round below that row.
static void paint_around_held_memory(canvas *c) {
    const scarp_box first_row = {{0, 0}, {SIDE, 1}};
    unsigned char *held = uploader_acquire(c->up, (size_t)SIDE * 4);
    assert_non_null(held);
    expect_noise(c, first_row, held);
    int refusals = 0;
    for (int i = 0; i < 80; i++) {
        if (i == 40) {
            uploader_write(c->up, &c->texture, first_row, held);
            uploader_release(c->up, held);
        }
        int64_t z = 1 + i % 8 * 50;
        scarp_box band = {{0, z}, {SIDE, z + 50}};
        unsigned char *lent = uploader_acquire(c->up, texel_box_bytes(TEXEL_RGBA8, band));
        assert_true(lent || i < 40);
        refusals += !lent;
        unsigned char *texels = lent ? lent : c->scratch;
        expect_noise(c, band, texels);
        uploader_write(c->up, &c->texture, band, texels);
        uploader_release(c->up, texels);
    }
    assert_true(refusals > 0);
}

static void lent_memory_is_not_reused_until_it_is_released(void **state) {
    (void)state;
    for (scarp_upload_method method = SCARP_UPLOAD_MAPPED; method <= SCARP_UPLOAD_THREAD;
         method++) {
        if (driver_has(method)) {
            canvas *c = canvas_open(method, TEXEL_RGBA8);
            uploader_begin(c->up);
            paint_around_held_memory(c);
            uploader_end(c->up);
            canvas_check_and_close(c);
        }
    }
}

static bool refuse_context(void *shared) {
    (void)shared;
    return false;
}

static void the_thread_needs_a_context_that_works(void **state) {
    (void)state;
    scarp_error error;
    uploader_desc desc = {.method = SCARP_UPLOAD_THREAD};
    assert_null(uploader_create(&desc, &error));
    assert_int_equal(error.status, SCARP_BAD_ARGUMENT);
    desc.make_current = refuse_context;
    assert_null(uploader_create(&desc, &error));
    assert_int_equal(error.status, SCARP_UNSUPPORTED);
}

static void *GLAD_API_PTR refuse_to_map(GLenum kind, GLintptr offset, GLsizeiptr bytes,
                                        GLbitfield access) {
    (void)kind, (void)offset, (void)bytes, (void)access;
    return NULL;
}

static void texels_arrive_even_if_the_driver_will_not_map(void **state) {
    (void)state;
    canvas *c = canvas_open(SCARP_UPLOAD_ORPHAN, TEXEL_RGBA8);
    PFNGLMAPBUFFERRANGEPROC map = glad_glMapBufferRange;
    glad_glMapBufferRange = refuse_to_map;
    uploader_begin(c->up);
    paint(c, WHOLE);
    uploader_end(c->up);
    glad_glMapBufferRange = map;
    canvas_check_and_close(c);
}

/// A driver that, like a GPU, copies from the buffer as late as it may: when a fence is waited for.
static struct {
    PFNGLTEXSUBIMAGE2DPROC copy;
    struct {
        GLint x, z, width, height;
        const void *offset;
    } queue[256];
    intptr_t queued, done;
} lazy;

static void GLAD_API_PTR queue_copy(GLenum kind, GLint level, GLint x, GLint z, GLsizei width,
                                    GLsizei height, GLenum channels, GLenum type,
                                    const void *offset) {
    (void)kind, (void)level, (void)channels, (void)type;
    assert_in_range(lazy.queued, 0, 255);
    lazy.queue[lazy.queued].x = x;
    lazy.queue[lazy.queued].z = z;
    lazy.queue[lazy.queued].width = width;
    lazy.queue[lazy.queued].height = height;
    lazy.queue[lazy.queued++].offset = offset;
}

static GLsync GLAD_API_PTR queue_fence(GLenum condition, GLbitfield flags) {
    (void)condition, (void)flags;
    return (GLsync)lazy.queued;
}

static GLenum GLAD_API_PTR copy_up_to(GLsync fence, GLbitfield flags, GLuint64 timeout_ns) {
    (void)flags, (void)timeout_ns;
    for (; lazy.done < (intptr_t)fence; lazy.done++) {
        intptr_t i = lazy.done;
        lazy.copy(GL_TEXTURE_2D, 0, lazy.queue[i].x, lazy.queue[i].z, lazy.queue[i].width,
                  lazy.queue[i].height, GL_RGBA, GL_UNSIGNED_BYTE, lazy.queue[i].offset);
    }
    glFinish();
    return GL_CONDITION_SATISFIED;
}

static void GLAD_API_PTR forget_fence(GLsync fence) {
    (void)fence;
}

static void the_ring_overwrites_nothing_that_a_slow_driver_has_yet_to_read(void **state) {
    (void)state;
    if (!driver_has(SCARP_UPLOAD_RING)) {
        scarp_error error;
        assert_null(uploader_create(&(uploader_desc){.method = SCARP_UPLOAD_RING}, &error));
        assert_int_equal(error.status, SCARP_UNSUPPORTED);
        return;
    }
    PFNGLFENCESYNCPROC fence = glad_glFenceSync;
    PFNGLCLIENTWAITSYNCPROC wait = glad_glClientWaitSync;
    PFNGLDELETESYNCPROC delete_sync = glad_glDeleteSync;
    lazy.copy = glad_glTexSubImage2D;
    glad_glTexSubImage2D = queue_copy;
    glad_glFenceSync = queue_fence;
    glad_glClientWaitSync = copy_up_to;
    glad_glDeleteSync = forget_fence;

    canvas *c = canvas_open(SCARP_UPLOAD_MAPPED, TEXEL_RGBA8);
    uploader_begin(c->up);
    paint(c, WHOLE);
    for (int i = 0; i < 60; i++) {
        paint(c, random_rect(&c->seed));
    }
    assert_in_range(lazy.done, 1, lazy.queued - 1);
    copy_up_to(queue_fence(0, 0), 0, 0);
    uploader_end(c->up);
    canvas_check_and_close(c);

    glad_glTexSubImage2D = lazy.copy;
    glad_glFenceSync = fence;
    glad_glClientWaitSync = wait;
    glad_glDeleteSync = delete_sync;
}

static void bad_arguments_are_refused_and_write_nothing(void **state) {
    (void)state;
    assert_null(uploader_create(&(uploader_desc){.method = (scarp_upload_method)99}, NULL));
    canvas *c = canvas_open(SCARP_UPLOAD_FULL, STREAM_FORMATS[FORMAT_RG8]);
    wrap_texture none;
    assert_int_equal(uploader_add_texture(c->up, &none, 0, STREAM_FORMATS[FORMAT_R16], NULL),
                     SCARP_BAD_ARGUMENT);
    assert_int_equal(uploader_add_texture(c->up, &none, 1 << 30, STREAM_FORMATS[FORMAT_R16], NULL),
                     SCARP_UNSUPPORTED);
    uploader_begin(c->up);
    paint(c, WHOLE);
    uploader_write(c->up, &c->texture, (scarp_box){{5, 5}, {5, 9}}, c->scratch);
    uploader_write(c->up, &c->texture, (scarp_box){{-1, 0}, {9, 9}}, c->scratch);
    uploader_write(c->up, &c->texture, (scarp_box){{0, 9}, {9, SIDE + 1}}, c->scratch);
    uploader_end(c->up);
    canvas_check_and_close(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(every_method_writes_every_format_whatever_the_unpack_state),
        gl_test(a_texture_can_be_added_in_the_middle_of_a_frame),
        gl_test(lent_memory_is_not_reused_until_it_is_released),
        gl_test(the_thread_needs_a_context_that_works),
        gl_test(texels_arrive_even_if_the_driver_will_not_map),
        gl_test(bad_arguments_are_refused_and_write_nothing),
        gl_test(the_ring_overwrites_nothing_that_a_slow_driver_has_yet_to_read),
    };
    return run_gl_tests(tests);
}
