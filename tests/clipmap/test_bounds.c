#include "base/box.h"
#include "support/test.h"

#include <scarp/bounds.h>
#include <stdlib.h>

static void assert_box(scarp_box box, int64_t x0, int64_t z0, int64_t x1, int64_t z1) {
    assert_true(box_equals(box, (scarp_box){{x0, z0}, {x1, z1}}));
}

static void the_defaults_are_1024_texels_of_a_metre_in_steps_of_4(void **state) {
    (void)state;
    scarp_bounds bounds = scarp_bounds_make(NULL);
    assert_box(scarp_bounds_window(&bounds), -512, -512, 512, 512);
    assert_near(scarp_bounds_safe_distance_m(&bounds), 508, 0);
    assert_int_equal(scarp_bounds_make(&(scarp_bounds_desc){0}).multiple_texels, 1);
}

static void a_starting_centre_on_a_step_is_kept_with_either_sign(void **state) {
    (void)state;
    for (int32_t multiple = 0; multiple <= 16; multiple += 16) {
        scarp_bounds bounds = scarp_bounds_make(
            &(scarp_bounds_desc){.centre = {-1600, 1600}, .multiple_texels = multiple});
        assert_box(scarp_bounds_window(&bounds), -2112, 1088, -1088, 2112);
    }
    scarp_bounds bounds =
        scarp_bounds_make(&(scarp_bounds_desc){.centre = {-1601, 1601}, .multiple_texels = 16});
    assert_int_equal(bounds.centre.x, -1600);
    assert_int_equal(bounds.centre.z, 1600);
}

static void distances_in_metres_follow_the_scale(void **state) {
    (void)state;
    scarp_bounds bounds =
        scarp_bounds_make(&(scarp_bounds_desc){.multiple_texels = 4, .metres_per_texel = 0.25});
    assert_near(scarp_bounds_safe_distance_m(&bounds), 127, 0);
    scarp_strips strips = scarp_bounds_move_m(&bounds, (scarp_vec2){0.9, -1.1});
    assert_box(strips.untouched, -508, -512, 512, 512);
    assert_near(scarp_bounds_window_m(&bounds).max.x, 129, 0);
    scarp_regions wrapped = scarp_bounds_wrap_m(&bounds, (scarp_area){{0.1, 0.3}, {0.6, 1}});
    assert_box(wrapped.regions[0].world, 0, 1, 3, 4);
}

static void moves_within_the_margin_give_no_strips(void **state) {
    (void)state;
    scarp_bounds bounds = scarp_bounds_make(&(scarp_bounds_desc){.multiple_texels = 16});
    const int64_t stops[] = {10, 20, 10, 0, -10};
    const int counts[] = {0, 2, 0, 0, 2};
    for (int i = 0; i < 5; i++) {
        assert_int_equal(scarp_bounds_move(&bounds, (scarp_texel){stops[i], stops[i]}).count,
                         counts[i]);
    }
}

static void a_diagonal_step_gives_two_strips_in_four_regions(void **state) {
    (void)state;
    scarp_bounds bounds = scarp_bounds_make(&(scarp_bounds_desc){.multiple_texels = 16});
    scarp_strips strips = scarp_bounds_move(&bounds, (scarp_texel){20, 20});
    int regions = 0;
    int64_t texels = 0;
    for (int i = 0; i < strips.count; i++) {
        regions += scarp_bounds_wrap(&bounds, strips.boxes[i]).count;
        texels += box_area(strips.boxes[i]);
    }
    assert_int_equal(strips.count, 2);
    assert_int_equal(regions, 4);
    assert_int_equal(texels, 32512);
    assert_box(strips.untouched, -496, -496, 512, 512);
}

static void boxes_are_cut_at_the_seams(void **state) {
    (void)state;
    scarp_bounds bounds = scarp_bounds_make(NULL);
    scarp_regions wrapped = scarp_bounds_wrap(&bounds, (scarp_box){{-50, -50}, {-10, -10}});
    assert_int_equal(wrapped.count, 1);
    assert_box(wrapped.regions[0].texture, 974, 974, 1014, 1014);
    assert_int_equal(scarp_bounds_wrap(&bounds, (scarp_box){{10, -10}, {50, 50}}).count, 2);
    assert_int_equal(scarp_bounds_wrap(&bounds, (scarp_box){{-9, -9}, {9999, 9}}).count, 4);
    assert_int_equal(scarp_bounds_wrap(&bounds, (scarp_box){{512, 0}, {600, 9}}).count, 0);
}

