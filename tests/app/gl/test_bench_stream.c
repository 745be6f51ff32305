#include "app/bench/compare.h"
#include "app/bench/stream.h"
#include "app/bench/stream_results.h"
#include "support/gl.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE SCARP_SOURCE_DIR "/tests/fuzz/seeds/bench_report/stream.json"

static cJSON *measure(const stream_settings *settings) {
    static sweep plan;
    scarp_error error;
    assert_true(sweep_plan(&plan, &settings->sweep, &error));
    cJSON *report = stream_measure(&plan, settings, &(scarp_reporter){0}, &error);
    if (!report) {
        fail_msg("%s", error.message);
    }
    return report;
}

static stream_settings small_case(double size_texels, stream_motion motion) {
    return (stream_settings){
        .sweep.axes = {[AXIS_SIZE] = {1, {size_texels}}, [AXIS_MOTION] = {1, {motion}}},
        .frames = 4,
        .repeats = 1};
}

static const cJSON *first_result(const cJSON *report) {
    return report_find(report, "results")->child;
}

/// Deletes the report. Two methods need buffer storage.
static void assert_complete(cJSON *report, int cases) {
    int methods = GLAD_GL_ARB_buffer_storage ? 6 : 4;
    scarp_error error;
    if (!stream_check(report, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(cJSON_GetArraySize(report_find(report, "results")), methods * cases);
    assert_int_equal(cJSON_GetArraySize(report_find(report, "unsupported")), 6 - methods);
    cJSON_Delete(report);
}

static void every_method_format_and_motion_leaves_no_wrong_texel(void **state) {
    (void)state;
    stream_settings settings = {.sweep.axes = {[AXIS_SIZE] = {1, {37}},
                                               [AXIS_FORMAT] = {4, {0, 1, 2, 3}},
                                               [AXIS_MULTIPLE] = {1, {3}},
                                               [AXIS_LEVELS] = {1, {3}},
                                               [AXIS_SPEED] = {1, {7}},
                                               [AXIS_MOTION] = {6, {0, 1, 2, 3, 4, 5}}},
                                .frames = 4,
                                .repeats = 1,
                                .overlap = OVERLAP_ON};
    cJSON *report = measure(&settings);
    assert_complete(report, 4 * 6);
}

static void compressed_blocks_in_every_storage_and_as_tiles_leave_no_wrong_texel(void **state) {
    (void)state;
    stream_settings settings = {
        .sweep.axes = {[AXIS_SIZE] = {1, {40}},
                       [AXIS_FORMAT] = {4, {FORMAT_R16, FORMAT_BC1, FORMAT_BC4, FORMAT_BC7}},
                       [AXIS_LEVELS] = {1, {2}},
                       [AXIS_SPEED] = {1, {12}},
                       [AXIS_STORAGE] = {2, {STORAGE_MUTABLE, STORAGE_ARRAY}},
                       [AXIS_TILE] = {1, {12}}},
        .frames = 2,
        .repeats = 1,
        .in_flight = 3};
    assert_complete(measure(&settings), 4 * 2);
}

static void what_cannot_be_measured_is_listed_and_the_rest_is(void **state) {
    (void)state;
    stream_settings settings = small_case(64, MOTION_X);
    settings.sweep.axes[AXIS_METHOD] = (option_numbers){1, {0}};
    settings.sweep.axes[AXIS_FORMAT] = (option_numbers){2, {FORMAT_BC4, FORMAT_BC7}};
    settings.sweep.axes[AXIS_MULTIPLE] = (option_numbers){2, {4, 3}};
    settings.sweep.axes[AXIS_STORAGE] = (option_numbers){1, {STORAGE_IMMUTABLE}};
    int has_bc7 = GLAD_GL_ARB_texture_compression_bptc;
    GLAD_GL_ARB_texture_compression_bptc = 0;
    cJSON *report = measure(&settings);
    GLAD_GL_ARB_texture_compression_bptc = has_bc7;
    assert_int_equal(cJSON_GetArraySize(report_find(report, "results")), 1);
    char *listed = cJSON_Print(report_find(report, "unsupported"));
    assert_contains(listed, "bc7 needs GL_ARB_texture_compression_bptc");
    assert_contains(listed, "a multiple that 4 does");
    free(listed);
    cJSON_Delete(report);
}

static cJSON *measure_direct(stream_settings settings) {
    settings.sweep.axes[AXIS_METHOD] = (option_numbers){1, {0}};
    return measure(&settings);
}

static void each_tile_is_an_upload_of_its_own(void **state) {
    (void)state;
    stream_settings settings = small_case(64, MOTION_X);
    settings.sweep.axes[AXIS_TILE] = (option_numbers){1, {16}};
    cJSON *report = measure_direct(settings);
    assert_near(report_number(first_result(report), "regions_per_frame"), 4 * (4 / 16.0), 0);
    cJSON_Delete(report);
}

static PFNGLQUERYCOUNTERPROC real_query_counter;
static PFNGLTEXSUBIMAGE2DPROC real_sub_image;
static int timestamps, timed_uploads;

static void GLAD_API_PTR count_timestamp(GLuint query, GLenum kind) {
    timestamps++;
    real_query_counter(query, kind);
}

/// Counts the uploads that fall between a frame's first two timestamps.
static void GLAD_API_PTR count_upload(GLenum kind, GLint level, GLint x, GLint z, GLsizei width,
                                      GLsizei height, GLenum channels, GLenum type,
                                      const void *texels) {
    timed_uploads += timestamps % 3 == 1;
    real_sub_image(kind, level, x, z, width, height, channels, type, texels);
}

static void both_clocks_time_whole_upload_periods_however_long(void **state) {
    (void)state;
    stream_settings settings = small_case(512, MOTION_X);
    settings.sweep.axes[AXIS_SPEED] = (option_numbers){1, {1}};
    settings.sweep.axes[AXIS_MULTIPLE] = (option_numbers){1, {128}};
    real_query_counter = glad_glQueryCounter;
    real_sub_image = glad_glTexSubImage2D;
    glad_glQueryCounter = count_timestamp;
    glad_glTexSubImage2D = count_upload;
    cJSON *report = measure_direct(settings);
    glad_glQueryCounter = real_query_counter;
    glad_glTexSubImage2D = real_sub_image;
    assert_near(report_number(first_result(report), "bytes_per_frame"), 512 * 4, 0);
    assert_near(report_number(first_result(report), "changed_share"), 1 / 128.0, 0);
    assert_int_equal(timestamps, 3 * 128);
    assert_int_equal(timed_uploads, 2); // One strip, which crosses a seam.
    cJSON_Delete(report);
}

static void full_is_also_timed_without_the_levels_that_did_not_change(void **state) {
    (void)state;
    stream_settings settings = small_case(256, MOTION_X);
    settings.sweep.axes[AXIS_METHOD] =
        (option_numbers){1, {SCARP_UPLOAD_FULL - SCARP_UPLOAD_DIRECT}};
    settings.sweep.axes[AXIS_MULTIPLE] = (option_numbers){2, {4, 16}};
    cJSON *report = measure(&settings);
    const cJSON *always = first_result(report);
    assert_near(report_number(always, "vs_full_on_change"), 1, 0);
    assert_true(report_number(always->next, "upload_on_change_us.mean") <
                report_number(always->next, "upload_us.mean"));
    cJSON_Delete(report);
}

static void a_draw_load_and_a_sample_time_are_both_spent(void **state) {
    (void)state;
    stream_settings settings = small_case(16, MOTION_X);
    settings.draw_load_ms = (option_numbers){1, {10}};
    cJSON *loaded = measure_direct(settings);
    settings.draw_load_ms.values[0] = 0;
    settings.frames = 1;
    settings.sample_ms = 200;
    cJSON *idle = measure_direct(settings);
    assert_true(report_number(first_result(loaded), "baseline_us.p50") >
                report_number(first_result(idle), "baseline_us.p50"));
    assert_true(report_number(first_result(idle), "timed_frames") > 1);
    cJSON_Delete(loaded);
    cJSON_Delete(idle);
}

static void the_bytes_sent_are_exactly_the_new_area(void **state) {
    (void)state;
    const double texels[MOTION_COUNT] = {[MOTION_X] = 4 * 64,
                                         [MOTION_Z] = 4 * 64,
                                         [MOTION_DIAGONAL] = 64 * 64 - 60 * 60,
                                         [MOTION_JITTER] = 0,
                                         [MOTION_TELEPORT] = 64 * 64};
    for (stream_motion motion = 0; motion < MOTION_COUNT; motion++) {
        stream_settings settings = small_case(64, motion);
        cJSON *report = measure(&settings);
        for (const cJSON *result = first_result(report); result && motion != MOTION_CIRCLE;
             result = result->next) {
            bool full = strcmp(report_text(result, "method"), "full") == 0;
            assert_near(report_number(result, "bytes_per_frame"),
                        4 * (full ? 64 * 64 : texels[motion]), 0);
        }
        cJSON_Delete(report);
    }
}

/// Spoils the first texel of the texture after every upload.
static void GLAD_API_PTR faulty_sub_image(GLenum kind, GLint level, GLint x, GLint z, GLsizei width,
                                          GLsizei height, GLenum channels, GLenum type,
                                          const void *texels) {
    real_sub_image(kind, level, x, z, width, height, channels, type, texels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    real_sub_image(kind, level, 0, 0, 1, 1, channels, type, &(float){-1});
}

static void one_wrong_texel_fails_the_run(void **state) {
    (void)state;
    stream_settings settings = small_case(64, MOTION_DIAGONAL);
    real_sub_image = glad_glTexSubImage2D;
    glad_glTexSubImage2D = faulty_sub_image;
    cJSON *report = measure(&settings);
    glad_glTexSubImage2D = real_sub_image;

    scarp_error error;
    assert_false(stream_check(report, &error));
    assert_contains(error.message, "wrong texels");
    assert_contains(report_text(report, "verdict"), "FAILED");
    for (const cJSON *result = first_result(report); result; result = result->next) {
        assert_near(report_number(result, "wrong_texels"), 3, 0); // Once in each read-back.
    }
    cJSON_Delete(report);
}

static void a_seed_gives_the_calls_and_bytes_of_the_stored_report_by_every_method(void **state) {
    (void)state;
    cJSON *stored = compare_load(SAMPLE, NULL);
    assert_non_null(stored);
    for (const cJSON *old = first_result(stored); old; old = old->next) {
        bool circle = strcmp(report_text(old, "motion"), "circle") == 0;
        for (int seed = 0; seed < 2; seed++) {
            stream_settings settings = small_case(64, circle ? MOTION_CIRCLE : MOTION_TELEPORT);
            settings.seed = seed;
            cJSON *report = measure(&settings);
            for (const cJSON *result = first_result(report); result; result = result->next) {
                assert_true((strcmp(report_text(result, "digest"), report_text(old, "digest")) ==
                             0) == (seed == 0));
            }
            cJSON_Delete(report);
        }
    }
    cJSON_Delete(stored);
}

static void the_default_sweep_varies_one_axis_at_a_time_from_1024_r32f_at_speed_4(void **state) {
    (void)state;
    static sweep plan;
    assert_true(sweep_plan(&plan, &(sweep_options){0}, NULL));
    stream_case base = plan.cases[0];
    assert_true(base.size_texels == 1024 && base.format == FORMAT_R32F && base.speed_texels == 4);
    unsigned motions = 0;
    for (const stream_case *c = plan.cases; c < plan.cases + plan.count; c++) {
        int changes = (c->size_texels != base.size_texels) + (c->format != base.format) +
                      (c->levels != base.levels) + (c->multiple_texels != base.multiple_texels) +
                      (c->storage != base.storage) +
                      (c->motion != base.motion || c->speed_texels != base.speed_texels);
        assert_int_equal(changes, c >= plan.cases + 6);
        motions |= 1U << c->motion;
    }
    assert_int_equal(motions, (1U << MOTION_COUNT) - 1);
}

static void the_command_writes_a_table_json_csv_and_html(void **state) {
    assert_int_equal(scratch_enter(state), 0);
    const char *quick = "bench stream --size 32 --method full,direct --sample 0 --repeats 1";
    run_result table = run_scarp("%s --csv out.csv --html out.html", quick);
    assert_status(table, 0);
    assert_contains(table.out, "glTexSubImage2D from client memory\n");
    assert_int_equal(strncmp(table.out, "Use --upload ", 13), 0);
    const char *names[] = {"out.csv", "out.html"};
    for (int i = 0; i < 2; i++) {
        char *text = read_bytes(names[i], NULL);
        assert_contains(text, (const char *)glGetString(GL_RENDERER));
        free(text);
    }

    run_result json = run_scarp("%s --json --csv missing/out.csv", quick);
    assert_status(json, 1);
    assert_contains(json.err, "missing/out.csv: cannot write");
    cJSON *report = cJSON_Parse(json.out);
    assert_true(report_number(first_result(report), "upload_us.p99") >=
                report_number(first_result(report), "upload_us.p50"));
    assert_near(report_number(first_result(report), "share_of_copy"),
                report_number(first_result(report), "gb_s") /
                    report_number(report, "limits.copy_gb_s"),
                0.01);
    assert_true(report_number(report, "limits.upload_gb_s") > 0);
    assert_contains(report_text(report, "flag"), "--upload ");
    assert_true(report_number(first_result(report), "timed_frames") >= 100); // So p99 is not max.
    cJSON_Delete(report);
    assert_int_equal(scratch_leave(state), 0);
}

static void a_bad_sweep_is_wrong_usage(void **state) {
    assert_int_equal(scratch_enter(state), 0);
    const char *cases[][2] = {
        {"--motion x,sideways", "--motion needs some of"},
        {"--format r32f,", "--format"},
        {"--speed 1.5", "--speed needs whole numbers"},
        {"--size 16384 --levels 16", "over the limit"},
        {"--size 8,9,10,11,12,13 --speed 1,2,3,4,5,6 --levels 1,2,3,4,5,6 --multiple 1,2,3,4,5,6",
         "combinations"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result result = run_scarp("bench stream %s", cases[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
    assert_int_equal(scratch_leave(state), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(every_method_format_and_motion_leaves_no_wrong_texel),
        gl_test(compressed_blocks_in_every_storage_and_as_tiles_leave_no_wrong_texel),
        gl_test(what_cannot_be_measured_is_listed_and_the_rest_is),
        gl_test(each_tile_is_an_upload_of_its_own),
        gl_test(both_clocks_time_whole_upload_periods_however_long),
        gl_test(full_is_also_timed_without_the_levels_that_did_not_change),
        gl_test(a_draw_load_and_a_sample_time_are_both_spent),
        gl_test(the_bytes_sent_are_exactly_the_new_area),
        gl_test(one_wrong_texel_fails_the_run),
        gl_test(a_seed_gives_the_calls_and_bytes_of_the_stored_report_by_every_method),
        gl_test(the_default_sweep_varies_one_axis_at_a_time_from_1024_r32f_at_speed_4),
        gl_test(the_command_writes_a_table_json_csv_and_html),
        gl_test(a_bad_sweep_is_wrong_usage),
    };
    return run_gl_tests(tests);
}
