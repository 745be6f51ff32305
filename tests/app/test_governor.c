#include "app/viewer/governor.h"
#include "support/test.h"

#include <math.h>

static double scale_of(const governor *adapter) {
    scarp_view view = {.width_px = 1000, .height_px = 1000};
    governor_apply(adapter, false, &view, &(scarp_look){0});
    return view.height_px / 1000.0;
}

static scarp_quality quality_of(const governor *adapter) {
    scarp_look look = {0};
    governor_apply(adapter, false, &(scarp_view){.width_px = 1, .height_px = 1}, &look);
    return look.quality;
}

/// Runs a machine whose work grows with the pixels drawn, and whose swap waits for the display.
static int run_on_display(governor *adapter, double full_work_s, double refresh_hz,
                          double seconds) {
    int changes = 0;
    while (seconds > 0) {
        double work_s = full_work_s * scale_of(adapter) * scale_of(adapter);
        double frame_s = ceil(work_s * refresh_hz) / refresh_hz;
        changes += governor_watch(adapter, frame_s, work_s, refresh_hz);
        seconds -= frame_s;
    }
    return changes;
}

static int run_machine(governor *adapter, double full_work_s, double seconds) {
    return run_on_display(adapter, full_work_s, 60, seconds);
}

static void a_slow_machine_settles_at_a_resolution_it_can_keep_up_with(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 0.12, 5);
    assert_near(scale_of(&adapter), 0.5, 0);
    assert_int_equal(run_machine(&adapter, 0.12, 600), 0);
}

static void a_gpu_has_high_quality_only_at_the_displays_rate(void **state) {
    (void)state;
    governor adapter = governor_start(false);
    run_on_display(&adapter, 0.006, 144, 20);
    assert_int_equal(quality_of(&adapter), SCARP_QUALITY_HIGH);
    run_on_display(&adapter, 0.012, 144, 20);
    assert_int_equal(quality_of(&adapter), SCARP_QUALITY_MEDIUM);
    assert_near(scale_of(&adapter), 1, 0);
    run_on_display(&adapter, 0.025, 60, 20);
    assert_near(scale_of(&adapter), 0.75, 0);
}

static void software_keeps_24_frames_a_second_and_at_most_medium_quality(void **state) {
    (void)state;
    governor adapter = governor_start(true);
    run_machine(&adapter, 0.001, 60);
    assert_int_equal(run_machine(&adapter, 0.03, 60), 0);
    assert_int_equal(quality_of(&adapter), SCARP_QUALITY_MEDIUM);
    assert_near(scale_of(&adapter), 1, 0);
}

static void one_long_hitch_costs_nothing(void **state) {
    (void)state;
    governor adapter = {0};
    governor_watch(&adapter, 5, 5, 60);
    assert_int_equal(run_machine(&adapter, 0.01, 10), 0);
}

static void the_resolution_comes_back_when_the_load_passes(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 0.12, 5);
    run_machine(&adapter, 0.01, 120);
    assert_near(scale_of(&adapter), 1, 0);
}

static void a_quality_that_was_asked_for_is_kept(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 1, 30);
    scarp_view view = {.width_px = 1, .height_px = 800};
    scarp_look asked = {.quality = SCARP_QUALITY_HIGH};
    governor_apply(&adapter, false, &view, &asked);
    assert_int_equal(asked.quality, SCARP_QUALITY_HIGH);
    assert_int_equal(view.width_px, 1);
    assert_int_equal(view.height_px, 300);
    scarp_look unsaid = {0};
    governor_apply(&adapter, false, &view, &unsaid);
    assert_int_equal(unsaid.quality, SCARP_QUALITY_LOW);
}

static void a_covered_window_whose_swap_waits_costs_nothing(void **state) {
    (void)state;
    governor adapter = {0};
    for (int frame = 0; frame < 2000; frame++) {
        assert_false(governor_watch(&adapter, 0.05, 0.004, 60));
    }
}

static void every_display_gets_back_from_the_lowest_step_in_seconds(void **state) {
    (void)state;
    const double rates_hz[] = {24, 30, 50, 60, 144};
    for (int i = 0; i < 5; i++) {
        governor adapter = {0};
        run_on_display(&adapter, 1, rates_hz[i], 30);
        assert_near(scale_of(&adapter), 0.375, 0);
        run_on_display(&adapter, 0.005, rates_hz[i], 20);
        assert_near(scale_of(&adapter), 1, 0);
    }
}

static void a_step_up_that_fails_is_tried_ever_more_rarely(void **state) {
    (void)state;
    governor adapter = {0};
    int changes = 0;
    for (int frame = 0; frame < 12000; frame++) { // Ten minutes.
        changes += governor_watch(&adapter, 0.05, adapter.step == 0 ? 0.05 : 0.005, 60);
    }
    assert_in_range(changes, 3, 17);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_machine_settles_at_a_resolution_it_can_keep_up_with),
        cmocka_unit_test(a_gpu_has_high_quality_only_at_the_displays_rate),
        cmocka_unit_test(software_keeps_24_frames_a_second_and_at_most_medium_quality),
        cmocka_unit_test(one_long_hitch_costs_nothing),
        cmocka_unit_test(the_resolution_comes_back_when_the_load_passes),
        cmocka_unit_test(a_quality_that_was_asked_for_is_kept),
        cmocka_unit_test(a_covered_window_whose_swap_waits_costs_nothing),
        cmocka_unit_test(every_display_gets_back_from_the_lowest_step_in_seconds),
        cmocka_unit_test(a_step_up_that_fails_is_tried_ever_more_rarely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