static void coordinates_that_are_not_finite_do_no_harm(void **state) {
    (void)state;
    scarp_bounds bounds = scarp_bounds_make(NULL);
    assert_int_equal(scarp_bounds_move_m(&bounds, (scarp_vec2){NAN, 99}).count, 0);
    assert_int_equal(scarp_bounds_wrap_m(&bounds, (scarp_area){{NAN, 0}, {9, 9}}).count, 0);
    assert_int_equal(scarp_bounds_move_m(&bounds, (scarp_vec2){INFINITY, -INFINITY}).count, 1);
    assert_int_equal(scarp_bounds_move(&bounds, (scarp_texel){INT64_MIN, INT64_MAX}).count, 1);
}

enum { MAP_SIZE = 24 };

/// Records which world texel each texture texel holds, and returns how many were written.
static int64_t paint(scarp_texel map[MAP_SIZE][MAP_SIZE], scarp_regions wrapped) {
    int64_t written = 0;
    for (int i = 0; i < wrapped.count; i++) {
        scarp_region region = wrapped.regions[i];
        for (int64_t z = 0; z < box_height(region.texture); z++) {
            for (int64_t x = 0; x < box_width(region.texture); x++, written++) {
                map[region.texture.min.z + z][region.texture.min.x + x] =
                    (scarp_texel){region.world.min.x + x, region.world.min.z + z};
            }
        }
    }
    return written;
}

/// The rule as it is worded, one step at a time.
static int64_t stepped(int64_t centre, int64_t wanted, int64_t multiple) {
    while (wanted - centre >= multiple) {
        centre += multiple;
    }
    while (wanted - centre < -multiple) {
        centre -= multiple;
    }
    return centre;
}

static void check_move(scarp_bounds *bounds, scarp_texel map[MAP_SIZE][MAP_SIZE],
                       scarp_texel wanted, bool in_metres) {
    scarp_bounds before = *bounds;
    double scale = bounds->metres_per_texel;
    scarp_vec2 wanted_m = {((double)wanted.x + 0.4) * scale, ((double)wanted.z - 0.4) * scale};
    scarp_strips strips =
        in_metres ? scarp_bounds_move_m(bounds, wanted_m) : scarp_bounds_move(bounds, wanted);
    assert_int_equal(bounds->centre.x, stepped(before.centre.x, wanted.x, before.multiple_texels));
    assert_int_equal(bounds->centre.z, stepped(before.centre.z, wanted.z, before.multiple_texels));

    int64_t written = 0;
    for (int i = 0; i < strips.count; i++) {
        written += paint(map, scarp_bounds_wrap(bounds, strips.boxes[i]));
    }
    int64_t size = bounds->size_texels;
    int64_t entered = 0;
    scarp_box window = scarp_bounds_window(bounds);
    for (int64_t z = window.min.z; z < window.max.z; z++) {
        for (int64_t x = window.min.x; x < window.max.x; x++) {
            scarp_texel held = map[(z % size + size) % size][(x % size + size) % size];
            bool kept = box_holds(scarp_bounds_window(&before), x, z);
            assert_true(held.x == x && held.z == z);
            assert_true(box_holds(strips.untouched, x, z) == kept);
            entered += !kept;
        }
    }
    assert_int_equal(written, entered);
}

static void random_moves_keep_a_brute_force_map_right(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        bool in_metres = round % 2;
        int64_t far = round % 4 < 2 ? 50 : INT64_C(1) << (in_metres ? 40 : 59);
        scarp_bounds bounds = scarp_bounds_make(&(scarp_bounds_desc){
            .size_texels = (int32_t)random_int(&seed, 1, MAP_SIZE),
            .centre = {random_int(&seed, -far, far), random_int(&seed, -far, far)},
            .multiple_texels = (int32_t)random_int(&seed, 0, 7),
            .metres_per_texel = random_real(&seed, 0.01, 40)});
        scarp_texel map[MAP_SIZE][MAP_SIZE];
        paint(map, scarp_bounds_wrap(&bounds, scarp_bounds_window(&bounds)));
        for (int move = 0; move < 60; move++) {
            int64_t reach = move % 10 ? 12 : 90;
            scarp_texel wanted = {bounds.centre.x + random_int(&seed, -reach, reach),
                                  bounds.centre.z + random_int(&seed, -reach, reach)};
            check_move(&bounds, map, wanted, in_metres);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_1024_texels_of_a_metre_in_steps_of_4),
        cmocka_unit_test(a_starting_centre_on_a_step_is_kept_with_either_sign),
        cmocka_unit_test(distances_in_metres_follow_the_scale),
        cmocka_unit_test(moves_within_the_margin_give_no_strips),
        cmocka_unit_test(a_diagonal_step_gives_two_strips_in_four_regions),
        cmocka_unit_test(boxes_are_cut_at_the_seams),
        cmocka_unit_test(coordinates_that_are_not_finite_do_no_harm),
        cmocka_unit_test(random_moves_keep_a_brute_force_map_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
