#include "base/box.h"
#include "support/grounds.h"
#include "support/run.h"
#include "world/terrain_internal.h"

#include <SDL_thread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void heights_lie_on_the_triangles_that_are_drawn(void **state) {
    (void)state;
    hills ground = {.spacing_m = 7, .height_m = 3000};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) { // More tiles than the cache holds.
        scarp_vec2 at_m = {random_real(&seed, -6000, 6000), random_real(&seed, -6000, 6000)};
        assert_near(scarp_terrain_height_m(terrain, at_m), hills_surface_m(&ground, at_m.x, at_m.z),
                    1e-6);
    }
    scarp_terrain_destroy(terrain);
}

static void a_plane_gives_its_own_normal_slope_and_ray_hits(void **state) {
    (void)state;
    plane ground = {{2, 5}, 10, 0.75, -1};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_vec3 normal = scarp_terrain_normal(terrain, (scarp_vec2){-3.3, 8.1});
    assert_near(normal.x / normal.y, -0.75, 1e-9);
    assert_near(normal.z / normal.y, 1, 1e-9);
    assert_near(scarp_terrain_slope_deg(terrain, (scarp_vec2){1, 1}), 51.340192, 1e-6);

    scarp_hit hit;
    scarp_vec3 from_m = {0, 310, 0};
    assert_true(scarp_terrain_cast_ray(terrain, from_m, (scarp_vec3){9, 0, 0}, INFINITY, &hit));
    assert_near(hit.distance_m, 400, 1e-6);
    assert_near(hit.at_m.x, 400, 1e-6);
    assert_near(hit.normal.y, normal.y, 1e-9);
    assert_false(scarp_terrain_cast_ray(terrain, from_m, (scarp_vec3){1, 0, 0}, 399, NULL));
    assert_false(scarp_terrain_cast_ray(terrain, from_m, (scarp_vec3){0, 1, 0}, 1e4, NULL));
    assert_true(scarp_terrain_cast_ray(terrain, from_m, (scarp_vec3){0, -1, 0}, 1e4, &hit));
    assert_near(hit.distance_m, 300, 1e-6);
    assert_true(scarp_terrain_cast_ray(terrain, (scarp_vec3){0, 9, 0}, from_m, 1e4, &hit));
    assert_near(hit.distance_m, 0, 0);
    scarp_terrain_destroy(terrain);
}

static void the_extent_includes_its_edges_and_nothing_past_them(void **state) {
    (void)state;
    hills ground = {0.1, 4, 4, .height_m = 900};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    float *samples_m = fill_box(&base, 0, (scarp_box){{0, 0}, {4, 4}});
    assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){3 * 0.1, 3 * 0.1}), samples_m[15],
                1e-6);
    assert_true(isnan(scarp_terrain_height_m(terrain, (scarp_vec2){0.31, 0})));
    assert_true(isnan(scarp_terrain_slope_deg(terrain, (scarp_vec2){-0.01, 0})));
    assert_near(scarp_terrain_normal(terrain, (scarp_vec2){-1, 0}).y, 1, 0);

    float read_m[6];
    assert_int_equal(scarp_terrain_read(terrain, 0, (scarp_box){{2, -1}, {5, 1}}, read_m, NULL), 0);
    assert_true(isnan(read_m[0]) && isnan(read_m[1]) && isnan(read_m[2]) && isnan(read_m[5]));
    assert_memory_equal(read_m + 3, samples_m + 2, 2 * sizeof(float));
    free(samples_m);
    scarp_terrain_destroy(terrain);
}

/// Holds skipping rays against the twin, and both against plain height queries. Returns the hits.
static int check_rays(scarp_terrain *terrain, scarp_area within_m, double reach_m, int count) {
    uint64_t seed = 2;
    int hits = 0;
    for (int i = 0; i < count; i++) {
        scarp_vec2 at_m = random_brush(&seed, within_m, 1).centre_m;
        double above_m = pow(300, random_real(&seed, -0.3, 1));
        scarp_vec3 from_m = {at_m.x, fmax(scarp_terrain_height_m(terrain, at_m), -99) + above_m,
                             at_m.z};
        double yaw = random_real(&seed, 0, 6.3);
        scarp_vec3 way = {i % 7 ? sin(yaw) : 0, random_real(&seed, -0.2, 0.1), cos(yaw)};
        scarp_hit hit = {.distance_m = reach_m};
        scarp_hit twin = hit;
        bool found = scarp_terrain_cast_ray(terrain, from_m, way, reach_m, &hit);
        assert_int_equal(found, cast_ray_cell_by_cell(terrain, from_m, way, reach_m, &twin));
        assert_near(hit.distance_m, twin.distance_m, 1e-4);
        double length = hypot(hypot(way.x, way.z), way.y);
        for (int step = 0; step < 50 && hit.distance_m > 0; step++) {
            double t = hit.distance_m / length * step / 50;
            scarp_vec2 under_m = {from_m.x + way.x * t, from_m.z + way.z * t};
            double depth_m = scarp_terrain_height_m(terrain, under_m) - (from_m.y + way.y * t);
            assert_true(isnan(depth_m) || depth_m < 1e-6);
        }
        if (found && !isnan(scarp_terrain_height_m(terrain, at_m))) {
            assert_true(scarp_terrain_height_m(terrain, (scarp_vec2){hit.at_m.x + way.x * 1e-6,
                                                                     hit.at_m.z + way.z * 1e-6}) >
                        hit.at_m.y - 1e-3);
        }
        hits += found;
    }
    return hits;
}

