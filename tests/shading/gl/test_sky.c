// The sun, the moon and the clouds.
#include "shading/gl/peak_scene.h"
#include "support/hills.h"

#include <string.h>

static shot first;
static shot second;

static void the_sun_and_the_moon_are_drawn_where_the_almanac_has_them(void **state) {
    (void)state;
    // The hour, elevation and azimuth. The full moon is opposite the sun.
    const double discs[][3] = {{8, 26.64, 105.5}, {24, 44, 180}};
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    for (int i = 0; i < 2; i++) {
        scarp_look look = BARE;
        look.time_h = discs[i][0];
        scarp_view view = {.camera = {{0, 200, 0}, discs[i][2], discs[i][1], .fov_deg = 20}};
        shot_take_with(&first, renderer, view, &look);
        int middle = (SHOT_PIXELS + SHOT_WIDTH_PX) / 2;
        assert_in_range(first.colours[middle][1], 170, 255);
        assert_true(first.colours[middle + 40][1] < first.colours[middle][1] - 15);
        assert_near(first.depth_m[middle], 0, 0);
    }
    scarp_renderer_destroy(renderer);
}

static void a_low_sun_is_orange_and_half_a_degree_wide_through_a_long_lens(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    scarp_look look = BARE;
    look.time_h = 6 - 10.0 / 60;
    scarp_vec3 sun = scarp_look_sky(&look).sun;
    scarp_camera camera = {{0, 500, 0},
                           atan2(sun.x, -sun.z) / RADIANS_PER_DEG,
                           asin(sun.y) / RADIANS_PER_DEG,
                           .fov_deg = 2};
    shot_take_with(&first, renderer, (scarp_view){.camera = camera}, &look);
    const uint8_t *sky = first.colours[SHOT_PIXELS / 2];
    assert_true(sky[0] > sky[1] + 40 && sky[1] > sky[2] + 40);
    int width_px = 0;
    for (int x = 0; x < SHOT_WIDTH_PX; x++) {
        width_px += first.colours[SHOT_PIXELS / 2 + x][1] > sky[1] + 50;
    }
    assert_near(width_px * camera.fov_deg / SHOT_HEIGHT_PX, 0.53, 0.04);
    scarp_renderer_destroy(renderer);
}

static void clouds_in_the_world_are_seen_from_above_over_their_shadows(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = BARE;
    look.quality = SCARP_QUALITY_HIGH;
    look.sun = (scarp_vec3){1, 1, 0};
    scarp_view view = looking_down(10240, 16000, 10240);
    view.camera.fov_deg = 55;
    shot_take_with(&first, renderer, view, &look);
    look.no_clouds = true;
    shot_take_with(&second, renderer, view, &look);
    // The layer's base is 300 m over `high_m`, so this sun casts shadows some 2.4 km west.
    int shaded = 0;
    int under_cloud = 0;
    for (int i = 0; i < 80 * 80; i++) {
        int row = i / 80;
        scarp_vec3 at_m = {3000 + 150 * (i % 80), PLAIN_M, 4200 + 150 * row};
        scarp_vec3 above_m = {at_m.x + 2400, 2500, at_m.z};
        if (colour_at(&first, at_m)[0] < colour_at(&second, at_m)[0] - 30) {
            shaded++;
            under_cloud += colour_at(&first, above_m)[2] > colour_at(&second, above_m)[2] + 15;
        }
    }
    assert_in_range(shaded, 100, 3000);
    assert_in_range(under_cloud, 3 * shaded / 4, shaded);
    scarp_renderer_destroy(renderer);
}

// How far `second` is shifted to the left of `first`.
static int best_shift_px(void) {
    int best_px = 0;
    double least = INFINITY;
    for (int shift_px = 0; shift_px < 60; shift_px++) {
        double sum = 0;
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
            if (pixel % SHOT_WIDTH_PX >= 60) {
                sum += abs(first.colours[pixel][0] - second.colours[pixel - shift_px][0]);
            }
        }
        best_px = sum < least ? shift_px : best_px;
        least = fmin(sum, least);
    }
    return best_px;
}

static void clouds_pass_overhead_by_their_height_however_the_eye_gets_there(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    scarp_look look = BARE;
    look.quality = SCARP_QUALITY_MEDIUM;
    scarp_view view = {.camera = {{13700, 200, 2000}, .pitch_deg = 90, .fov_deg = 90}};
    shot_take_with(&first, renderer, view, &look);
    for (int step = 0; step < 15; step++) {
        view.camera.eye_m.x += 40;
        shot_take_with(&second, renderer, view, &look);
    }
    // The base is 2,100 m over the eye, and cloud starts just above it. The focal length is 90 px.
    assert_near(best_shift_px(), 90.0 * 600 / 2200, 3);
    scarp_renderer_destroy(renderer);
    renderer = shot_renderer(&source, 64);
    shot_take_with(&first, renderer, view, &look);
    assert_near(shot_difference(&first, &second), 0, 3);
    scarp_renderer_destroy(renderer);
}

// Only the parts of the sky and of the plain past the edge that may show are drawn.
static void every_pixel_is_drawn_from_anywhere_with_or_without_voids(void **state) {
    (void)state;
    uint64_t seed = 16;
    for (int voids = 0; voids < 2; voids++) {
        hills ground = {20, 513, 513, 200, .missing = {{250, 250}, {250 + 8 * voids, 258}}};
        scarp_source source = hills_source(&ground);
        scarp_renderer *renderer = shot_renderer(&source, 128);
        for (int i = 0; i < 24; i++) {
            double off_m = i % 2 ? 7000 : 200;
            scarp_view view = {
                .camera = {{5080 + random_real(&seed, -off_m, off_m), random_real(&seed, -200, 900),
                            5080 + random_real(&seed, -off_m, off_m)},
                           random_real(&seed, 0, 360),
                           random_real(&seed, -90, 40),
                           .roll_deg = random_real(&seed, -40, 40),
                           .fov_deg = random_real(&seed, 5, 110)},
                .no_clear = true};
            glClearColor(1, 0, 1, 1);
            glClearDepth(0);
            glDepthMask(GL_TRUE);
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
            shot_take_with(&first, renderer, view, &BARE);
            for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
                assert_false(first.colours[pixel][0] == 255 && first.colours[pixel][1] == 0);
            }
        }
        scarp_renderer_destroy(renderer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(the_sun_and_the_moon_are_drawn_where_the_almanac_has_them),
        gl_test(a_low_sun_is_orange_and_half_a_degree_wide_through_a_long_lens),
        gl_test(clouds_in_the_world_are_seen_from_above_over_their_shadows),
        gl_test(clouds_pass_overhead_by_their_height_however_the_eye_gets_there),
        gl_test(every_pixel_is_drawn_from_anywhere_with_or_without_voids),
    };
    return run_gl_tests(tests);
}
