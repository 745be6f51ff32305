// Overlays on the landscape and on maps.
#include "base/angles.h"
#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"
#include "support/test.h"

#include <scarp/analysis.h>
#include <stdlib.h>

static shot bare, tinted;

static const scarp_view FROM_ABOVE = {.camera = {{0, 1500, 0}, .pitch_deg = -90}};

/// The class whose colour the picture has moved most nearly toward, in nearly all of its pixels.
static int class_shown(const scarp_look *look) {
    scarp_overlay_legend legend = scarp_look_overlay_legend(look);
    int votes[SCARP_LEGEND_COLOURS] = {0};
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        int best = 0;
        double least = INFINITY;
        for (int i = 0; i < legend.class_count; i++) {
            const uint8_t *rgba = legend.classes[i].rgba;
            double off = 0;
            for (int j = 0; j < 3; j++) {
                double under = bare.colours[pixel][j];
                off += pow(under + (rgba[j] - under) * rgba[3] / 255 - tinted.colours[pixel][j], 2);
            }
            best = off < least ? i : best;
            least = fmin(least, off);
        }
        votes[best]++;
    }
    for (int i = 0; i < legend.class_count; i++) {
        if (votes[i] > 0.98 * SHOT_PIXELS) {
            return i;
        }
    }
    return -1;
}

static int class_on(scarp_renderer *renderer, scarp_look look) {
    scarp_look without = look;
    without.overlay = SCARP_OVERLAY_NONE;
    shot_take_with(&bare, renderer, FROM_ABOVE, &without);
    shot_take_with(&tinted, renderer, FROM_ABOVE, &look);
    return class_shown(&look);
}

static const scarp_look LANDSCAPE = {.no_sea = true,
                                     .no_clouds = true,
                                     .no_scatter = true,
                                     .no_metering = true,
                                     .time_h = 12,
                                     .ground = SCARP_GROUND_BARREN};

static void a_plane_has_the_class_of_its_slope_and_of_its_aspect(void **state) {
    (void)state;
    static const struct {
        double slope_deg, facing_deg;
        int slope_class, aspect_class;
    } CASES[] = {{29, 350, 0, 0}, {31, 10, 1, 0}, {41, 275, 3, 6}, {46, 190, 4, 4}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        scarp_vec3 down = axes_of(CASES[i].facing_deg, 0).ahead;
        double rise = tan(CASES[i].slope_deg * RADIANS_PER_DEGREE);
        scarp_source heights = plane_source(&(plane){{30, 30}, 0, -rise * down.x, -rise * down.z});
        scarp_renderer *renderer = shot_renderer(&heights, 256);
        scarp_look look = LANDSCAPE;
        look.map = i % 2 ? SCARP_MAP_HILLSHADE : SCARP_MAP_NONE;
        look.overlay = SCARP_OVERLAY_SLOPE;
        assert_int_equal(class_on(renderer, look), CASES[i].slope_class);
        look.overlay = SCARP_OVERLAY_ASPECT;
        assert_int_equal(class_on(renderer, look), CASES[i].aspect_class);
        scarp_renderer_destroy(renderer);
    }
}

static void a_viewshed_follows_its_eye(void **state) {
    (void)state;
    scarp_source heights = plane_source(&(plane){.spacing_m = {30, 30}});
    scarp_renderer *renderer = shot_renderer(&heights, 256);
    // From 2 m up, the horizon is 5.5 km away.
    scarp_analysis_desc desc = {.observer = {&heights, .eye_m = {0, 2, 0},
                                             .location.globe.radius_m = SCARP_EARTH_RADIUS_M}};
    scarp_analysis *analysis = scarp_analysis_create(&desc, NULL);
    scarp_look look = LANDSCAPE;
    look.overlay = SCARP_OVERLAY_VIEWSHED;
    look.overlay_source = scarp_analysis_source(analysis);
    assert_int_equal(class_on(renderer, look), 1);
    desc.observer.eye_m.x = 9000;
    scarp_analysis_change(analysis, &desc);
    shot_take_with(&tinted, renderer, FROM_ABOVE, &look);
    assert_int_equal(class_shown(&look), 0);
    scarp_renderer_destroy(renderer);
    scarp_analysis_destroy(analysis);
}

static void contours_in_feet_lie_at_round_heights(void **state) {
    (void)state;
    scarp_source heights = plane_source(&(plane){{30, 30}, 0, 0.1, 0});
    scarp_renderer *renderer = shot_renderer(&heights, 256);
    scarp_look look = LANDSCAPE;
    look.high_m = 1000; // 3,281 feet, which 40 lines span at 100 feet.
    look.in_feet = true;
    shot_take_with(&bare, renderer, FROM_ABOVE, &look);
    look.overlay = SCARP_OVERLAY_CONTOURS;
    shot_take_with(&tinted, renderer, FROM_ABOVE, &look);
    int inked = 0;
    for (int pixel = SHOT_PIXELS / 2; pixel < SHOT_PIXELS / 2 + SHOT_WIDTH_PX; pixel++) {
        if (abs(tinted.colours[pixel][0] - bare.colours[pixel][0]) > 8) {
            assert_near(remainder(shot_point_m(&tinted, pixel, tinted.depth_m[pixel]).y, 30.48), 0,
                        2);
            inked++;
        }
    }
    assert_in_range(inked, 9, 30);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_plane_has_the_class_of_its_slope_and_of_its_aspect),
        gl_test(a_viewshed_follows_its_eye),
        gl_test(contours_in_feet_lie_at_round_heights),
    };
    return run_gl_tests(tests);
}
