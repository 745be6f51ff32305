#include "app/viewer/governor.h"
#include "support/test.h"

/// Runs a machine whose frame time grows with the pixels drawn, under 60 Hz vsync.
static int run_machine(governor *adapter, double full_frame_s, double seconds) {
    int changes = 0;
    while (seconds > 0) {
        double frame_s = full_frame_s * governor_scale(adapter) * governor_scale(adapter);
        frame_s = frame_s < 1.0 / 60 ? 1.0 / 60 : frame_s;
        changes += governor_watch(adapter, frame_s);
        seconds -= frame_s;
    }
    return changes;
}

static void a_slow_machine_settles_at_a_resolution_it_can_keep_up_with(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 0.12, 5);
    assert_near(governor_scale(&adapter), 0.5, 0);
    assert_int_equal(run_machine(&adapter, 0.12, 600), 0);
}

static void one_long_hitch_costs_nothing(void **state) {
    (void)state;
    governor adapter = {0};
    governor_watch(&adapter, 5);
    assert_int_equal(run_machine(&adapter, 0.01, 10), 0);
}

static void the_resolution_comes_back_when_the_load_passes(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 0.12, 5);
    run_machine(&adapter, 0.01, 120);
    assert_near(governor_scale(&adapter), 1, 0);
}

static void a_quality_that_was_asked_for_is_kept(void **state) {
    (void)state;
    governor adapter = {0};
    run_machine(&adapter, 1, 30);
    scarp_view view = {.width_px = 1, .height_px = 800};
    scarp_look asked = {.quality = SCARP_QUALITY_HIGH};
    governor_apply(&adapter, &view, &asked);
    assert_int_equal(asked.quality, SCARP_QUALITY_HIGH);
    assert_int_equal(view.width_px, 1);
    assert_int_equal(view.height_px, 300);
    scarp_look unsaid = {0};
    governor_apply(&adapter, &view, &unsaid);
    assert_int_equal(unsaid.quality, SCARP_QUALITY_LOW);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_machine_settles_at_a_resolution_it_can_keep_up_with),
        cmocka_unit_test(one_long_hitch_costs_nothing),
        cmocka_unit_test(the_resolution_comes_back_when_the_load_passes),
        cmocka_unit_test(a_quality_that_was_asked_for_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
