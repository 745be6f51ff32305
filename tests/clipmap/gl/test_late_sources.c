// Sources that answer later, or fail, and that report several changes.
#include "clipmap/gl/streaming_driver.h"
#include "support/hills.h"
#include "support/late_source.h"
#include "support/levels.h"

#include <string.h>

static const hills LATE_HILLS = {.spacing_m = 100, .height_m = 100};

static float stored_m(const scarp_renderer *renderer, int index, int64_t x, int64_t z) {
    float texels[SIZE * SIZE];
    glBindTexture(GL_TEXTURE_2D, level_at(renderer, index).texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, texels);
    return texels[floor_mod(z, SIZE) * SIZE + floor_mod(x, SIZE)];
}

static void ground_takes_one_round_trip_and_the_full_view_two(void **state) {
    (void)state;
    late_source late;
    scarp_source source = late_source_make(&late, LATE_HILLS);
    late_source_answer(&late, 0, LATE_LEVELS, SCARP_LATER);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    scarp_view view = view_from(0, 500, 0);
    const int top = 5; // The first to reach 100 km.
    for (int frame = 0; late.requests[top] == 0; frame++) {
        step_patiently(renderer, view, frame);
    }
    late_source_answer(&late, top, top + 1, SCARP_READY);
    for (int level = 0; level < top; level++) {
        for (int frame = 0; late.requests[level] == 0 || !holds(renderer, top, 0, 0); frame++) {
            step_patiently(renderer, view, frame);
        }
    }
    assert_int_equal(sky_pixels(renderer, view), 0);
    assert_false(scarp_renderer_stats(renderer).loaded);
    late_source_answer(&late, 0, top, SCARP_READY);
    load(renderer, view);
    assert_int_equal(late.unready_fills, 0);
    assert_int_equal(late.calls_by_owner, 0);
    assert_int_equal(assert_levels_match(renderer, &source), (top + 1) * SIZE * SIZE);
    scarp_renderer_destroy(renderer);
}

static void a_late_corner_holds_up_no_level_and_is_filled_in_when_it_comes(void **state) {
    (void)state;
    late_source late;
    scarp_source source = late_source_make(&late, LATE_HILLS);
    late.troubled = (scarp_box){{24, 24}, {99, 99}};
    late_source_answer(&late, 0, 1, SCARP_LATER);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    scarp_view view = view_from(0, 500, 0);
    for (int frame = 0; !holds(renderer, 0, 25, 26); frame++) {
        step_patiently(renderer, view, frame);
    }
    assert_false(scarp_renderer_stats(renderer).loaded);
    assert_near(stored_m(renderer, 0, -5, -7), hills_surface_m(&LATE_HILLS, -500, -700), 0);
    double west_m = hills_surface_m(&LATE_HILLS, 2400, 2600);
    double east_m = hills_surface_m(&LATE_HILLS, 2600, 2600);
    assert_near(stored_m(renderer, 0, 25, 26), (west_m + east_m) / 2, 1e-4);
    late_source_answer(&late, 0, 1, SCARP_READY);
    for (int frame = 0; !scarp_renderer_stats(renderer).loaded; frame++) {
        step_patiently(renderer, view, frame);
    }
    assert_int_equal(late.unready_fills, 0);
    assert_levels_match(renderer, &source);
    scarp_renderer_destroy(renderer);
}

static void failed_ground_comes_from_a_coarser_level_until_the_source_recovers(void **state) {
    (void)state;
    late_source late;
    scarp_source source = late_source_make(&late, LATE_HILLS);
    late_source_answer(&late, 0, 7, SCARP_FAILED); // Even the coarsest level that is drawn.
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    scarp_view view = view_from(0, 500, 0);
    assert_int_equal(scarp_renderer_load(renderer, &view, &PLAIN, NULL), SCARP_OK);
    assert_false(scarp_renderer_stats(renderer).loaded);
    assert_int_equal(sky_pixels(renderer, view), 0);
    assert_in_range(late.requests[0], 4, 10); // Four rounds, and once for each wrapped region.
    for (int frame = 0; frame < 100; frame++) {
        view.camera.eye_m.x += 150;
        step_patiently(renderer, view, frame);
    }
    assert_int_equal(late.unready_fills, 0);
    late_source_answer(&late, 0, 7, SCARP_READY);
    load(renderer, view);
    assert_levels_match(renderer, &source);
    scarp_renderer_destroy(renderer);
}

static void a_load_with_no_ground_at_all_gives_the_sources_reason(void **state) {
    (void)state;
    late_source late;
    scarp_source source = late_source_make(&late, LATE_HILLS);
    late_source_answer(&late, 0, LATE_LEVELS, SCARP_FAILED);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    scarp_view view = view_from(0, 500, 0);
    scarp_error error;
    assert_int_equal(scarp_renderer_load(renderer, &view, &PLAIN, &error), SCARP_IO_FAILED);
    assert_string_equal(error.message, "the terrain cannot be loaded: the server is down");
    late_source_answer(&late, 0, LATE_LEVELS, SCARP_READY);
    load(renderer, view);
    assert_levels_match(renderer, &source);
    scarp_renderer_destroy(renderer);
}

static void late_ground_is_cancelled_by_a_climb_and_by_destroy(void **state) {
    (void)state;
    late_source late;
    scarp_source source = late_source_make(&late, LATE_HILLS);
    late_source_answer(&late, 0, 3, SCARP_LATER);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    for (int frame = 0; late.requests[0] == 0; frame++) {
        step_patiently(renderer, view_from(0, 500, 0), frame);
    }
    for (int frame = 0; late.cancels < 2; frame++) { // Only levels 0 and 1 drop out.
        step_patiently(renderer, view_from(0, 8000, 0), frame);
    }
    scarp_renderer_destroy(renderer);
    assert_int_equal(late.cancels, 3);
}

static int change_two_corners(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    if (((hills *)user)->height_m == 100 || *revision > 0 || capacity < 2) {
        return 0;
    }
    *revision = 1;
    areas_m[0] = (scarp_area){{-80000, -80000}, {-80000, -80000}};
    areas_m[1] = (scarp_area){{80000, 80000}, {80000, 80000}};
    return 2;
}

static void only_the_changed_areas_are_uploaded_again(void **state) {
    (void)state;
    hills ground = LATE_HILLS;
    scarp_source source = hills_source(&ground);
    source.changed_areas = change_two_corners;
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 500, 0));
    ground.height_m = 200;
    // Only the coarsest level reaches them, and each grows by three texels on every side.
    assert_int_equal(load(renderer, view_from(0, 500, 0)).uploaded_texels, 2 * 6 * 6);
    assert_near(stored_m(renderer, 5, 25, 25), hills_surface_m(&ground, 80000, 80000), 0);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(ground_takes_one_round_trip_and_the_full_view_two),
        gl_test(a_late_corner_holds_up_no_level_and_is_filled_in_when_it_comes),
        gl_test(failed_ground_comes_from_a_coarser_level_until_the_source_recovers),
        gl_test(a_load_with_no_ground_at_all_gives_the_sources_reason),
        gl_test(late_ground_is_cancelled_by_a_climb_and_by_destroy),
        gl_test(only_the_changed_areas_are_uploaded_again),
    };
    return run_gl_tests(tests);
}
