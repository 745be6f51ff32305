#include "gl/program_cache.h"
#include "gl/view_block.h"
#include "mesh/batch_block.h"
#include "shading/bake_block.h"
#include "shading/look_block.h"
#include "shading/material_bake.h"
#include "shading/scene_block.h"
#include "support/gl.h"
#include "support/grounds.h"
#include "support/run.h"
#include "support/shot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const program_desc TERRAIN = {"shading/terrain.vert", .fragment = "shading/map.frag"};

static void a_program_that_fails_is_an_error_that_names_its_files(void **state) {
    (void)state;
    static const program_desc broken = {"gl/fullscreen.vert", .fragment = "shading/lost.frag"};
    program_cache *cache = program_cache_acquire(NULL, NULL);
    assert_null(program_cache_get(cache, &broken, 0));
    scarp_error error;
    assert_int_equal(program_cache_finish(cache, &error), SCARP_UNSUPPORTED);
    assert_contains(error.message, "shading/lost.frag");
    program_cache_release(cache);
    gl_test_take_errors();
}

/// Returns whether it had to be compiled.
static bool build_in_this_folder(char path[FILENAME_MAX]) {
    program_build build = program_start(&TERRAIN, WITH_LINEAR, ".");
    GLuint program = program_finish(&build, ".", NULL);
    assert_true(program > 0);
    glDeleteProgram(program);
    snprintf(path, FILENAME_MAX, "%016" PRIx64 ".program", build.slot);
    return build.shaders[0] > 0;
}

static void a_binary_spares_the_compile_and_a_damaged_one_is_replaced(void **state) {
    (void)state;
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    char path[FILENAME_MAX];
    assert_true(build_in_this_folder(path));
    assert_int_equal(build_in_this_folder(path), formats == 0);
    for (int is_cut = 0; is_cut < 2 && formats > 0; is_cut++) {
        size_t size = 0;
        char *bytes = read_bytes(path, &size);
        bytes[size - 9] ^= 1;
        write_bytes(path, bytes, is_cut ? size / 2 : size);
        free(bytes);
        assert_true(build_in_this_folder(path));
        assert_false(build_in_this_folder(path));
    }
}

static void assert_offset(const cached_program *program, const char *name, size_t in_c) {
    GLuint index = GL_INVALID_INDEX;
    GLint offset = -1;
    glGetUniformIndices(program->name, 1, &name, &index);
    glGetActiveUniformsiv(program->name, 1, &index, GL_UNIFORM_OFFSET, &offset);
    assert_int_equal(offset, in_c);
}

#define assert_member(program, block, member) \
    assert_offset(program, #member, offsetof(struct block, member))

// GL only ever adds padding, so a block agrees throughout if its last member does.
static void uniform_blocks_are_laid_out_as_their_structs_are(void **state) {
    (void)state;
    program_cache *cache = program_cache_acquire(NULL, NULL);
    const cached_program *terrain = program_cache_get(cache, &TERRAIN, WITH_LINEAR);
    assert_member(terrain, look_block, u_has_billboards);
    assert_member(terrain, batch_block, u_patch_eye);
    assert_member(terrain, view_block, u_is_linear);
    assert_member(terrain, scarp_scene, scarp_fire_count);
    assert_member(program_cache_get(cache, &MATERIAL_BAKE_PROGRAM, 0), bake_block, u_bumps);
    program_cache_release(cache);
}

static PFNGLGETQUERYIVPROC get_query;

static void GLAD_API_PTR deny_timestamps(GLenum kind, GLenum name, GLint *value) {
    get_query(kind, name, value);
    *value = kind == GL_TIMESTAMP ? 0 : *value;
}

static void a_driver_without_timestamps_still_times_the_passes(void **state) {
    (void)state;
    static shot taken;
    plane ground = {{10, 10}, .height_m = 100};
    scarp_source source = plane_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    get_query = glad_glGetQueryiv;
    glad_glGetQueryiv = deny_timestamps;
    glad_glQueryCounter = NULL;
    for (int frame = 0; frame < 3; frame++) {
        shot_take(&taken, renderer, (scarp_view){.camera.eye_m.y = 102});
    }
    assert_true(scarp_renderer_stats(renderer).gpu_pass_ms[SCARP_PASS_TERRAIN] > 0);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_program_that_fails_is_an_error_that_names_its_files),
        cmocka_unit_test_setup_teardown(a_binary_spares_the_compile_and_a_damaged_one_is_replaced,
                                        scratch_enter, scratch_leave),
        gl_test(uniform_blocks_are_laid_out_as_their_structs_are),
        gl_test(a_driver_without_timestamps_still_times_the_passes),
    };
    return run_gl_tests(tests);
}