static void skipping_rays_find_the_first_hit_on_the_edited_world(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    assert_in_range(check_rays(terrain, (scarp_area){{1e7, 0}, {1.1e7, 1e6}}, 1500, 60), 10, 55);
    scarp_area near_m = {{-300, -300}, {300, 300}};
    uint64_t seed = 3;
    for (int i = 0; i < 60; i++) {
        must_edit(terrain, random_brush(&seed, near_m, 300));
    }
    assert_in_range(check_rays(terrain, near_m, 500, 150), 20, 140);
    scarp_terrain_destroy(terrain);
}

static void skipping_rays_find_the_first_hit_on_data_with_edges_and_gaps(void **state) {
    (void)state;
    scarp_dataset *dataset =
        hills_dataset(&(hills){5, 301, 203, 900, .missing = {{0, 50}, {90, 99}}});
    for (int amount = 0; amount <= 1; amount++) {
        scarp_terrain *terrain = terrain_on(scarp_dataset_heights(dataset), amount);
        assert_in_range(check_rays(terrain, (scarp_area){{-99, -99}, {1600, 1100}}, 3000, 200), 20,
                        190);
        scarp_terrain_destroy(terrain);
    }
    scarp_dataset_close(dataset);
}

typedef struct counted {
    const scarp_source *inner;
    int64_t texels;
} counted;

static void fill_counted(void *user, int level, scarp_box box, void *texels) {
    counted *count = user;
    count->texels += box_area(box);
    count->inner->fill(count->inner->user, level, box, texels);
}

static bool range_counted(void *user, int level, scarp_box box, scarp_range *range) {
    const scarp_source *inner = ((counted *)user)->inner;
    return inner->range(inner->user, level, box, range);
}

static void a_long_ray_reads_a_small_share_of_the_cells_under_it(void **state) {
    (void)state;
    scarp_terrain *world = terrain_on(NULL, 1);
    counted count = {scarp_terrain_source(world), 0};
    scarp_terrain *terrain =
        terrain_on(&(scarp_source){fill_counted, &count, count.inner->spacing_m, .finest_level = -6,
                                   .range = range_counted},
                   0);
    scarp_vec3 from_m = {0, scarp_terrain_height_m(world, (scarp_vec2){0, 0}) + 20, 0};
    scarp_hit hit;
    assert_true(scarp_terrain_cast_ray(terrain, from_m, (scarp_vec3){0, 0.05, -1}, 2e4, &hit));
    int64_t skipping = count.texels;
    assert_true(cast_ray_cell_by_cell(terrain, from_m, (scarp_vec3){0, 0.05, -1}, 2e4, NULL));
    assert_true(hit.distance_m > 3000 && skipping * 20 < count.texels);
    scarp_terrain_destroy(terrain);
    scarp_terrain_destroy(world);
}

static void a_mound_blocks_the_sight_between_two_points_on_the_ground(void **state) {
    (void)state;
    plane ground = {{1, 1}, 5, 0.125, 0};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_vec3 west_m = {-80, -5, 0};
    scarp_vec3 east_m = {80, 15, 0};
    assert_true(scarp_terrain_line_of_sight(terrain, west_m, east_m));
    assert_true(scarp_terrain_line_of_sight(terrain, west_m, west_m));
    must_edit(terrain, (scarp_brush){.radius_m = 5, .strength = 2});
    assert_false(scarp_terrain_line_of_sight(terrain, west_m, east_m));
    assert_true(scarp_terrain_line_of_sight(terrain, west_m, (scarp_vec3){80, 20, 0}));
    scarp_terrain_destroy(terrain);
}

