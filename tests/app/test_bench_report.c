#include "app/bench/flight_log.h"
#include "app/bench/stream_table.h"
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

static cJSON *add_result(cJSON *report, const char *method, double upload_us, double noise_us,
                         double frame_us) {
    cJSON *result =
        cJSON_Parse("{\"size\": 64, \"format\": \"r16\", \"multiple_texels\": 4, \"levels\": 1,"
                    "\"speed_texels\": 4, \"motion\": \"x\", \"bytes_per_frame\": 512,"
                    "\"new_bytes_per_frame\": 512, \"wrong_texels\": 0}");
    cJSON_AddStringToObject(result, "method", method);
    add_time(result, "upload_us", upload_us, noise_us);
    add_time(result, "frame_us", frame_us, noise_us);
    cJSON *results = cJSON_GetObjectItem(report, "results");
    cJSON_AddItemToArray(results ? results : cJSON_AddArrayToObject(report, "results"), result);
    return result;
}

static void assert_verdict(double ring_us, double ring_frame_us, const char *expected) {
    cJSON *report = report_begin("stream", false);
    add_result(report, "direct", 20, 2, 50);
    add_result(report, "ring", ring_us, 2, ring_frame_us);
    add_result(report, "full", 200, 2, 230);
    stream_add_verdict(report);
    assert_contains(report_text(report, "verdict"), expected);
    cJSON_Delete(report);
}

static void the_verdict_owns_up_to_ties_and_to_deferred_work(void **state) {
    (void)state;
    assert_verdict(10, 40, "ring, at 10.0 us a frame, 20.0 times faster than full (");
    assert_verdict(
        21, 50,
        "direct, at 20.0 us a frame, 10.0 times faster than full; ring is within the noise");
    assert_verdict(10, 90, "but whole frames are faster with direct");
}

static void save_and_delete(const char *path, cJSON *report) {
    char *text = cJSON_Print(report);
    write_text(path, text);
    free(text);
    cJSON_Delete(report);
}

static run_result compare_with(double upload_us, double noise_us, const char *flags) {
    cJSON *before = report_begin("stream", false);
    add_result(before, "direct", 100, 2, 0);
    add_result(before, "ring", 100, 2, 0);
    add_result(before, "orphan", 100, 2, 0);
    save_and_delete("a.json", before);
    cJSON *after = report_begin("stream", false);
    add_result(after, "ring", upload_us, noise_us, 0);
    add_result(after, "direct", 101, 2, 0);
    save_and_delete("b.json", after);
    return run_scarp("bench compare a.json b.json %s", flags);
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
        {150, 2, "", 0, "1 worse, 0 better and 1 within the noise; 1 in one report only."},
        {150, 60, "--fail-on-regression", 0, "0 worse"},
        {108, 1, "--fail-on-regression", 0, "0 worse"},
        {108, 1, "--fail-on-regression --threshold 5", 1, "speed 4, ring: upload"},
        {50, 2, "--fail-on-regression", 0, "0 worse, 1 better"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result result = compare_with(cases[i].upload_us, cases[i].noise_us, cases[i].flags);
        assert_status(result, cases[i].status);
        assert_contains(result.out, cases[i].shown);
    }
}

