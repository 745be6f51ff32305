#define _POSIX_C_SOURCE 200809L
#include "app/bench/driver_check.h"
#include "app/bench/report.h"
#include "app/common/gl/context.h"
#include "base/software_driver.h"
#include "support/posix.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

static void a_sound_driver_passes_and_its_report_compares_and_names_no_folder(void **state) {
    (void)state;
    run_result result = run_scarp("bench all --quick --json --html page.html");
    assert_status(result, 0);
    char *page = read_bytes("page.html", NULL);
    assert_null(strstr(page, "scarp-test-")); // The working folder, which also holds the caches.
    const char *json = strchr(strstr(page, "application/json"), '{');
    write_bytes("a.json", json, strcspn(json, "<"));
    cJSON *report = cJSON_ParseWithLength(json, strcspn(json, "<"));
    assert_contains(report_text(report, "verdict"), "The driver draws correctly. A frame takes");
    assert_int_equal(strstr(report_text(report, "warning"), "nothing of a GPU") != NULL,
                     is_software_driver(report_text(report, "machine.gl_renderer")));
    assert_true(report_number(report_find(report, "flights")->child, "triangles.mean") > 0);
    assert_true(report_number(report, "stream.limits.copy_gb_s") > 0);
    cJSON_Delete(report);
    free(page);

    result = run_scarp("bench compare a.json a.json --fail-on-regression");
    assert_status(result, 0);
}

/// The text that a faulty compiler misreads, and what it makes of it, of the same length.
static const char *misread[2];

static void GLAD_API_PTR misread_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                                        const GLint *lengths) {
    (void)lengths;
    size_t size = 1;
    for (int i = 0; i < count; i++) {
        size += strlen(parts[i]);
    }
    char *text = calloc(size, 1);
    for (int i = 0; i < count; i++) {
        report_append(text, size, "%s", parts[i]);
    }
    for (char *at = text; (at = strstr(at, misread[0])); at++) {
        memcpy(at, misread[1], strlen(misread[0]));
    }
    PFNGLSHADERSOURCEPROC real = (PFNGLSHADERSOURCEPROC)SDL_GL_GetProcAddress("glShaderSource");
    real(shader, 1, (const GLchar *[]){text}, NULL);
    free(text);
}

static void *faulty_proc(const char *name) {
    return strcmp(name, "glShaderSource") == 0 ? (void *)misread_source
                                               : SDL_GL_GetProcAddress(name);
}

static void a_driver_that_misreads_a_shader_fails_in_the_view_that_shows_it(void **state) {
    (void)state;
    context gl;
    assert_true(context_open(&gl, &(context_desc){0}, NULL));
    misread[0] = "TO_SUN.y - TO_SUN.x";
    misread[1] = "TO_SUN.y + TO_SUN.x";
    cJSON *views = cJSON_CreateArray();
    scarp_error error;
    assert_false(driver_check(faulty_proc, SCARP_MESH_AUTO, views, &error));
    assert_contains(error.message, "'plain, from a valley' has 0 wrong depths");
    assert_true(cJSON_IsTrue(report_find(cJSON_GetArrayItem(views, 2), "passed")));
    cJSON_Delete(views);
    context_close(&gl);
}

static void a_driver_that_draws_nothing_gives_status_1_and_still_a_page(void **state) {
    (void)state;
    setenv("GALLIUM_NOOP", "1", 1);
    run_result result = run_scarp("bench all --quick --html failed.html");
    unsetenv("GALLIUM_NOOP");
    if (!strstr(result.out, "NOOP")) {
        skip(); // Only Mesa has such a driver.
    }
    assert_status(result, 1);
    assert_contains(result.err, "the driver draws wrongly");
    char *page = read_bytes("failed.html", NULL);
    assert_contains(page, "FAILED: the driver draws wrongly");
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_driver_passes_and_its_report_compares_and_names_no_folder),
        cmocka_unit_test(a_driver_that_misreads_a_shader_fails_in_the_view_that_shows_it),
        cmocka_unit_test(a_driver_that_draws_nothing_gives_status_1_and_still_a_page),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
