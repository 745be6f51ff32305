// Queries and the viewer's walker on ground that is late, and what a terrain passes on.
#include "app/viewer/character.h"
#include "support/grounds.h"
#include "support/late_source.h"
#include "support/test.h"

#include <SDL_timer.h>

enum { PATIENCE_TICKS = 20000 };

static const hills HILLS = {.spacing_m = 30, .height_m = 900, .cols = 3000, .rows = 3000};
static const scarp_vec2 AT_M = {40123, 31777};

static void queries_that_do_not_wait_use_the_finest_level_that_is_ready(void **state) {
    (void)state;
    late_source late;
    scarp_source base = late_source_make(&late, HILLS);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_terrain_set_queries_wait(terrain, false);
    late_source_answer(&late, 0, 2, SCARP_LATER);
    late_source_answer(&late, 2, 4, SCARP_FAILED);
    scarp_vec2 texel_m = {30 * 1337, 30 * 1059};
    double coarse_m = level_surface_m(&base, 4, texel_m);
    assert_near(scarp_terrain_height_m(terrain, texel_m), coarse_m, 1e-3);
    scarp_hit hit;
    assert_true(scarp_terrain_cast_ray(terrain, (scarp_vec3){texel_m.x, 2000, texel_m.z},
                                       (scarp_vec3){0, -1, 0}, 5000, &hit));
    assert_near(hit.at_m.y, coarse_m, 1e-3);
    assert_int_equal(late.unready_fills, 0);

    scarp_terrain_set_queries_wait(terrain, true);
    assert_near(scarp_terrain_height_m(terrain, texel_m),
                hills_surface_m(&HILLS, texel_m.x, texel_m.z), 1e-6);
    scarp_terrain_destroy(terrain);
}

static void the_walker_stays_on_ground_that_comes_and_sharpens(void **state) {
    (void)state;
    late_source late;
    scarp_source base = late_source_make(&late, HILLS);
    scarp_terrain *exact = terrain_on(&base, 1);
    double ground_m[] = {level_surface_m(&base, 8, AT_M), level_surface_m(&base, 5, AT_M),
                         scarp_terrain_height_m(exact, AT_M)};
    scarp_terrain *terrain = terrain_on(&base, 1);
    scarp_terrain_set_queries_wait(terrain, false);
    late_source_answer(&late, 0, LATE_LEVELS, SCARP_LATER);
    character walker = character_make(terrain, (scarp_vec3){AT_M.x, NAN, AT_M.z}, 0);
    walker.player.max_slope_deg = 90;
    character_tick(&walker, &(tick_input){0});
    assert_near(walker.player.feet_m.y, 0, 0); // With nothing to stand on, it does not fall.
    const int levels[] = {8, 5, 0};
    for (int i = 0; i < 3; i++) {
        late_source_answer(&late, levels[i], LATE_LEVELS, SCARP_READY);
        for (int tick = 0; fabs(walker.player.feet_m.y - ground_m[i]) > 0.01; tick++) {
            assert_true(tick < PATIENCE_TICKS);
            SDL_Delay(1);
            character_tick(&walker, &(tick_input){0});
        }
    }
    assert_int_equal(late.unready_fills, 0);
    scarp_terrain_destroy(terrain);
    scarp_terrain_destroy(exact);
}

static void invented_detail_is_as_ready_as_the_ground_that_it_is_made_from(void **state) {
    (void)state;
    late_source late;
    scarp_source base = late_source_make(&late, HILLS);
    late.troubled = (scarp_box){{100, 100}, {101, 101}};
    late_source_answer(&late, 0, 1, SCARP_FAILED);
    scarp_terrain *terrain = terrain_on(&base, 1);
    const scarp_source *source = scarp_terrain_source(terrain);
    scarp_box beside = {{790, 790}, {792, 792}};
    scarp_error error;
    assert_int_equal(source->request(source->user, -3, beside, &error), SCARP_FAILED);
    assert_string_equal(error.message, "the server is down");
    assert_int_equal(source->request(source->user, -3, (scarp_box){{0, 0}, {700, 700}}, NULL),
                     SCARP_READY);
    source->cancel(source->user, -3, beside);
    assert_int_equal(late.cancels, 1);
    scarp_terrain_destroy(terrain);
}