static void arguments_that_are_not_finite_or_are_empty_do_no_harm(void **state) {
    (void)state;
    scarp_terrain *terrain = terrain_on(NULL, 1);
    scarp_vec3 down = {0.1, -1, 0};
    const double bad[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (int i = 0; i < 4; i++) {
        scarp_vec3 lost = {bad[i], 1, 1};
        assert_true(isnan(scarp_terrain_height_m(terrain, (scarp_vec2){bad[i], 0})));
        assert_near(scarp_terrain_normal(terrain, (scarp_vec2){0, bad[i]}).y, 1, 0);
        assert_false(scarp_terrain_cast_ray(terrain, lost, down, 1e4, NULL));
        assert_false(scarp_terrain_cast_ray(terrain, (scarp_vec3){0, 9e3, 0}, lost, 1e9, NULL));
        assert_false(scarp_terrain_line_of_sight(terrain, down, lost));
    }
    assert_false(scarp_terrain_cast_ray(terrain, down, (scarp_vec3){0}, 1, NULL));
    assert_false(scarp_terrain_cast_ray(terrain, down, down, NAN, NULL));
    float height_m;
    scarp_box all = {{INT64_MIN, INT64_MIN}, {INT64_MAX, INT64_MAX}};
    scarp_box one = {{0, 0}, {1, 1}};
    assert_int_equal(scarp_terrain_read(terrain, 0, (scarp_box){0}, NULL, NULL), SCARP_OK);
    assert_int_equal(scarp_terrain_read(terrain, 0, all, &height_m, NULL), SCARP_BAD_ARGUMENT);
    assert_int_equal(scarp_terrain_read(terrain, -7, one, &height_m, NULL), SCARP_BAD_ARGUMENT);
    scarp_terrain_destroy(terrain);
}

static bool plane_changed(void *user, uint64_t *revision, scarp_area *area_m) {
    uint64_t now = (uint64_t)((plane *)user)->height_m;
    bool changed = *revision != now;
    *revision = now;
    *area_m = (scarp_area){{-500, -500}, {500, 500}};
    return changed;
}

static void queries_follow_a_base_that_changes(void **state) {
    (void)state;
    plane ground = {.spacing_m = {10, 10}};
    scarp_source base = plane_source(&ground);
    base.changed = plane_changed;
    scarp_terrain *terrain = terrain_on(&base, 1);
    for (int tide_m = 0; tide_m < 3; tide_m++) {
        ground.height_m = tide_m;
        assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){3, 4}), tide_m, 0);
    }
    scarp_terrain_destroy(terrain);
}

typedef struct race {
    scarp_terrain *terrain;
    atomic_int raised_m, faults;
    atomic_bool over;
} race;

/// The ground only rises, so no query may see less than what was finished before it began.
static int keep_asking(void *user) {
    race *shared = user;
    for (int i = 0; !shared->over; i++) {
        int raised_m = shared->raised_m;
        scarp_vec2 at_m = {i % 9 - 4, i % 7 - 3};
        scarp_hit hit;
        float texel_m;
        scarp_terrain_read(shared->terrain, i % 3, (scarp_box){{0, 0}, {1, 1}}, &texel_m, NULL);
        bool right = scarp_terrain_height_m(shared->terrain, at_m) >= raised_m &&
                     scarp_terrain_cast_ray(shared->terrain, (scarp_vec3){at_m.x, 999, at_m.z},
                                            (scarp_vec3){0, -1, 0}, 2000, &hit) &&
                     hit.at_m.y >= raised_m && texel_m >= (float)raised_m;
        shared->faults += !right;
    }
    return 0;
}

static void other_threads_never_see_ground_from_before_a_finished_edit(void **state) {
    (void)state;
    plane ground = {.spacing_m = {8, 8}};
    scarp_source base = plane_source(&ground);
    race shared = {.terrain = terrain_on(&base, 1)};
    SDL_Thread *threads[3];
    for (int i = 0; i < 3; i++) {
        threads[i] = SDL_CreateThread(keep_asking, "asking", &shared);
        assert_non_null(threads[i]);
    }
    for (int i = 0; i < 300; i++) {
        must_edit(shared.terrain, (scarp_brush){.radius_m = 14});
        shared.raised_m++;
    }
    shared.over = true;
    for (int i = 0; i < 3; i++) {
        SDL_WaitThread(threads[i], NULL);
    }
    assert_int_equal(shared.faults, 0);
    scarp_terrain_destroy(shared.terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_lie_on_the_triangles_that_are_drawn),
        cmocka_unit_test(a_plane_gives_its_own_normal_slope_and_ray_hits),
        cmocka_unit_test(the_extent_includes_its_edges_and_nothing_past_them),
        cmocka_unit_test(skipping_rays_find_the_first_hit_on_the_edited_world),
        cmocka_unit_test(skipping_rays_find_the_first_hit_on_data_with_edges_and_gaps),
        cmocka_unit_test(a_long_ray_reads_a_small_share_of_the_cells_under_it),
        cmocka_unit_test(a_mound_blocks_the_sight_between_two_points_on_the_ground),
        cmocka_unit_test(arguments_that_are_not_finite_or_are_empty_do_no_harm),
        cmocka_unit_test(queries_follow_a_base_that_changes),
        cmocka_unit_test(other_threads_never_see_ground_from_before_a_finished_edit),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
