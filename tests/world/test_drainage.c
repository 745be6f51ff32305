
#include "base/hash.h"
#include "support/grounds.h"
#include "support/run.h"

#include <math.h>
#include <scarp/features.h>

#include <stdlib.h>

static scarp_terrain *world_of(uint64_t seed, int version) {
    scarp_terrain *terrain = scarp_terrain_create(
        &(scarp_terrain_desc){.seed = seed, .detail = 1, .world = version}, NULL);
    assert_non_null(terrain);
    return terrain;
}

/// The piece of stream that starts nearest to a point.
typedef struct nearest_reach {
    scarp_vec2 at_m;
    double apart_m, width_m;
    scarp_vec3 course_m[16];
    int count;
} nearest_reach;

static void keep_nearest(void *context, const scarp_feature *stream) {
    nearest_reach *best = context;
    double apart_m = hypot(stream->origin_m.x - best->at_m.x, stream->origin_m.z - best->at_m.z);
    if (apart_m < best->apart_m) {
        *best = (nearest_reach){best->at_m, apart_m, stream->size_m, .count = stream->vertex_count};
        for (int i = 0; i < stream->vertex_count; i++) {
            scarp_feature_vertex vertex = stream->vertices[i];
            best->course_m[i] = (scarp_vec3){stream->origin_m.x + vertex.x_m, vertex.y_m,
                                             stream->origin_m.z + vertex.z_m};
        }
    }
}

static nearest_reach reach_near(scarp_terrain *terrain, scarp_vec2 at_m, double within_m) {
    const scarp_feature_source *map = scarp_terrain_features(terrain);
    nearest_reach best = {at_m, .apart_m = within_m};
    scarp_area around_m = {{at_m.x - within_m, at_m.z - within_m},
                           {at_m.x + within_m, at_m.z + within_m}};
    map->visit(map->user, &(scarp_feature_query){SCARP_FEATURE_STREAM, around_m, 1}, keep_nearest,
               &best);
    return best;
}

static bool is_still_water_near(scarp_terrain *terrain, scarp_vec3 at_m) {
    for (int i = 0; i < 81; i++) {
        int row = i / 9;
        scarp_cover cover = scarp_terrain_cover(
            terrain, (scarp_vec2){at_m.x + 50 * (i % 9 - 4), at_m.z + 50 * (row - 4)});
        if (cover.water_m <= at_m.y + 0.1 && cover.flow_m_s.x == 0 && cover.flow_m_s.z == 0) {
            return true;
        }
    }
    return false;
}

/// Returns how many pieces it has. The water is asked for as a game would, in the middle of each.
static int follow_river(scarp_terrain *terrain, nearest_reach reach) {
    int pieces = 0;
    scarp_vec3 last_m = reach.course_m[0];
    for (; reach.count > 0; pieces++) {
        assert_true(pieces < 3000);
        for (int i = 0; i < reach.count; i++) {
            assert_true(reach.course_m[i].y <= last_m.y + 1e-3);
            last_m = reach.course_m[i];
        }
        const scarp_vec3 *middle_m = &reach.course_m[reach.count / 2];
        scarp_cover water = scarp_terrain_cover(terrain, (scarp_vec2){middle_m->x, middle_m->z});
        assert_true(!isnan(water.water_m));
        reach = reach_near(terrain, (scarp_vec2){last_m.x, last_m.z}, 0.01);
    }
    assert_true(is_still_water_near(terrain, last_m) ||
                scarp_terrain_height_m(terrain, (scarp_vec2){last_m.x, last_m.z}) < 0);
    return pieces;
}

static void rivers_run_down_to_a_lake_or_the_sea(void **state) {
    (void)state;
    uint64_t seed = 4;
    int pieces = 0;
    for (uint64_t world = 0; world < 3; world++) {
        scarp_terrain *terrain = world_of(world, 2);
        for (int i = 0; i < 10; i++) {
            scarp_vec2 at_m = {random_real(&seed, -15e3, 15e3), random_real(&seed, -15e3, 15e3)};
            nearest_reach spring = reach_near(terrain, at_m, 1000);
            pieces += spring.count ? follow_river(terrain, spring) : 0;
        }
        scarp_terrain_destroy(terrain);
    }
    assert_true(pieces > 300);
}