static void edits_far_apart_are_reported_apart(void **state) {
    (void)state;
    plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    scarp_terrain *terrain = terrain_on(&base, 0);
    for (int i = 0; i < 6; i++) {
        must_edit(terrain, (scarp_brush){.centre_m = {i % 2 * 9000, i}, .radius_m = 5});
    }
    const scarp_source *source = scarp_terrain_source(terrain);
    scarp_area areas_m[4];
    uint64_t revision = 0;
    assert_int_equal(source->changed_areas(source->user, &revision, areas_m, 4), 2);
    for (int i = 0; i < 2; i++) {
        assert_near(areas_m[i].min.x, i * 9000 - 15, 11);
        assert_near(areas_m[i].max.x, i * 9000 + 15, 11);
    }
    assert_int_equal(source->changed_areas(source->user, &revision, areas_m, 4), 0);
    scarp_terrain_destroy(terrain);
}

static void fill_through(void *user, int level, scarp_box box, void *texels) {
    const scarp_source *inner = user;
    inner->fill(inner->user, level, box, texels);
}

static void a_terrain_can_stand_on_a_wrapped_copy_of_another(void **state) {
    (void)state;
    plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    scarp_terrain *inner = terrain_on(&base, 0);
    must_edit(inner, (scarp_brush){.centre_m = {20, 20}, .radius_m = 5, .strength = 3});
    scarp_source original = *scarp_terrain_source(inner);
    scarp_source copy = original;
    copy.user = &original;
    copy.fill = fill_through;
    copy.range = NULL;
    copy.prefetch = NULL;
    copy.changed = NULL;
    copy.changed_areas = NULL;
    scarp_terrain *outer = terrain_on(&copy, 0);
    assert_near(scarp_terrain_height_m(outer, (scarp_vec2){20, 20}), 3, 1e-5);
    scarp_terrain_destroy(outer);
    scarp_terrain_destroy(inner);
}

/// How often the base is filled when 500 scattered places are visited for the second time.
static int fills_on_return(size_t cache_bytes) {
    late_source late;
    scarp_source base = late_source_make(&late, HILLS);
    scarp_terrain *terrain = scarp_terrain_create(
        &(scarp_terrain_desc){.base = &base, .query_cache_bytes = cache_bytes}, NULL);
    for (int visit = 0; visit < 2; visit++) {
        uint64_t seed = 1;
        late.calls_by_owner = 0;
        for (int i = 0; i < 500; i++) {
            scarp_vec2 at_m = {random_real(&seed, 0, 89000), random_real(&seed, 0, 89000)};
            assert_near(scarp_terrain_height_m(terrain, at_m),
                        hills_surface_m(&HILLS, at_m.x, at_m.z), 1e-6);
        }
    }
    scarp_terrain_destroy(terrain);
    return late.calls_by_owner;
}

static void the_query_cache_holds_as_much_as_it_is_given(void **state) {
    (void)state;
    assert_in_range(fills_on_return(1), 490, 500);
    assert_in_range(fills_on_return((size_t)500 * 5 * 1024), 0, 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_that_do_not_wait_use_the_finest_level_that_is_ready),
        cmocka_unit_test(the_walker_stays_on_ground_that_comes_and_sharpens),
        cmocka_unit_test(invented_detail_is_as_ready_as_the_ground_that_it_is_made_from),
        cmocka_unit_test(edits_far_apart_are_reported_apart),
        cmocka_unit_test(a_terrain_can_stand_on_a_wrapped_copy_of_another),
        cmocka_unit_test(the_query_cache_holds_as_much_as_it_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