static void a_wrong_texel_is_a_regression_however_fast(void **state) {
    (void)state;
    cJSON *report = report_begin("stream", false);
    cJSON_SetNumberValue(
        cJSON_GetObjectItem(add_result(report, "\033[2Jring", 5, 1, 9), "wrong_texels"), 1);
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

/// A slow first frame, then ten of 10 ms but for one hitch. Frames 3, 4 and 10 lack detail.
static flight_log made_up_flight(frame_record frames[11]) {
    double start_ms = 0;
    for (int i = 0; i < 11; i++) {
        double frame_ms = i == 0 ? 900 : i == 4 ? 30 : 10;
        frames[i] = (frame_record){
            .start_ms = start_ms,
            .frame_ms = frame_ms,
            .cpu_ms = 2 * frame_ms,
            .finish_ms = 4,
            .stats = {.loaded = i != 3 && i != 4 && i != 10, .plan_ms = 2.0004, .draw_ms = 4.0004}};
        start_ms += frame_ms;
    }
    return (flight_log){.frames = frames, .frame_count = 11, .last_load_ms = 70};
}

static void a_flight_counts_hitches_and_waits_and_leaves_the_first_frame_out(void **state) {
    (void)state;
    frame_record frames[11];
    flight_log log = made_up_flight(frames);
    log.still_cpu_ms = (double[]){15, 25};
    log.still_count = 2;
    cJSON *report = cJSON_CreateObject();
    assert_true(flight_log_summarise(&log, report, NULL));
    assert_near(report_number(report, "frame_ms.mean"), 12, 0);
    assert_near(report_number(report, "frame_ms.max"), 30, 0);
    assert_near(report_number(report, "hitches"), 1, 0);
    assert_near(report_number(report, "sharp.frames"), 7, 0);
    assert_near(report_number(report, "sharp.mean_wait_ms"), (50 + 80) / 2.0, 0);
    assert_near(report_number(report, "sharp.max_wait_ms"), 80, 0);
    assert_near(report_number(report, "still.flying_over_still"), 24 / 20.0, 1e-9);
    cJSON_Delete(report);
}

static void gpu_times_count_only_for_frames_whose_timers_were_read(void **state) {
    (void)state;
    frame_record frames[11];
    flight_log log = made_up_flight(frames);
    for (int i = 0; i < 3; i++) {
        frames[i].gpu = (scarp_stats){
            .gpu_frame = i + 1, .gpu_ms = 4 * i, .gpu_pass_ms[SCARP_PASS_SKY] = 2 * i};
    }
    cJSON *report = cJSON_CreateObject();
    assert_true(flight_log_summarise(&log, report, NULL));
    assert_near(report_number(report, "gpu_ms.mean"), 6, 0);
    assert_near(report_number(report, "gpu_pass_ms.sky.mean"), 3, 0);
    assert_near(report_number(report, "gpu_pass_ms.water.max"), 0, 0);
    cJSON_Delete(report);
}

/// Perfetto drops slices of one thread that overlap without nesting.
static void the_stages_in_a_trace_fill_their_frame_and_never_overlap(void **state) {
    (void)state;
    frame_record frames[11];
    flight_log log = made_up_flight(frames);
    FILE *file = fopen("trace.json", "w");
    flight_log_write_trace(&log, file);
    assert_int_equal(fclose(file), 0);
    char *text = read_bytes("trace.json", NULL);
    cJSON *trace = cJSON_Parse(text);
    int frame_count = 0;
    double reached_us = 0;
    double frame_end_us = 0;
    for (const cJSON *event = report_find(trace, "traceEvents")->child; event;
         event = event->next) {
        double end_us = report_number(event, "ts") + report_number(event, "dur");
        if (strstr(report_text(event, "name"), "frame") && *report_text(event, "ph") == 'X') {
            assert_near(reached_us, frame_end_us, 0);
            frame_end_us = end_us;
            frame_count++;
        } else if (*report_text(event, "ph") == 'X') {
            assert_true(report_number(event, "ts") >= reached_us && end_us <= frame_end_us);
            reached_us = end_us;
        }
    }
    assert_int_equal(frame_count, 11);
    cJSON_Delete(trace);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(
            a_disturbed_repeat_does_not_move_a_figure_and_more_repeats_narrow_its_spread),
        cmocka_unit_test(the_verdict_owns_up_to_ties_and_to_deferred_work),
        cmocka_unit_test(only_a_change_beyond_both_the_noise_and_the_threshold_is_a_regression),
        cmocka_unit_test(a_wrong_texel_is_a_regression_however_fast),
        cmocka_unit_test(stored_reports_still_compare),
        cmocka_unit_test(a_file_that_is_no_report_is_refused_by_name),
        cmocka_unit_test(each_kernel_agrees_with_its_twin),
        cmocka_unit_test(names_stay_text_in_csv_and_html),
        cmocka_unit_test(a_flight_counts_hitches_and_waits_and_leaves_the_first_frame_out),
        cmocka_unit_test(gpu_times_count_only_for_frames_whose_timers_were_read),
        cmocka_unit_test(the_stages_in_a_trace_fill_their_frame_and_never_overlap),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
