#include "app/bench/flight_log.h"
#include "app/bench/stream_verdict.h"
#include "app/bench/timing.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLES SCARP_SOURCE_DIR "/tests/fuzz/seeds/bench_report"

static void percentiles_are_by_nearest_rank(void **state) {
    (void)state;
    double samples[200];
    for (int i = 0; i < 200; i++) {
        samples[i] = i * 77 % 200 + 1;
    }
    summary all = summarise(samples, 200);
    const double expected[STAT_COUNT] = {100.5, 100, 190, 198, 200};
    for (int which = 0; which < STAT_COUNT; which++) {
        assert_near(all.of[which], expected[which], 0);
        assert_near(summarise(&(double){3}, 1).of[which], 3, 0);
        assert_near(summarise(samples, 0).of[which], 0, 0);
    }
}

/// A table of the sign test gives the 6th and 20th of 25 for a 99% interval.
static void
a_disturbed_repeat_does_not_move_a_figure_and_more_repeats_narrow_its_spread(void **state) {
    (void)state;
    summary repeats[25];
    for (int i = 0; i < 25; i++) {
        repeats[i] = summarise(&(double){i == 0 ? 1000 : i}, 1);
    }
    timing few = timing_of_repeats(repeats, 5);
    assert_true(few.low.of[STAT_MEAN] == 1 && few.value.of[STAT_MEAN] == 3 &&
                few.high.of[STAT_MEAN] == 1000);
    timing many = timing_of_repeats(repeats, 25);
    assert_true(many.low.of[STAT_MEAN] == 6 && many.value.of[STAT_MEAN] == 13 &&
                many.high.of[STAT_MEAN] == 20);
    assert_near(many.value.of[STAT_MAX], 1000, 0);
}

/// A time that was `us`, give or take `noise_us`.
static void add_time(cJSON *result, const char *name, double us, double noise_us) {
    summary repeats[3];
    for (int i = 0; i < 3; i++) {
        repeats[i] = summarise(&(double){us + (i - 1) * noise_us}, 1);
    }
    timing times = timing_of_repeats(repeats, 3);
    timing_to_json(result, name, &times);
}

static void one_repeat_claims_no_spread(void **state) {
    (void)state;
    run_result result = run_scarp("bench kernels --repeats 1 --json");
    assert_status(result, 0);
    assert_contains(result.out, "[null, null]");
    write_text("a.json", result.out);
    result = run_scarp("bench compare a.json a.json --fail-on-regression");
    assert_status(result, 0);
}

/// What a made-up result took, in microseconds. Zeros stand for typical values.
typedef struct made_up {
    const char *method, *digest;
    double size, upload_us, noise_us, frame_us, added_us, added_p99_us, control_us;
    double unchanged_share;
} made_up;

static double given_or(double value, double usual) {
    return value != 0 ? value : usual;
}

static cJSON *begin_stream_report(void) {
    cJSON *report = report_begin("stream", false);
    cJSON_AddItemToObject(
        report, "settings",
        cJSON_Parse(
            "{\"repeats\": 3, \"seed\": 0, \"frames\": 4, \"in_flight\": 1, \"draw_load_ms\": 0}"));
    cJSON *machine = cJSON_GetObjectItem(report, "machine");
    cJSON_AddStringToObject(machine, "gl_renderer", "made up");
    cJSON_AddStringToObject(machine, "gl_driver", "1");
    cJSON_AddArrayToObject(report, "results");
    return report;
}

