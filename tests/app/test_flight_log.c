#include "app/bench/flight_log.h"
#include "support/run.h"

#include <string.h>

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
    frames[3].stats.waits_for = frames[4].stats.waits_for = SCARP_WAIT_TEXELS;
    frames[10].stats.waits_for = SCARP_WAIT_PLANTS;
    frames[10].path_s = 0.36;
    frames[4].activity = "painting";
    cJSON *report = cJSON_CreateObject();
    assert_true(flight_log_summarise(&log, report, NULL));
    assert_near(report_number(report, "frame_ms.mean"), 12, 0);
    assert_near(report_number(report, "frame_ms.max"), 30, 0);
    assert_near(report_number(report, "hitches"), 1, 0);
    assert_near(report_number(report, "sharp.frames"), 7, 0);
    assert_near(report_number(report, "sharp.mean_wait_ms"), (50 + 80) / 2.0, 0);
    assert_near(report_number(report, "sharp.max_wait_ms"), 80, 0);
    assert_near(report_number(report, "still.flying_over_still"), 24 / 20.0, 1e-9);
    assert_contains(report_text(report, "verdict"), "The slowest took 30.0 ms, while painting.");
    assert_contains(report_text(report, "sharp.reason"),
                    "2 lacked some finer texels, 1 lacked some plants.");
    assert_contains(report_text(report, "sharp.reason"), "3.0 times real time");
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
    cJSON *trace = read_json("trace.json");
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
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flight_counts_hitches_and_waits_and_leaves_the_first_frame_out),
        cmocka_unit_test(gpu_times_count_only_for_frames_whose_timers_were_read),
        cmocka_unit_test(the_stages_in_a_trace_fill_their_frame_and_never_overlap),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
