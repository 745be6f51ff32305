#include "support/gl.h"
#include "support/posix.h"
#include "support/run.h"

#include <stdlib.h>

static void the_context_is_a_forward_compatible_core_one(void **state) {
    (void)state;
    GLint profile = 0;
    GLint flags = 0;
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    assert_int_equal(profile, GL_CONTEXT_CORE_PROFILE_BIT);
    assert_true(flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
}

static void a_gl_error_is_noticed(void **state) {
    (void)state;
    glEnable(GL_TEXTURE_WRAP_S);
    assert_int_equal(gl_test_take_errors(), 1);
}

static void a_target_is_read_top_row_first_with_no_padding(void **state) {
    (void)state;
    gl_test_target(3, 2);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 1, 1, 1);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    uint8_t *rgb = target_read_rgb(3, 2);
    const uint8_t expected[] = {255, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255};
    assert_memory_equal(rgb, expected, sizeof expected);
    free(rgb);
}

static void a_target_past_the_drivers_limit_is_refused(void **state) {
    (void)state;
    target huge = {0};
    scarp_error error;
    assert_false(target_use(&huge, 1 << 20, 1, &error));
    assert_int_equal(error.status, SCARP_UNSUPPORTED);
}

static void a_listed_device_can_be_chosen_and_another_is_refused_by_number(void **state) {
    skip_on_windows(); // It has no EGL.
    assert_int_equal(scratch_enter(state), 0);
    run_result listed = run_scarp("gpus");
    assert_status(listed, 0);
    assert_contains(listed.out, (const char *)glGetString(GL_RENDERER));
    const char *commands[] = {"render --size 8x8 --shading plain --detail 0 -o out.png",
                              "bench fly --size 8x8 --shading plain --detail 0 --frames 2"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        run_result last = run_scarp("%s --gpu %d", commands[i], context_device_count() - 1);
        assert_status(last, 0);
        run_result missing = run_scarp("%s --gpu 99", commands[i]);
        assert_status(missing, 1);
        assert_contains(missing.err, "--gpu 99 is not a working device");
    }
    run_result word = run_scarp("render --gpu -1 -o out.png");
    assert_status(word, 2);
    assert_int_equal(scratch_leave(state), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(the_context_is_a_forward_compatible_core_one),
        gl_test(a_gl_error_is_noticed),
        gl_test(a_target_is_read_top_row_first_with_no_padding),
        gl_test(a_target_past_the_drivers_limit_is_refused),
        gl_test(a_listed_device_can_be_chosen_and_another_is_refused_by_number),
    };
    return run_gl_tests(tests);
}
