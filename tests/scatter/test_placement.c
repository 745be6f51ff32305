#include "scatter/draw_list.h"
#include "support/hills.h"
#include "support/resident.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

enum { TEXELS = 256, SPACING_M = 8, TURNS = 1 << 16 };

static struct {
    hills land;
    site ground;
    biome climate;
    noise_table noise;
} world;

static height_sample site_surface(const void *user, scarp_vec2 at_m) {
    const level *lv = ((const site *)user)->heights.lv;
    return height_sample_of(level_surface_at(lv, at_m), lv->spacing_m);
}

static const placement INPUT = {&world.ground, &world.climate, &world.noise, site_surface,
                                .user = &world.ground};

static int make_world(void **state) {
    (void)state;
    world.land = (hills){SPACING_M, TEXELS, TEXELS, 400, .missing = {{100, 100}, {130, 120}}};
    scarp_source source = hills_source(&world.land);
    assert_int_equal(site_init(&world.ground, test_jobs(), &source, NULL, NULL), SCARP_OK);
    assert_int_equal(site_update(&world.ground, (scarp_vec2){0}, 2000, true, NULL), SCARP_OK);
    // A sea over the lowest quarter of the range, and snow on the highest.
    terrain_survey range = survey_of(&source);
    double quarter_m = (range.high_m - range.low_m) / 4;
    scarp_look look = {.ground = SCARP_GROUND_TEMPERATE,
                       .sea_level_m = range.low_m + quarter_m,
                       .glade_m = {{200, 200}, {900, 700}}};
    world.climate = biome_choose(&look, &range);
    world.climate.snow_line_m = world.climate.rock_line_m = range.high_m - quarter_m;
    noise_fill(&world.noise, 0);
    return 0;
}

static int free_world(void **state) {
    (void)state;
    site_free(&world.ground);
    return 0;
}

static void check_instance(const scatter_instance *own, double x_m, double z_m) {
    double ground_m = hills_surface_m(&world.land, x_m, z_m);
    assert_near(own->foot_m[1], ground_m, 1e-3); // Fails in the void and off the edge.
    assert_true(ground_m > world.climate.sea_level_m);
    assert_true(ground_m < world.climate.snow_line_m + 50);
    double east = (hills_surface_m(&world.land, x_m + 1e-5, z_m) - ground_m) / 1e-5;
    double south = (hills_surface_m(&world.land, x_m, z_m + 1e-5) - ground_m) / 1e-5;
    assert_true(hypot(east, south) < 1);
    assert_false(own->kind <= KIND_OAK && x_m > 200 && x_m < 900 && z_m > 200 && z_m < 700);
}

static void
instances_stand_exactly_on_the_ground_and_off_water_cliffs_snow_and_voids(void **state) {
    (void)state;
    uint64_t seed = 5;
    int counts[KIND_COUNT] = {0};
    double snow_line_m = world.climate.snow_line_m;
    for (int trial = 0; trial < 3000; trial++) {
        // Bushes and stones keep well below the snow, so they get a turn without it.
        world.climate.snow_line_m = snow_line_m + (trial < 1500 ? 1000 : 0);

        scatter_layer which = (scatter_layer)(trial % LAYER_COUNT);
        double cell_m = scatter_cell_m(which);
        scarp_texel cell = {random_int(&seed, -2, (int64_t)(2200 / cell_m)),
                            random_int(&seed, -2, (int64_t)(2200 / cell_m))};
        scatter_instance instances[CELL_SLOTS];
        int count = place_instances(&INPUT, which, cell, instances);
        assert_in_range(count, 0, CELL_SLOTS);
        for (const scatter_instance *own = instances; own < instances + count; own++) {
            check_instance(own, (double)cell.x * cell_m + own->foot_m[0],
                           (double)cell.z * cell_m + own->foot_m[2]);
            counts[own->kind]++;
        }
    }
    for (int which = 0; which < KIND_COUNT; which++) {
        assert_true(counts[which] > 10);
    }
}

static void nothing_is_decided_before_its_ground_is_resident(void **state) {
    (void)state;
    level *lv = world.ground.heights.lv;
    lv->valid.max.x = 100;
    scatter_instance instances[CELL_SLOTS];
    int near_edge = place_instances(&INPUT, LAYER_TREES, (scarp_texel){11, 5}, instances);
    int inside = place_instances(&INPUT, LAYER_TREES, (scarp_texel){5, 5}, instances);
    lv->valid = lv->extent;
    assert_int_equal(near_edge, -1);
    assert_true(inside >= 0);
}

