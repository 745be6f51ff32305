#include "support/test.h"

#include <math.h>
#include <scarp/motion.h>

static const double TURN = 6.283185307179586;

static void carry(scarp_flame *flame, double east_m_s, double seconds, int fps) {
    for (long i = 0; i < lround(seconds * fps); i++) {
        scarp_flame_step(flame, (scarp_vec2){east_m_s / fps, 0}, 1.0 / fps);
    }
}

static scarp_fire in_wind(const scarp_flame *flame, double east_m_s, double south_m_s) {
    return scarp_flame_fire(flame, (scarp_vec3){0}, (scarp_vec2){east_m_s, south_m_s}, 0);
}

static void a_steady_speed_is_95_percent_felt_after_3_tau_at_any_frame_rate(void **state) {
    (void)state;
    for (int fps = 20; fps <= 1000; fps += 140) {
        scarp_flame flame = scarp_flame_make();
        carry(&flame, 2, 0.45, fps);
        assert_near(flame.felt_m_s.x / 2, 0.9502, 1e-4);
    }
}

static void an_arm_swing_of_1_hz_is_felt_with_gain_0_73(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    double peak_m_s = 0;
    for (int ms = 0; ms < 4000; ms++) {
        scarp_flame_step(&flame, (scarp_vec2){0, sin(TURN * ms / 1e3) / 1e3}, 1e-3);
        peak_m_s = ms > 2000 ? fmax(peak_m_s, flame.felt_m_s.z) : 0;
    }
    assert_near(peak_m_s, 0.73, 0.005);
}

static void a_creep_of_5_cm_a_second_is_felt_and_one_of_5_mm_is_not(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    carry(&flame, 0.05, 3, 240);
    assert_near(flame.felt_m_s.x, 0.05, 1e-6);
    carry(&flame, 0.005, 3, 240);
    assert_near(flame.felt_m_s.x, 0, 0);
    assert_near(in_wind(&flame, 0, 0).tilt_deg, 0, 0);
}

static void teleports_and_senseless_steps_change_nothing(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    carry(&flame, 1, 1, 60);
    scarp_flame before = flame;
    const double steps[][2] = {{41, 1}, {NAN, 1}, {INFINITY, 1}, {0, 0},
                               {1, -1}, {1, NAN}, {1, INFINITY}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        scarp_flame_step(&flame, (scarp_vec2){steps[i][0], 0}, steps[i][1]);
        assert_near(flame.felt_m_s.x, before.felt_m_s.x, 0);
    }
    assert_near(in_wind(&flame, NAN, 0).tilt_deg, 0, 0);
}

static void tau_is_at_least_a_millisecond(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    flame.tau_s = 0;
    carry(&flame, 1, 0.001, 1000);
    assert_near(flame.felt_m_s.x, 0.6321, 1e-4);
}

static void the_tilt_follows_the_pool_fire_correlation_up_to_70_degrees(void **state) {
    (void)state;
    const double rows[][2] = {{0.01, 2.92}, {0.1, 16.53}, {1, 50.23}, {1.4, 54.70},
                              {3, 63.34},   {30, 70},     {1e300, 70}};
    scarp_flame flame = scarp_flame_make();
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        assert_near(in_wind(&flame, rows[i][0], 0).tilt_deg, rows[i][1], 0.006);
    }
}

static void the_tip_points_with_the_wind_and_against_the_motion(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    assert_near(in_wind(&flame, 0, 2).heading_deg, 180, 1e-4);
    flame.felt_m_s.x = 1;
    assert_near(in_wind(&flame, 0, 0).heading_deg, 270, 1e-4);
    assert_near(in_wind(&flame, 1, 0).tilt_deg, 0, 0);
    const double no_gains[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; i++) {
        flame.gain = no_gains[i];
        assert_near(in_wind(&flame, 1, 0).tilt_deg, 50.23, 0.006);
    }
}

static void a_torch_puffs_at_4_74_hz(void **state) {
    (void)state;
    scarp_flame flame = scarp_flame_make();
    double strongest[2] = {0};
    double strongest_hz[2] = {0};
    for (int centihertz = 100; centihertz < 1200; centihertz += 2) {
        double sums[2][2] = {0};
        for (int i = 0; i < 1000; i++) {
            double clock_s = i / 40.0;
            scarp_fire fire = scarp_flame_fire(&flame, (scarp_vec3){0}, (scarp_vec2){0}, clock_s);
            for (int which = 0; which < 2; which++) {
                double value = which ? fire.brightness : fire.height_m;
                sums[which][0] += value * cos(TURN * clock_s * centihertz / 100);
                sums[which][1] += value * sin(TURN * clock_s * centihertz / 100);
            }
        }
        for (int which = 0; which < 2; which++) {
            double strength = hypot(sums[which][0], sums[which][1]);
            strongest_hz[which] =
                strength > strongest[which] ? centihertz / 100.0 : strongest_hz[which];
            strongest[which] = fmax(strongest[which], strength);
        }
    }
    assert_near(strongest_hz[0], 4.74, 0.011);
    assert_near(strongest_hz[1], 4.74, 0.011);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_speed_is_95_percent_felt_after_3_tau_at_any_frame_rate),
        cmocka_unit_test(an_arm_swing_of_1_hz_is_felt_with_gain_0_73),
        cmocka_unit_test(a_creep_of_5_cm_a_second_is_felt_and_one_of_5_mm_is_not),
        cmocka_unit_test(teleports_and_senseless_steps_change_nothing),
        cmocka_unit_test(tau_is_at_least_a_millisecond),
        cmocka_unit_test(the_tilt_follows_the_pool_fire_correlation_up_to_70_degrees),
        cmocka_unit_test(the_tip_points_with_the_wind_and_against_the_motion),
        cmocka_unit_test(a_torch_puffs_at_4_74_hz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
