#include "shading/gl/peak_scene.h"

static shot first, second;

static scarp_view level_at(double y_m, double pitch_deg) {
    return (scarp_view){.camera = {{PEAK_M.x, y_m, PEAK_M.z + 3000}, .pitch_deg = pitch_deg}};
}

static int blueness(const uint8_t *colour) {
    return colour[2] - colour[0];
}

static void a_closed_sky_has_no_blue_and_casts_no_shadow(void **state) {
    (void)state;
    double height_m = 900;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = BARE;
    look.sun = (scarp_vec3){3, 1, 0};
    look.weather.cloud_cover = 1;
    for (look.quality = SCARP_QUALITY_LOW; look.quality <= SCARP_QUALITY_MEDIUM; look.quality++) {
        shot_take_with(&first, renderer, level_at(200, 50), &look);
        for (int i = 0; i < SHOT_PIXELS; i++) {
            assert_near(blueness(first.colours[i]), 0, 25);
        }
    }
    look.quality = SCARP_QUALITY_LOW;
    scarp_view above = looking_down(PEAK_M.x, 3500, PEAK_M.z);
    shot_take_with(&first, renderer, above, &look);
    look.sun.x = -3;
    shot_take_with(&second, renderer, above, &look);
    assert_near(shot_difference(&first, &second), 0, 1);
    scarp_renderer_destroy(renderer);
}

static void fog_hides_peak_and_sky_alike_and_lies_under_the_peak(void **state) {
    (void)state;
    double height_m = 1800;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = BARE;
    look.weather.fog = 0.9;
    shot_take_with(&first, renderer, level_at(PLAIN_M + 20, 35), &look);
    for (int i = 0; i < SHOT_PIXELS; i++) {
        assert_near(first.colours[i][2], first.colours[0][2], 6);
    }
    look.weather.fog = 0.5;
    shot_take_with(&first, renderer, level_at(2300, -20), &look);
    const uint8_t *top = colour_at(&first, (scarp_vec3){PEAK_M.x, 1900, PEAK_M.z});
    const uint8_t *foot = colour_at(&first, (scarp_vec3){PEAK_M.x + 2200, PLAIN_M, PEAK_M.z});
    assert_true(blueness(foot) > -5 && top[2] < foot[2] - 30);
    assert_true(blueness(first.colours[SHOT_PIXELS - 1]) > 10);
    scarp_renderer_destroy(renderer);
}

static void clouds_and_their_shadows_drift_with_the_wind(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = BARE;
    look.quality = SCARP_QUALITY_MEDIUM;
    look.weather.cloud_cover = 0.3;
    look.wind_m_s.x = 5;
    scarp_view view = level_at(200, 60);
    shot_take_with(&first, renderer, view, &look);
    look.clock_s = 100;
    shot_take_with(&second, renderer, view, &look);
    assert_true(shot_difference(&first, &second) > 10);
    view.camera.eye_m.x += 1500; // They go three times as fast as the wind on the ground.
    shot_take_with(&second, renderer, view, &look);
    assert_near(shot_difference(&first, &second), 0, 1.5);

    view = looking_down(PEAK_M.x, 3400, PEAK_M.z);
    shot_take_with(&first, renderer, view, &look);
    look.clock_s = 200;
    shot_take_with(&second, renderer, view, &look);
    assert_true(shot_difference(&first, &second) > 3);
    scarp_renderer_destroy(renderer);
}

static void rain_and_snow_fall_and_darken_or_whiten_the_ground(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    const scarp_weather kinds[] = {{.cloud_cover = 1}, {1, .rain = 1}, {1, .snow = 1}};
    double greens[3];
    for (int i = 0; i < 3; i++) {
        scarp_look look = BARE;
        look.weather = kinds[i];
        shot_take_with(&first, renderer, level_at(PLAIN_M + 9, -20), &look);
        look.clock_s = 0.3;
        shot_take_with(&second, renderer, level_at(PLAIN_M + 9, -20), &look);
        assert_int_equal(shot_difference(&first, &second) > 0.1, i > 0);
        greens[i] = shot_contrast_of(&first, 0, 60).mean;
    }
    // The exposure makes up for most of the darkening.
    assert_true(greens[1] < greens[0] - 2 && greens[2] > greens[0] + 30);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_closed_sky_has_no_blue_and_casts_no_shadow),
        gl_test(fog_hides_peak_and_sky_alike_and_lies_under_the_peak),
        gl_test(clouds_and_their_shadows_drift_with_the_wind),
        gl_test(rain_and_snow_fall_and_darken_or_whiten_the_ground),
    };
    return run_gl_tests(tests);
}