/// Marks the trees within reach in a view, as a draw list has them. A tree is known by its turn.
static int find_trees(const draw_list *seen, const projection *view, bool *found) {
    int count = 0;
    for (int i = 0; i < seen->instances.count; i++) {
        const gpu_instance *own = &seen->instances.items[i];
        vec3 at_m = {own->foot_m[0] + (float)(seen->view.eye_m.x - view->eye_m.x),
                     own->foot_m[1] + 0.5F * own->height_m,
                     own->foot_m[2] + (float)(seen->view.eye_m.z - view->eye_m.z)};
        projection axes = *view;
        float depth_m = glm_vec3_dot(at_m, axes.ahead);
        if (glm_vec3_norm(at_m) < own->reach_m &&
            fabsf(glm_vec3_dot(at_m, axes.right)) < view->tan_half_x * depth_m &&
            fabsf(glm_vec3_dot(at_m, axes.up)) < view->tan_half_y * depth_m) {
            found[(int)(own->turn * TURNS)] = true;
            count++;
        }
    }
    return count;
}

static void a_draw_list_holds_every_tree_of_the_views_within_its_margins(void **state) {
    (void)state;
    draw_list lists[2] = {0};
    list_builder builder = {.limit = 1 << 20};
    cell_grid grid;
    assert_true(cell_grid_init(&grid, LAYER_TREES, 2000));
    scarp_view view = {
        {{1500, world.climate.high_m, 1500}, 0, -20, 0, 30}, 100, 100, .error_px = 1};
    int reuses = 0;
    int trees = 0;
    for (int step = 0; step < 300; step++) {
        view.camera.eye_m.z -= 0.03;
        view.camera.yaw_deg += step < 200 ? 0.3 : 0;
        projection eye;
        assert_int_equal(projection_make(&eye, &view, NULL), SCARP_OK);
        cell_grid_follow(&grid, &world.ground.heights.map.source, eye.eye_m);
        bool reuse = isinf(cell_grid_place(&grid, &INPUT, &eye, NULL)) &&
                     projection_is_near(&lists[1].view, &eye, 1);
        reuses += reuse;
        bool found[2][TURNS] = {{0}};
        for (int i = 0; i < 2; i++) {
            if (i == 0 || !reuse) {
                projection wider = eye;
                wider.margin_m = 0.4F * (float)i;
                wider.margin_rad = 0.035F * (float)i;
                list_builder_start(&builder, &wider);
                list_builder_add(&builder, &grid, (cell_filter){.is_outside = true}, 1);
                list_builder_finish(&builder, &lists[i]);
            }
            trees += find_trees(&lists[i], &eye, found[i]);
        }
        assert_memory_equal(found[0], found[1], sizeof found[0]);
    }
    assert_in_range(reuses, 240, 290);
    assert_true(trees > 300 * 200);
    free(lists[0].instances.items);
    free(lists[1].instances.items);
    list_builder_free(&builder);
    cell_grid_free(&grid);
}

static void every_mesh_fits_its_radius_and_a_budget_of_triangles(void **state) {
    (void)state;
    for (int which = 0; which < KIND_COUNT; which++) {
        static shape made;
        made.vertex_count = made.triangle_count = 0;
        scatter_add_mesh(&made, (scatter_kind)which);
        assert_in_range(made.triangle_count, 2, 180);
        for (const shape_vertex *own = made.vertices; own < made.vertices + made.vertex_count;
             own++) {
            assert_true(hypotf(own->place[0], own->place[2]) <
                        1.15F * scatter_radius((scatter_kind)which));
            assert_near(own->place[1], 0.3, 0.85);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_stand_exactly_on_the_ground_and_off_water_cliffs_snow_and_voids),
        cmocka_unit_test(nothing_is_decided_before_its_ground_is_resident),
        cmocka_unit_test(a_draw_list_holds_every_tree_of_the_views_within_its_margins),
        cmocka_unit_test(every_mesh_fits_its_radius_and_a_budget_of_triangles),
    };
    return cmocka_run_group_tests(tests, make_world, free_world);
}
