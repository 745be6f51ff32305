#include "scatter/draw_list.h"
#include "support/hills.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

enum { TEXELS = 256, SPACING_M = 8 };

/// Hills that are resident in one level.
static struct {
    hills land;
    clipmap map;
    relief heights;
    biome climate;
    noise_table noise;
} world;

static const placement HOW = {{&world.map, &world.heights}, &world.climate, &world.noise};

static int make_world(void **state) {
    (void)state;
    world.land = (hills){SPACING_M, TEXELS, TEXELS, 400, .missing = {{100, 100}, {130, 120}}};
    world.map = (clipmap){.source = hills_source(&world.land), .level_count = 1};
    level *lv = &world.map.levels[0];
    *lv = level_make(&world.map.source, 0);
    lv->active = true;
    lv->valid = lv->extent;
    assert_true(relief_allocate(&world.heights, TEXELS));
    static float heights_m[TEXELS * TEXELS];
    world.map.source.fill(&world.land, 0, lv->extent, heights_m);
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        relief_at(&world.heights, i % TEXELS, i / TEXELS)->height_m = heights_m[i];
    }
    // A sea over the lowest quarter of the range, and snow on the highest.
    survey range = survey_source(&world.map.source);
    double quarter_m = (range.high_m - range.low_m) / 4;
    scarp_look look = {.ground = SCARP_GROUND_TEMPERATE,
                       .sea_level_m = range.low_m + quarter_m,
                       .glade_m = {{200, 200}, {900, 700}}};
    world.climate = biome_choose(&look, &range);
    world.climate.snow_line_m = range.high_m - quarter_m;
    noise_fill(&world.noise);
    return 0;
}

static int free_world(void **state) {
    (void)state;
    relief_free(&world.heights);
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

static void things_stand_exactly_on_the_ground_and_off_water_cliffs_snow_and_voids(void **state) {
    (void)state;
    uint64_t seed = 5;
    int counts[KIND_COUNT] = {0};
    for (int trial = 0; trial < 3000; trial++) {
        scatter_layer which = (scatter_layer)(trial % LAYER_COUNT);
        double cell_m = scatter_cell_m(which);
        scarp_texel cell = {random_int(&seed, -2, (int64_t)(2200 / cell_m)),
                            random_int(&seed, -2, (int64_t)(2200 / cell_m))};
        scatter_instance instances[CELL_SLOTS];
        int count = place_instances(&HOW, which, cell, instances);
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
    level *lv = &world.map.levels[0];
    lv->valid.max.x = 100;
    scatter_instance instances[CELL_SLOTS];
    int near_edge = place_instances(&HOW, LAYER_TREES, (scarp_texel){11, 5}, instances);
    int inside = place_instances(&HOW, LAYER_TREES, (scarp_texel){5, 5}, instances);
    lv->valid = lv->extent;
    assert_int_equal(near_edge, -1);
    assert_true(inside >= 0);
}

/// Each thing's height on screen, kept in a bucket of its own by its turn.
static void see_from(cell_grid *grid, double z_m, bool wait, float *heights_px, int buckets) {
    static draw_list seen;
    scarp_view view = {
        {{1500, world.climate.high_m, z_m}, 0, -90, 0, 179}, 100, 100, .error_px = 1};
    projection eye;
    assert_int_equal(projection_make(&eye, &view, NULL), SCARP_OK);
    cell_grid_update(grid, &HOW, eye.eye_m, 500, wait);
    draw_list_clear(&seen);
    draw_list_add(&seen, grid, &eye, 500, 1);
    memset(heights_px, 0, (size_t)buckets * sizeof *heights_px);
    for (int list = KIND_COUNT; list < LIST_COUNT; list++) {
        for (gpu_instance *own = seen.lists[list]; own < seen.lists[list] + seen.counts[list];
             own++) {
            heights_px[(int)(own->turn * (float)buckets)] +=
                620 * own->height_m / glm_vec3_norm(own->foot_m);
        }
    }
}

static void trees_grow_and_shrink_with_distance_and_never_pop(void **state) {
    (void)state;
    enum { BUCKETS = 1 << 14 };
    static float heights_px[2][BUCKETS];
    cell_grid grid;
    assert_true(cell_grid_init(&grid, LAYER_TREES, 500));
    see_from(&grid, 300, true, heights_px[0], BUCKETS);
    int arrivals = 0;
    for (int step = 1; step < 400; step++) {
        const float *before = heights_px[1 - step % 2];
        float *after = heights_px[step % 2];
        see_from(&grid, 300 + step, false, after, BUCKETS);
        for (int i = 0; i < BUCKETS; i++) {
            if ((before[i] == 0) != (after[i] == 0)) {
                assert_near(after[i], before[i], 0.5);
                arrivals++;
            }
        }
    }
    assert_true(arrivals > 100);
    cell_grid_free(&grid);
}

static void every_form_fits_its_radius_and_a_budget_of_triangles(void **state) {
    (void)state;
    for (int which = 0; which < KIND_COUNT; which++) {
        static shape made;
        made.vertex_count = made.triangle_count = 0;
        scatter_add_mesh(&made, (scatter_kind)which);
        assert_in_range(made.triangle_count, 4, 180);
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
        cmocka_unit_test(things_stand_exactly_on_the_ground_and_off_water_cliffs_snow_and_voids),
        cmocka_unit_test(nothing_is_decided_before_its_ground_is_resident),
        cmocka_unit_test(trees_grow_and_shrink_with_distance_and_never_pop),
        cmocka_unit_test(every_form_fits_its_radius_and_a_budget_of_triangles),
    };
    return cmocka_run_group_tests(tests, make_world, free_world);
}