static void a_texel_is_the_same_from_any_approach_and_within_its_range(void **state) {
    (void)state;
    uint64_t seed = 1;
    scarp_terrain *travelled = world_of(5, 2);
    const scarp_source *source = scarp_terrain_source(travelled);
    for (int level = -4; level <= 4; level++) {
        int64_t far = level % 3 ? 0 : INT64_C(1) << 33;
        assert_boxes_agree(source, level, (scarp_texel){far, -far}, &seed);
    }
    assert_ranges_hold(source, (scarp_area){{-9e3, -9e3}, {9e3, 9e3}}, 60, &seed);

    scarp_terrain *fresh = world_of(5, 2);
    scarp_box corner = {{1000, 1000}, {1050, 1050}}; // Four tiles of the drainage meet in it.
    float *first_m = fill_box(scarp_terrain_source(fresh), 0, corner);
    float *later_m = fill_box(source, 0, corner);
    assert_memory_equal(first_m, later_m, sizeof(float[50 * 50]));
    free(first_m);
    free(later_m);
    scarp_terrain_destroy(fresh);
    scarp_terrain_destroy(travelled);
}

// Stored edits and replays rest on these heights.
static void world_2_keeps_its_heights(void **state) {
    (void)state;
    scarp_terrain *terrain = world_of(0, 2);
    uint64_t sum = HASH_START;
    for (int level = -6; level <= 4; level++) {
        scarp_texel min = {(int64_t)ldexp(97, -level) - 32, (int64_t)ldexp(58, -level) - 32};
        float *heights_m = fill_box(scarp_terrain_source(terrain), level,
                                    (scarp_box){min, {min.x + 64, min.z + 64}});
        sum = hash_bytes(sum, heights_m, sizeof(float[64 * 64]));
        free(heights_m);
    }
    assert_int_equal(sum, 0xb5ba9cda60d4ca6d);
    scarp_terrain_destroy(terrain);
}

static void each_world_starts_on_dry_and_gentle_ground(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        scarp_terrain *terrain = world_of(seed, 2);
        assert_true(isnan(scarp_terrain_cover(terrain, (scarp_vec2){0}).water_m));
        assert_true(scarp_terrain_slope_deg(terrain, (scarp_vec2){0}) < 30);
        scarp_terrain_destroy(terrain);
    }
}

static void edits_open_only_in_the_world_that_they_were_made_in(void **state) {
    (void)state;
    for (int version = 1; version <= 2; version++) {
        scarp_terrain *own = world_of(3, version);
        scarp_terrain *other = world_of(3, 3 - version);
        must_edit(own, (scarp_brush){SCARP_BRUSH_RAISE, .radius_m = 9});
        assert_int_equal(scarp_terrain_save_edits(own, "camp.edits", NULL), SCARP_OK);
        assert_int_equal(scarp_edits_describe("camp.edits").world, version);
        assert_int_equal(scarp_terrain_load_edits(own, "camp.edits", NULL), SCARP_OK);
        scarp_error error;
        assert_int_not_equal(scarp_terrain_load_edits(other, "camp.edits", &error), SCARP_OK);
        assert_contains(error.message, "world");
        scarp_terrain_destroy(own);
        scarp_terrain_destroy(other);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivers_run_down_to_a_lake_or_the_sea),
        cmocka_unit_test(a_texel_is_the_same_from_any_approach_and_within_its_range),
        cmocka_unit_test(world_2_keeps_its_heights),
        cmocka_unit_test(each_world_starts_on_dry_and_gentle_ground),
        cmocka_unit_test(edits_open_only_in_the_world_that_they_were_made_in),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
