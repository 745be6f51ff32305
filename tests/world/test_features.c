// What a map does to the ground that is walked on.
#include "support/grounds.h"
#include "support/served_map.h"
#include "world/features/feature_raster.h"

#include <scarp/scatter.h>
#include <stdlib.h>

typedef struct mapped {
    scarp_dataset *dataset;
    scarp_terrain *terrain;
} mapped;

static mapped open_mapped(void) {
    scarp_dataset *dataset = open_with_map(at_server(MAP), NULL);
    return (mapped){dataset, scarp_terrain_create(
                                 &(scarp_terrain_desc){scarp_dataset_heights(dataset), .detail = 1,
                                                       .features = scarp_dataset_features(dataset)},
                                 NULL)};
}

static void close_mapped(mapped ground) {
    scarp_terrain_destroy(ground.terrain);
    scarp_dataset_close(ground.dataset);
}

static scarp_cover cover_at(mapped ground, double x, double z) {
    return scarp_terrain_cover(ground.terrain, map_at_m(ground.dataset, x, z));
}

static void a_lake_on_four_tiles_has_one_level_and_a_shore(void **state) {
    (void)state;
    mapped ground = open_mapped();
    double level_m = cover_at(ground, 0.1, 0.1).lake_m;
    assert_near(level_m, served_height_m(map_place(0, 0)), 5);
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        double x = random_real(&seed, -0.14, 0.14);
        double z = random_real(&seed, -0.14, 0.14);
        assert_near(cover_at(ground, x, z).water_m, level_m, 0);
        assert_near(scarp_terrain_height_m(ground.terrain, map_at_m(ground.dataset, x, z)),
                    level_m - 2.5, 0.6);
        assert_true(scarp_terrain_height_m(ground.terrain, map_at_m(ground.dataset, x, 0.152)) >
                    level_m);
        assert_true(isnan(cover_at(ground, -0.155, z).water_m));
    }
    close_mapped(ground);
}

static void a_stream_flows_the_way_that_it_is_drawn(void **state) {
    (void)state;
    mapped ground = open_mapped();
    scarp_cover wet = cover_at(ground, -0.3, 0.3);
    assert_near(wet.water_m, served_height_m(map_place(-0.3, 0.3)), 1);
    assert_true(wet.flow_m_s.z > 0.2 && fabs(wet.flow_m_s.x) < 0.01);
    assert_true(isnan(cover_at(ground, -0.29, 0.3).water_m));
    close_mapped(ground);
}

static void the_coast_decides_what_is_sea(void **state) {
    (void)state;
    mapped ground = open_mapped();
    scarp_terrain_set_sea(ground.terrain, 9000);
    assert_near(cover_at(ground, -0.7, 0).water_m, 9000, 0);
    assert_true(isnan(cover_at(ground, -0.5, 0).water_m));
    close_mapped(ground);
}

static int count_plants(mapped ground, scarp_ground kind, scarp_area tiles) {
    scarp_scatter *scatter = scarp_scatter_create(
        &(scarp_scatter_desc){.heights = scarp_terrain_source(ground.terrain)}, NULL);
    scarp_area area_m = {map_at_m(ground.dataset, tiles.min.x, tiles.min.z),
                         map_at_m(ground.dataset, tiles.max.x, tiles.max.z)};
    static scarp_scatter_item items[4096];
    int count =
        scarp_scatter_list(scatter, &(scarp_look){.ground = kind}, area_m, items, 4096, NULL);
    int plants = 0;
    for (int i = 0; i < count; i++) {
        plants += items[i].kind != SCARP_SCATTER_STONE;
    }
    scarp_scatter_destroy(scatter);
    return plants;
}