static cJSON *add_result(cJSON *report, made_up times) {
    cJSON *result = cJSON_Parse("{\"format\": \"r16\", \"multiple_texels\": 4, \"levels\": 1,"
                                "\"speed_texels\": 4, \"motion\": \"x\", \"wrong_texels\": 0}");
    cJSON_AddStringToObject(result, "method", times.method);
    cJSON_AddStringToObject(result, "digest", times.digest ? times.digest : "0");
    cJSON_AddNumberToObject(result, "size", given_or(times.size, 64));
    cJSON_AddNumberToObject(result, "bytes_per_frame", 512 * (1 - times.unchanged_share));
    cJSON_AddNumberToObject(result, "new_bytes_per_frame", 512 * (1 - times.unchanged_share));
    add_time(result, "upload_on_change_us", times.upload_us * (1 - times.unchanged_share), 0);
    double noise_us = given_or(times.noise_us, 2);
    add_time(result, "upload_us", given_or(times.upload_us, 100), noise_us);
    add_time(result, "frame_us", given_or(times.frame_us, 200), 2);
    add_time(result, "gpu_us", given_or(times.frame_us, 200), 2);
    add_time(result, "baseline_us", 50, 2);
    add_time(result, "added_us", given_or(times.added_us, 100), noise_us);
    if (times.added_p99_us > 0) {
        cJSON *p99 = cJSON_GetObjectItem(cJSON_GetObjectItem(result, "added_us"), "p99");
        cJSON_SetNumberValue(p99, times.added_p99_us);
    }
    cJSON *control = cJSON_AddObjectToObject(result, "control");
    add_time(control, "upload", given_or(times.control_us, 10), 1);
    add_time(control, "frame", 60, 1);
    cJSON_AddItemToArray(cJSON_GetObjectItem(report, "results"), result);
    return result;
}

/// The results end with zeros.
static void assert_verdict(const made_up *results, const char *expected) {
    cJSON *report = begin_stream_report();
    for (; results->method; results++) {
        add_result(report, *results);
    }
    stream_add_verdict(report);
    assert_contains(report_text(report, "verdict"), expected);
    cJSON_Delete(report);
}

static void the_winner_adds_least_to_a_frame_however_quick_the_calls_of_another(void **state) {
    (void)state;
    assert_verdict((made_up[]){{"ring", .upload_us = 5, .added_us = 80},
                               {"direct", .upload_us = 20, .added_us = 30},
                               {0}},
                   "Use --upload direct. It adds 30.0 us to a frame, and 30.0 us at p99.");
    assert_verdict(
        (made_up[]){{"direct", .added_us = 30, .added_p99_us = 900}, {"ring", .added_us = 40}, {0}},
        "Use --upload ring. It adds 40.0 us to a frame, and 40.0 us at p99; direct adds less on "
        "average.");
    assert_verdict((made_up[]){{"direct", .added_us = 30}, {"ring", .added_us = 31}, {0}},
                   "; ring is within the noise.");
}

static void the_verdict_covers_the_whole_sweep(void **state) {
    (void)state;
    assert_verdict((made_up[]){{"direct", .added_us = 20},
                               {"ring", .added_us = 40},
                               {"direct", .size = 128, .added_us = 500},
                               {"ring", .size = 128, .added_us = 90},
                               {0}},
                   "ring. It adds 60.0 us to a frame as the geometric mean of 2 cases, and 90.0 us "
                   "in the worst");
}

static void full_is_compared_both_ways_and_not_at_all_where_nothing_moves(void **state) {
    (void)state;
    cJSON *report = begin_stream_report();
    add_result(report,
               (made_up){"direct", .upload_us = 10, .added_us = 10, .unchanged_share = 0.75});
    add_result(report, (made_up){"full", .upload_us = 200, .unchanged_share = 0.75});
    stream_add_verdict(report);
    assert_near(report_number(report_find(report, "ranking")->child, "vs_full"), 20, 1e-3);
    assert_near(report_number(report_find(report, "ranking")->child, "vs_full_on_change"), 5, 1e-3);
    cJSON_Delete(report);
    assert_verdict((made_up[]){{"direct", .upload_us = 3, .unchanged_share = 1},
                               {"full", .unchanged_share = 1},
                               {0}},
                   "No case uploads anything");
}

static void save_and_delete(const char *path, cJSON *report) {
    char *text = cJSON_Print(report);
    write_text(path, text);
    free(text);
    cJSON_Delete(report);
}

