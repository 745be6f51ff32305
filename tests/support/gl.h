// A GL context for tests. Run them with `run_gl_tests`:
//
//     const struct CMUnitTest tests[] = {gl_test(a_sentence_about_behaviour)};
//     return run_gl_tests(tests);
//
// With no context every test fails, and so does one during which the driver reports an error.
#pragma once

#include "app/common/gl/context.h"
#include "app/common/gl/target.h"
#include "support/test.h"

#include <scarp/renderer.h>

#define gl_test(test) cmocka_unit_test_teardown(test, gl_test_check)
#define run_gl_tests(tests) cmocka_run_group_tests(tests, gl_tests_open, gl_tests_close)

int gl_tests_open(void **state);
int gl_tests_close(void **state);
int gl_test_check(void **state);

/// Makes a renderer with this context's functions. Unless `desc` names a mesh, it has the GPU mesh
/// if SCARP_TEST_MESH is `gpu`, and else the CPU mesh.
scarp_renderer *gl_test_renderer(scarp_renderer_desc desc, scarp_error *error);

/// Binds a framebuffer of this size, with depth, which lasts until the next call.
void gl_test_target(int width_px, int height_px);

/// How many errors the driver has reported since the last call, for tests that provoke them.
int gl_test_take_errors(void);

/// Binds a new framebuffer with four samples a pixel. The next call resolves it into that of
/// `gl_test_target`, deletes it, and leaves the other bound.
GLuint gl_test_multisampled(void);
void gl_test_resolve(GLuint multisampled);
