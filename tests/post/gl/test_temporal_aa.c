// Temporal antialiasing.
#include "base/angles.h"
#include "support/gl.h"
#include "support/grounds.h"
#include "support/run.h"
#include "support/shot.h"

#include <math.h>

#define QUARTER_PIXEL_DEG (0.25 / SHOT_FOCAL_PX / RADIANS_PER_DEGREE)

enum { FRAMES = 10 };

static const scarp_look MEADOW = {.ground = SCARP_GROUND_TEMPERATE,
                                  .low_m = 0,
                                  .high_m = 1000,
                                  .no_scatter = true,
                                  .no_clouds = true};

static shot drawn[FRAMES];
static shot blended[FRAMES];

/// Moves and turns by `step` from each frame to the next.
static void film(scarp_camera camera, scarp_camera step) {
    plane ground = {{10, 10}, .height_m = 100};
    scarp_source source = plane_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    for (int i = 0; i < FRAMES; i++) {
        shot_take_with(&drawn[i], renderer, (scarp_view){.camera = camera}, &MEADOW);
        assert_int_equal(scarp_renderer_antialias(renderer, NULL), SCARP_OK);
        shot_read(&blended[i], renderer);
        camera.eye_m.x += step.eye_m.x;
        camera.yaw_deg += step.yaw_deg;
    }
    scarp_renderer_destroy(renderer);
}

/// Steady motion changes a pixel at a steady rate, so this sums the squared second differences.
static double shimmer_of(const shot frames[FRAMES]) {
    double sum = 0;
    for (int i = FRAMES / 2; i < FRAMES; i++) {
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
            sum += pow(frames[i - 2].colours[pixel][1] - 2 * frames[i - 1].colours[pixel][1] +
                           frames[i].colours[pixel][1],
                       2);
        }
    }
    return sqrt(sum);
}

static void a_still_picture_is_jittered_and_comes_to_rest(void **state) {
    (void)state;
    film((scarp_camera){{0, 102, 0}, .pitch_deg = -10}, (scarp_camera){0});
    double jitter = shot_difference(&drawn[FRAMES - 2], &drawn[FRAMES - 1]);
    assert_true(jitter > 1);
    assert_near(shot_difference(&blended[FRAMES - 2], &blended[FRAMES - 1]), 0, 0.15 * jitter);
    assert_memory_equal(blended[FRAMES - 1].depth_m, drawn[FRAMES - 1].depth_m,
                        sizeof drawn->depth_m);
}

static void a_slow_pan_shimmers_half_as_much_and_stays_sharp(void **state) {
    (void)state;
    film((scarp_camera){{0, 102, 0}, .pitch_deg = -20},
         (scarp_camera){.yaw_deg = QUARTER_PIXEL_DEG});
    assert_true(shimmer_of(blended) < 0.55 * shimmer_of(drawn));
    assert_true(shot_contrast_of(&blended[FRAMES - 1], 0, 120).across >
                0.7 * shot_contrast_of(&drawn[FRAMES - 1], 0, 120).across);
}

// The ground passes by up to 3 pixels a frame. The higher eye sees it in the baseline's far slice.
static void the_history_follows_the_ground_as_the_eye_moves(void **state) {
    (void)state;
    const double heights_m[] = {2, 2000};
    for (int i = 0; i < 2; i++) {
        film((scarp_camera){{0, 100 + heights_m[i], 0}, .pitch_deg = -50},
             (scarp_camera){.eye_m.x = 0.018 * heights_m[i]});
        const shot *last = &drawn[FRAMES - 1];
        double changed = shot_difference(&blended[FRAMES - 1], last);
        assert_near(changed / shot_difference(last - 1, last), 0.17, 0.16);
    }
}

static void a_cut_shows_nothing_of_the_frame_before(void **state) {
    (void)state;
    film((scarp_camera){{0, 102, 0}, .pitch_deg = -10}, (scarp_camera){.yaw_deg = 35});
    assert_near(shot_difference(&blended[FRAMES - 1], &drawn[FRAMES - 1]), 0, 0.02);
}

static void a_multisampled_framebuffer_is_refused(void **state) {
    (void)state;
    plane ground = {{10, 10}, .height_m = 100};
    scarp_source source = plane_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    shot_take(drawn, renderer, (scarp_view){.camera.eye_m.y = 102});
    GLuint many = gl_test_multisampled();
    scarp_error error;
    assert_int_equal(scarp_renderer_antialias(renderer, &error), SCARP_BAD_ARGUMENT);
    assert_contains(error.message, "multisampled");
    gl_test_resolve(many);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_still_picture_is_jittered_and_comes_to_rest),
        gl_test(a_slow_pan_shimmers_half_as_much_and_stays_sharp),
        gl_test(the_history_follows_the_ground_as_the_eye_moves),
        gl_test(a_cut_shows_nothing_of_the_frame_before),
        gl_test(a_multisampled_framebuffer_is_refused),
    };
    return run_gl_tests(tests);
}