static run_result compare_with(made_up ring, const char *flags) {
    cJSON *before = begin_stream_report();
    add_result(before, (made_up){.method = "direct"});
    add_result(before, (made_up){.method = "ring"});
    add_result(before, (made_up){.method = "orphan"});
    save_and_delete("a.json", before);
    cJSON *after = begin_stream_report();
    ring.method = "ring";
    add_result(after, ring);
    add_result(after, (made_up){"direct", .upload_us = 101});
    save_and_delete("b.json", after);
    return run_scarp("bench compare a.json b.json %s", flags);
}

static void slower_frames_and_another_digest_are_regressions(void **state) {
    (void)state;
    run_result slow = compare_with((made_up){.frame_us = 2000}, "--fail-on-regression");
    assert_status(slow, 1);
    assert_contains(slow.out, "ring: frame");
    assert_contains(slow.out, "ring: GPU");
    run_result other = compare_with((made_up){.digest = "1"}, "--fail-on-regression");
    assert_status(other, 1);
    assert_contains(other.out, "another digest");
}

/// Each result is off by up to 15% and has a spread of 25%, on a machine of the given slowness.
static void save_noisy_sweep(const char *path, double code_factor, double machine_factor,
                             uint64_t *seed) {
    cJSON *report = begin_stream_report();
    for (int i = 0; i < 48; i++) {
        double us = 100 * code_factor * machine_factor * random_real(seed, 0.85, 1.15);
        add_result(report, (made_up){i % 2 ? "ring" : "direct", .size = 8 + i, .upload_us = us,
                                     .noise_us = us / 4, .control_us = 10 * machine_factor});
    }
    save_and_delete(path, report);
}

static void
a_sweep_shows_a_slowdown_that_noise_hides_in_each_result_but_not_a_slower_machine(void **state) {
    (void)state;
    uint64_t seed = 1;
    save_noisy_sweep("a.json", 1, 1, &seed);
    for (int i = 0; i < 10; i++) {
        save_noisy_sweep("b.json", i % 2 ? 1.2 : 1, random_real(&seed, 0.6, i % 2 ? 1.05 : 1.6),
                         &seed);
        run_result result = run_scarp("bench compare a.json b.json --fail-on-regression");
        assert_status(result, i % 2);
    }
}

/// `frame_ms` is scaled in a copy of the stored flight, which was flown once.
static void one_flight_is_too_few_to_call_30_percent_a_change(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        cJSON *report = read_json(SAMPLES "/fly.json");
        double frame_ms = report_number(report, "frame_ms.p50") * (far ? 20 : 1.3);
        cJSON_DeleteItemFromObject(report, "frame_ms");
        add_time(report, "frame_ms", frame_ms, 0);
        save_and_delete("b.json", report);
        run_result result = run_scarp("bench compare '%s/fly.json' b.json", SAMPLES);
        assert_int_equal(strstr(result.out, "frame, median") != NULL, far);
    }
}

/// Five repeats of frames that take `frame_ms` of wall time and `cpu_ms` on a software driver, give
/// or take 2%, but for one repeat that was disturbed. The machine's speed drifts among them.
static void save_flight(const char *path, double frame_ms, double cpu_ms, double control_us,
                        double busy_share, uint64_t *seed) {
    frame_record frames[5][2] = {0};
    for (int i = 0; i < 5; i++) {
        double noise = i == 2 ? 1.6 : random_real(seed, 0.98, 1.02);
        double drift = 0.7 + 0.15 * i;
        frames[i][1] = (frame_record){.frame_ms = frame_ms * noise * drift,
                                      .cpu_ms = cpu_ms * noise * drift,
                                      .control_us = control_us * drift};
    }
    flight_log log = {
        .frames = (frame_record *)frames, .frame_count = 2, .repeats = 5, .busy_share = busy_share};
    cJSON *report =
        cJSON_Parse("{\"benchmark\": \"fly\", \"version\": 1, \"settings\": {\"repeats\": 5},"
                    "\"machine\": {\"gl_renderer\": \"llvmpipe\"}}");
    assert_true(flight_log_summarise(&log, report, NULL));
    save_and_delete(path, report);
}