static void woods_grow_where_the_map_has_them_and_nothing_on_a_road_or_a_lake(void **state) {
    (void)state;
    mapped ground = open_mapped();
    assert_true(count_plants(ground, SCARP_GROUND_BARREN, (scarp_area){{0.3, 0.3}, {0.35, 0.35}}) >
                50);
    assert_int_equal(
        count_plants(ground, SCARP_GROUND_BARREN, (scarp_area){{0.55, 0.3}, {0.6, 0.35}}), 0);
    assert_true(count_plants(ground, SCARP_GROUND_TEMPERATE,
                             (scarp_area){{-0.4, -0.353}, {0.4, -0.347}}) > 9);
    assert_int_equal(
        count_plants(ground, SCARP_GROUND_TEMPERATE, (scarp_area){{-0.4, -0.3025}, {0.4, -0.2975}}),
        0);
    assert_int_equal(
        count_plants(ground, SCARP_GROUND_TEMPERATE, (scarp_area){{0, 0}, {0.15, 0.15}}), 0);
    close_mapped(ground);
}

static void one_road(void *user, const scarp_feature_query *query, scarp_feature_visitor *take,
                     void *context) {
    (void)user;
    static const scarp_feature_vertex vertices[] = {{0, 0, NAN, .starts = true},
                                                    {600, 0, .y_m = NAN}};
    if (query->kind == SCARP_FEATURE_ROAD) {
        take(context, &(scarp_feature){1, {0, 0}, {{0, 0}, {600, 0}}, vertices, 2, .size_m = 8});
    }
}

static void a_road_is_level_across_a_craggy_slope_and_the_data_is_left_alone(void **state) {
    (void)state;
    scarp_source base = plane_source(&(plane){{30, 30}, 500, 0.05, 0.8});
    scarp_terrain *terrain = scarp_terrain_create(
        &(scarp_terrain_desc){&base, .detail = 1,
                              .features = &(scarp_feature_source){.visit = one_road}},
        NULL);
    for (int x_m = 50; x_m < 550; x_m += 7) {
        for (int z_m = -3; z_m <= 3; z_m++) {
            assert_near(scarp_terrain_height_m(terrain, (scarp_vec2){x_m, z_m}), 500 + 0.05 * x_m,
                        0.02);
        }
    }
    const scarp_source *source = scarp_terrain_source(terrain);
    float *data_m = fill_box(source, 0, (scarp_box){{5, 1}, {6, 2}});
    assert_near(*data_m, 500 + 0.05 * 150 + 0.8 * 30, 1e-3);
    free(data_m);
    uint64_t seed = 2;
    assert_boxes_agree(source, -5, (scarp_texel){200, 0}, &seed);
    scarp_terrain_destroy(terrain);
}

static void coverage_adds_up_to_the_area_of_a_triangle(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        scarp_feature_vertex corners[4] = {{.starts = true}};
        for (int i = 0; i < 3; i++) {
            corners[i].x_m = (float)random_real(&seed, 0, 118);
            corners[i].z_m = (float)random_real(&seed, 0, 177);
        }
        corners[3] = (scarp_feature_vertex){corners[0].x_m, .z_m = corners[0].z_m};
        double covered_m2 = 0;
        for (int64_t part = 0; part < 9; part++) {
            scarp_texel first = {part % 3 * 20, part / 3 * 20};
            feature_grid grid = {{first, {first.x + 20, first.z + 20}}, {2, 3}};
            float shares[400] = {0};
            accumulate_edges(&grid, &(scarp_feature){.vertices = corners, 4}, shares);
            resolve_coverage(&grid, shares);
            for (int i = 0; i < 400; i++) {
                covered_m2 += 6 * shares[i];
            }
        }
        double twice_m2 = (corners[1].x_m - corners[0].x_m) * (corners[2].z_m - corners[0].z_m) -
                          (corners[1].z_m - corners[0].z_m) * (corners[2].x_m - corners[0].x_m);
        assert_near(covered_m2, fabs(twice_m2) / 2, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(a_lake_on_four_tiles_has_one_level_and_a_shore),
        SERVED(a_stream_flows_the_way_that_it_is_drawn),
        SERVED(woods_grow_where_the_map_has_them_and_nothing_on_a_road_or_a_lake),
        SERVED(the_coast_decides_what_is_sea),
        cmocka_unit_test(a_road_is_level_across_a_craggy_slope_and_the_data_is_left_alone),
        cmocka_unit_test(coverage_adds_up_to_the_area_of_a_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
