// What is added to the ground for each pixel. Low quality has none of it, and is the yardstick.
#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"

#include <stdlib.h>

static const scarp_look WOODS = {.ground = SCARP_GROUND_TEMPERATE,
                                 .low_m = 0,
                                 .high_m = 1000,
                                 .time_h = 10,
                                 .no_scatter = true,
                                 .no_clouds = true};

static shot detailed;
static shot bare;

static void take_both(plane ground, scarp_camera camera, scarp_look look) {
    scarp_source source = plane_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    shot_take_with(&detailed, renderer, (scarp_view){.camera = camera}, &look);
    look.quality = SCARP_QUALITY_LOW;
    shot_take_with(&bare, renderer, (scarp_view){.camera = camera}, &look);
    scarp_renderer_destroy(renderer);
}

// These rows see the ground from 7 to 17 m away, where a flat texture is squeezed 4 to 10 times.
static void near_grass_is_as_sharp_across_as_upward_even_far_from_the_origin(void **state) {
    (void)state;
    const double places_m[] = {0, -3000001};
    for (int i = 0; i < 2; i++) {
        double at_m = places_m[i];
        scarp_look look = WOODS;
        look.glade_m = (scarp_area){{at_m - 200, at_m - 200}, {at_m + 200, at_m + 200}};
        take_both((plane){{1, 1}, .height_m = 100},
                  (scarp_camera){{at_m, 101.7, at_m}, .yaw_deg = 40}, look);
        shot_contrast found = shot_contrast_of(&detailed, 52, 74);
        assert_true(found.across > 4 && found.across > 0.7 * found.upward);
        assert_near(found.mean / shot_contrast_of(&bare, 52, 74).mean, 1, 0.05);
    }
}

// Crowns are 8 m apart, which is about 5 pixels here. The detail texture alone has a contrast of
// 0.12.
static void a_far_forest_has_crowns_and_keeps_its_brightness(void **state) {
    (void)state;
    take_both((plane){{10, 10}, .height_m = 100},
              (scarp_camera){{0, 400, 0}, .pitch_deg = -25, .fov_deg = 25}, WOODS);
    double bare_sum = 0;
    double sum = 0;
    double contrast = 0;
    int wooded = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS - 3; pixel++) {
        if (bare.colours[pixel][0] < 70 && bare.colours[pixel + 3][0] < 70) {
            wooded++;
            bare_sum += bare.colours[pixel][1];
            sum += detailed.colours[pixel][1];
            contrast += abs(detailed.colours[pixel][1] - detailed.colours[pixel + 3][1]);
        }
    }
    assert_true(wooded > 2000);
    assert_true(contrast > 0.2 * sum);
    assert_near(sum / bare_sum, 1, 0.1);
}

// A texel is about 20 pixels wide. Gullies bare some rock in the snow, which darkens it.
static void a_long_lens_finds_detail_between_the_texels_of_a_far_slope(void **state) {
    (void)state;
    scarp_look look = WOODS;
    look.ground = SCARP_GROUND_ALPINE;
    take_both((plane){{60, 60}, .height_m = -6500, .slope_z = -0.8},
              (scarp_camera){{0, 1500, 0}, .fov_deg = 3}, look);
    shot_contrast found = shot_contrast_of(&detailed, 0, 170);
    shot_contrast flat = shot_contrast_of(&bare, 0, 170);
    assert_true(found.across > 5 * flat.across);
    assert_near(found.mean / flat.mean, 1, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(near_grass_is_as_sharp_across_as_upward_even_far_from_the_origin),
        gl_test(a_far_forest_has_crowns_and_keeps_its_brightness),
        gl_test(a_long_lens_finds_detail_between_the_texels_of_a_far_slope),
    };
    return run_gl_tests(tests);
}