static void a_flight_shows_slower_code_but_not_a_slower_or_a_busier_machine(void **state) {
    (void)state;
    const struct {
        double frame_ms, cpu_ms, control_us, busy_share;
        const char *shown;
    } cases[] = {
        {12, 24, 30, 0, "2 worse"},     {12, 20, 30, 0, "frame, median"},
        {30, 24, 30, 0.7, "CPU, mean"}, {18, 36, 45, 0, "2 worse"},
        {10, 20, 30, 0, "0 worse"},     {15, 30, 45, 0, "0 worse"},
        {30, 20, 30, 0.7, "0 worse"},
    };
    uint64_t seed = 1;
    save_flight("a.json", 10, 20, 30, 0, &seed);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        save_flight("b.json", cases[i].frame_ms, cases[i].cpu_ms, cases[i].control_us,
                    cases[i].busy_share, &seed);
        run_result result = run_scarp("bench compare a.json b.json");
        assert_contains(result.out, cases[i].shown);
        assert_contains(result.out, " 0 better");
    }
    // Other programs cost each frame its caches, which is much of a short one.
    save_flight("a.json", 2, 3, 30, 0, &seed);
    save_flight("b.json", 6, 4, 30, 0.7, &seed);
    run_result result = run_scarp("bench compare a.json b.json --fail-on-regression");
    assert_status(result, 0);
}

static void a_flight_whose_repeat_lacks_a_time_is_refused(void **state) {
    (void)state;
    save_flight("a.json", 10, 20, 30, 0, &(uint64_t){1});
    cJSON *report = read_json("a.json");
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(report, "by_repeat")->child, "cpu_ms");
    save_and_delete("b.json", report);
    run_result result = run_scarp("bench compare a.json b.json");
    assert_status(result, 1);
    assert_contains(result.err, "b.json: not a whole report");
}

static void a_stored_flight_was_flown_in_world_1_in_clear_weather(void **state) {
    (void)state;
    for (int same = 0; same < 2; same++) {
        cJSON *report = read_json(SAMPLES "/fly.json");
        cJSON *settings = cJSON_GetObjectItem(report, "settings");
        cJSON_AddStringToObject(settings, "world", same ? "1" : "2");
        cJSON_AddStringToObject(settings, "weather", same ? "clear" : "rain");
        save_and_delete("b.json", report);
        run_result result = run_scarp("bench compare '%s/fly.json' b.json", SAMPLES);
        assert_status(result, 0);
        assert_int_equal(strstr(result.err, "settings.world") == NULL, same);
        assert_int_equal(strstr(result.err, "settings.weather") == NULL, same);
    }
}

