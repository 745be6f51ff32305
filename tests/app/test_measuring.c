// What the viewer measures on a plane of 40 degrees, which is drawn with invented crags.
#include "app/common/scene/viewpoint.h"
#include "app/viewer/overlay/survey.h"

#include "support/terrain_files.h"

#include <stdlib.h>

enum { COLS = 12001, ROWS = 33, SPACING_M = 30 };

/// Rises to the south. Along its middle row, every second sample is raised by `bump_m`.
static scene open_plane(float bump_m) {
    float *heights_m = malloc(sizeof(float[ROWS][COLS]));
    for (int i = 0; i < COLS * ROWS; i++) {
        int row = i / COLS;
        heights_m[i] = (float)(500 + row * SPACING_M * 0.8391) +
                       (row == ROWS / 2 && i % COLS % 2 ? bump_m : 0);
    }
    const char *path = bump_m > 0 ? "bumps.r32" : "plane.r32";
    scene_options options = {write_floats(path, heights_m, COLS, ROWS), .drawing.detail = 1,
                             .without_gl = true};
    free(heights_m);
    options.reading.spacing_m = (scarp_vec2){SPACING_M, SPACING_M};
    scene world;
    scarp_error error;
    if (!scene_open(&world, &options, &(invocation){.operands = &path, .operand_count = 1}, NULL,
                    &error)) {
        fail_msg("%s", error.message);
    }
    return world;
}

static survey measure(const scene *world, scarp_vec2 from_m, scarp_vec2 to_m) {
    survey measured = {0};
    survey_mark(&measured, world, (scarp_vec3){from_m.x, 0, from_m.z});
    survey_mark(&measured, world, (scarp_vec3){to_m.x, 0, to_m.z});
    return measured;
}

static void a_plane_has_no_climb_across_it_and_hides_nothing(void **state) {
    (void)state;
    scene world = open_plane(0);
    scarp_vec2 at_m = {1000, 500};
    assert_true(fabs(scene_surface_m(&world, at_m) - scene_data_surface_m(&world, at_m)) > 0.01);
    assert_near(measure(&world, at_m, (scarp_vec2){9000, 500}).ground.climb_m, 0, 0.01);
    uint64_t seed = 3;
    for (int i = 0; i < 30; i++) {
        scarp_vec2 to_m = {random_real(&seed, 0, 3000), random_real(&seed, 0, 900)};
        assert_true(isnan(measure(&world, at_m, to_m).blocked_at_m));
    }
    scene_close(&world);
}

static void a_long_profile_counts_every_climb(void **state) {
    (void)state;
    scene world = open_plane(40);
    survey measured = measure(&world, (scarp_vec2){0, 480}, (scarp_vec2){360000, 480});
    assert_in_range(measured.ground.climb_m, 0.85 * 6000 * 40, 6000 * 40 + 1);
    scene_close(&world);
}

static void trees_are_cleared_for_as_far_as_they_would_hide_the_view(void **state) {
    (void)state;
    scene world = open_plane(0);
    scarp_camera east = {{1000, scene_surface_m(&world, (scarp_vec2){1000, 500}) + 1.7, 500},
                         .yaw_deg = 90};
    viewpoint_clear_view(&world, &east);
    // Trees of 30 m reach 5 degrees up at 320 m.
    scarp_area glade_m = world.look.glade_m;
    assert_near(glade_m.min.x, 980, 20);
    assert_near(glade_m.max.x, 1350, 50);
    assert_true(glade_m.min.z < 480 && glade_m.max.z > 520);
    scene_close(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_no_climb_across_it_and_hides_nothing),
        cmocka_unit_test(a_long_profile_counts_every_climb),
        cmocka_unit_test(trees_are_cleared_for_as_far_as_they_would_hide_the_view),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