static void only_a_change_beyond_both_the_noise_and_the_threshold_is_a_regression(void **state) {
    (void)state;
    const struct {
        double upload_us, noise_us;
        const char *flags;
        int status;
        const char *shown;
    } cases[] = {
        {150, 2, "--fail-on-regression", 1, "+50%"},
        {150, 2, "", 0, "1 worse, 0 better and 5 within the noise; 3 in one report only."},
        {150, 60, "--fail-on-regression", 0, "0 worse"},
        {108, 1, "--fail-on-regression", 0, "0 worse"},
        {108, 1, "--fail-on-regression --threshold 5", 1, "speed 4, ring: upload"},
        {50, 2, "--fail-on-regression", 0, "0 worse, 1 better"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result result =
            compare_with((made_up){.upload_us = cases[i].upload_us, .noise_us = cases[i].noise_us},
                         cases[i].flags);
        assert_status(result, cases[i].status);
        assert_contains(result.out, cases[i].shown);
    }
}

static void a_wrong_texel_is_a_regression_however_fast(void **state) {
    (void)state;
    cJSON *report = begin_stream_report();
    cJSON *wrong = add_result(report, (made_up){.method = "\033[2Jring"});
    cJSON_SetNumberValue(cJSON_GetObjectItem(wrong, "wrong_texels"), 1);
    save_and_delete("a.json", report);
    run_result result = run_scarp("bench compare a.json a.json --fail-on-regression");
    assert_status(result, 1);
    assert_contains(result.out, "WRONG  64 r16");
    assert_null(strchr(result.out, '\033'));
}

static void stored_reports_still_compare(void **state) {
    (void)state;
    const char *kinds[] = {"stream", "fly", "kernels"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        run_result result =
            run_scarp("bench compare '%s/%s.json' '%s/%s.json' --fail-on-regression", SAMPLES,
                      kinds[i], SAMPLES, kinds[i]);
        assert_status(result, 0);
        assert_contains(result.out, "0 worse, 0 better");
    }
}

static void a_file_that_is_no_report_is_refused_by_name(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", "bad.json: not JSON"},
        {"{\"version\": 1, ", "bad.json: not JSON"},
        {"[1]", "bad.json: not a whole report"},
        {"{\"version\": 2}", "bad.json: a report of version 2"},
        {"{\"version\": 1, \"benchmark\": \"stream\", \"results\": [{}]}",
         "bad.json: not a whole report"},
        {"{\"version\": 1, \"benchmark\": \"fly\"}", "bad.json: not a whole report"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("bad.json", cases[i][0]);
        run_result result = run_scarp("bench compare '%s/stream.json' bad.json", SAMPLES);
        assert_status(result, 1);
        assert_contains(result.err, cases[i][1]);
    }
}

static void each_kernel_agrees_with_its_twin(void **state) {
    (void)state;
    run_result result = run_scarp("bench kernels --repeats 1");
    assert_status(result, 0);
    assert_contains(result.out, "cell by cell");
    assert_contains(result.out, "and agree with them");
}

static void print_nothing(const cJSON *report) {
    (void)report;
}

static void names_stay_text_in_csv_and_html(void **state) {
    (void)state;
    cJSON *report =
        cJSON_Parse("{\"machine\": {\"cpu\": \"</script><b>\\\"x\\\",\"},"
                    "\"results\": [{\"a\": 1.5, \"b\": {\"c\": [2, 3]}, \"d\": true}]}");
    report_options options = {.csv_path = "out.csv", .html_path = "out.html"};
    assert_true(report_publish(&options, report, NULL, print_nothing, NULL));
    char *csv = read_bytes("out.csv", NULL);
    assert_string_equal(csv, "a,b_c_low,b_c_high,d,cpu\n1.5,2,3,1,\"</script><b>\"\"x\"\",\"\n");

    char *html = read_bytes("out.html", NULL);
    const char *json = strchr(strstr(html, "application/json"), '{');
    cJSON *embedded = cJSON_ParseWithLength(json, strcspn(json, "<"));
    assert_true(cJSON_Compare(embedded, report, true));
    assert_null(strstr(html, "innerHTML"));
    free(csv);
    free(html);
    cJSON_Delete(embedded);
    cJSON_Delete(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(
            a_disturbed_repeat_does_not_move_a_figure_and_more_repeats_narrow_its_spread),
        cmocka_unit_test(one_repeat_claims_no_spread),
        cmocka_unit_test(the_winner_adds_least_to_a_frame_however_quick_the_calls_of_another),
        cmocka_unit_test(the_verdict_covers_the_whole_sweep),
        cmocka_unit_test(full_is_compared_both_ways_and_not_at_all_where_nothing_moves),
        cmocka_unit_test(slower_frames_and_another_digest_are_regressions),
        cmocka_unit_test(
            a_sweep_shows_a_slowdown_that_noise_hides_in_each_result_but_not_a_slower_machine),
        cmocka_unit_test(one_flight_is_too_few_to_call_30_percent_a_change),
        cmocka_unit_test(a_flight_shows_slower_code_but_not_a_slower_or_a_busier_machine),
        cmocka_unit_test(a_flight_whose_repeat_lacks_a_time_is_refused),
        cmocka_unit_test(a_stored_flight_was_flown_in_world_1_in_clear_weather),
        cmocka_unit_test(only_a_change_beyond_both_the_noise_and_the_threshold_is_a_regression),
        cmocka_unit_test(a_wrong_texel_is_a_regression_however_fast),
        cmocka_unit_test(stored_reports_still_compare),
        cmocka_unit_test(a_file_that_is_no_report_is_refused_by_name),
        cmocka_unit_test(each_kernel_agrees_with_its_twin),
        cmocka_unit_test(names_stay_text_in_csv_and_html),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
