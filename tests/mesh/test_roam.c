#include "base/box.h"
#include "clipmap/level_selection.h"
#include "mesh/roam/geometric_error.h"
#include "mesh/roam/roam.h"
#include "support/hills.h"
#include "support/test.h"

#include <stdlib.h>

/// Levels and a planner, with no GL.
typedef struct rig {
    clipmap map;
    relief reliefs[MAX_LEVELS];
    planner *maker;
    projection view;
} rig;

static scarp_status allocate(void *user, int index, int size_texels, scarp_error *error) {
    (void)error;
    return relief_allocate(&((rig *)user)->reliefs[index], size_texels) ? SCARP_OK
                                                                        : SCARP_NO_MEMORY;
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    rig *own = user;
    relief_write(&own->reliefs[index], &own->map.levels[index], region, texels);
}

static double no_clearance(const void *user, double reach_m) {
    (void)user, (void)reach_m;
    return 0;
}

static rig *rig_create(hills *ground) {
    rig *own = calloc(1, sizeof *own);
    if (!own) {
        fail_msg("out of memory");
    }
    scarp_source source = hills_source(ground);
    clipmap_sink sink = {allocate, write_region, own};
    assert_int_equal(clipmap_init(&own->map, &source, sink, 1, 4096, NULL), SCARP_OK);
    own->maker = planner_create(1);
    return own;
}

static void rig_destroy(rig *own) {
    clipmap_free(&own->map);
    for (int i = 0; i < MAX_LEVELS; i++) {
        relief_free(&own->reliefs[i]);
    }
    planner_destroy(own->maker);
    free(own);
}

/// Moves the eye, and loads at most `pieces` of what that needs.
static void rig_move(rig *own, scarp_camera camera, double error_px, int pieces) {
    scarp_view view = {camera, .width_px = 320, .height_px = 180, .error_px = error_px};
    assert_int_equal(projection_make(&own->view, &view, NULL), SCARP_OK);
    int sizes[MAX_LEVELS];
    select_levels(&(level_needs){&own->view, 128, 0, no_clearance, NULL}, &own->map, sizes);
    do {
        stream_workers_wait(own->map.workers);
        clipmap_collect(&own->map, 4096);
        clipmap_follow(&own->map, (scarp_vec2){camera.eye_m.x, camera.eye_m.z}, sizes, NULL);
    } while (clipmap_is_busy(&own->map) && --pieces != 0);
}

static const plan *plan_with(planner *maker, const rig *own, bool keep_hidden) {
    const plan *made =
        planner_plan(maker, &(plan_input){&own->view, &own->map, own->reliefs, NULL, keep_hidden});
    if (!made) {
        fail_msg("out of memory");
    }
    return made;
}

static scarp_camera above(const hills *ground, double x_m, double z_m, double height_m,
                          double yaw_deg) {
    return (scarp_camera){
        {x_m, hills_surface_m(ground, x_m, z_m) + height_m, z_m}, yaw_deg, -12, 0, 0};
}

static bool is_in_view(const projection *view, const float at_m[3]) {
    float depth_m = glm_vec3_dot((float *)view->ahead, (float *)at_m);
    return fabsf(glm_vec3_dot((float *)view->right, (float *)at_m)) < depth_m * view->tan_half_x &&
           fabsf(glm_vec3_dot((float *)view->up, (float *)at_m)) < depth_m * view->tan_half_y;
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/// Every edge in view, away from the end of the ground, must be another triangle's edge backward.
static void assert_closed(const plan *mesh, const projection *view) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint64_t *edges = malloc((count + 1) * sizeof *edges);
    if (!edges) {
        fail_msg("out of memory");
    }
    for (size_t i = 0; i < count; i++) {
        edges[i] =
            (uint64_t)mesh->triangles[i / 3][i % 3] << 32 | mesh->triangles[i / 3][(i + 1) % 3];
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        vec3 middle_m;
        glm_vec3_center((float *)mesh->vertices[edges[i] >> 32],
                        (float *)mesh->vertices[edges[i] & UINT32_MAX], middle_m);
        scarp_area drawn = mesh->drawn_m;
        bool inside = middle_m[0] > drawn.min.x + 1 && middle_m[0] < drawn.max.x - 1 &&
                      middle_m[2] > drawn.min.z + 1 && middle_m[2] < drawn.max.z - 1;
        uint64_t backward = edges[i] << 32 | edges[i] >> 32;
        if (inside && is_in_view(view, middle_m)) {
            assert_non_null(bsearch(&backward, edges, count, sizeof *edges, compare_edges));
        }
    }
    free(edges);
}

static void the_mesh_has_no_crack_even_while_levels_are_half_loaded(void **state) {
    (void)state;
    hills grounds[] = {{.spacing_m = 30, .height_m = 2500, .filtered = true},
                       {.spacing_m = 30, .height_m = 2500, .cols = 901, .rows = 777}};
    uint64_t seed = 3;
    for (int i = 0; i < 2; i++) {
        rig *own = rig_create(&grounds[i]);
        uint32_t triangles = 0;
        for (int frame = 0; frame < 40; frame++) {
            scarp_camera camera =
                above(&grounds[i], 500 + 600.0 * frame, random_real(&seed, 9e3, 12e3),
                      random_real(&seed, 2, 900), random_real(&seed, 0, 360));
            rig_move(own, camera, 1, frame % 8 ? (int)random_int(&seed, 1, 12) : 0);
            const plan *mesh = plan_with(own->maker, own, true);
            assert_closed(mesh, &own->view);
            triangles += mesh->triangle_count;
        }
        assert_true(triangles > 20000);
        rig_destroy(own);
    }
}

/// How far along a ray the mesh is first hit, or infinity.
static float cast(const plan *mesh, vec3 from_m, vec3 direction) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        double p[3][3];
        for (int corner = 0; corner < 9; corner++) {
            p[corner / 3][corner % 3] =
                (double)mesh->vertices[mesh->triangles[i][corner / 3]][corner % 3] -
                from_m[corner % 3];
        }
        // The volumes that the ray spans with each edge, and that the corners span together.
        double spans[3];
        double whole = 0;
        for (int edge = 0; edge < 3; edge++) {
            const double *a = p[(edge + 1) % 3];
            const double *b = p[(edge + 2) % 3];
            double normal[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                               a[0] * b[1] - a[1] * b[0]};
            spans[edge] =
                normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2];
            whole = normal[0] * p[edge][0] + normal[1] * p[edge][1] + normal[2] * p[edge][2];
        }
        if (spans[0] <= 0 && spans[1] <= 0 && spans[2] <= 0 && whole < 0) {
            nearest = fminf(nearest, (float)(whole / (spans[0] + spans[1] + spans[2])));
        }
    }
    return nearest;
}

static void culling_and_bands_drop_much_and_nothing_that_shows(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    rig *own = rig_create(&ground);
    planner *second = planner_create(5);
    uint64_t seed = 4;
    uint32_t kept = 0;
    uint32_t all = 0;
    for (int frame = 0; frame < 8; frame++) {
        rig_move(own, above(&ground, 900.0 * frame, 0, 5 + 40.0 * frame, 47.0 * frame), 1, 0);
        const plan *whole = plan_with(own->maker, own, true);
        const plan *culled = plan_with(second, own, false);
        for (int ray = 0; ray < 150; ray++) {
            // Aiming at vertices puts the rays where the triangles are, mostly near the skyline.
            vec3 toward;
            glm_vec3_copy((float *)whole->vertices[random_bits(&seed) % whole->vertex_count],
                          toward);
            toward[1] *= 1.001F;
            toward[0] *= 1.0001F;
            if (is_in_view(&own->view, toward)) {
                assert_true(cast(culled, GLM_VEC3_ZERO, toward) ==
                            cast(whole, GLM_VEC3_ZERO, toward));
            }
        }
        kept += culled->triangle_count;
        all += whole->triangle_count;
    }
    assert_true(kept < all * 3 / 4);
    planner_destroy(second);
    rig_destroy(own);
}

static void the_surface_moves_by_a_small_part_of_its_error_from_frame_to_frame(void **state) {
    (void)state;
    enum { PROBES = 60, FRAMES = 150, ERROR_PX = 2 };
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    rig *own = rig_create(&ground);
    double last_m[PROBES];
    double moved_px = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        // 300 m/s and 6 degrees a second, at 60 frames a second.
        scarp_camera camera = {{0, 1500, -5.0 * frame}, 0.1 * frame - 7, -12, 0, 0};
        rig_move(own, camera, ERROR_PX, 0);
        const plan *mesh = plan_with(own->maker, own, true);
        uint64_t seed = 6;
        for (int probe = 0; probe < PROBES; probe++) {
            double north_m = random_real(&seed, 3500, 9000);
            vec3 from_m = {(float)(north_m * random_real(&seed, -0.3, 0.3)), 9000,
                           (float)(-north_m - camera.eye_m.z)};
            double height_m = -cast(mesh, from_m, (vec3){0, -1, 0});
            assert_true(isfinite(height_m));
            if (frame > 0) {
                double step_px = fabs(height_m - last_m[probe]) * own->view.focal_px / -from_m[2];
                assert_near(step_px, 0, 0.1 * ERROR_PX);
                moved_px += step_px;
            }
            last_m[probe] = height_m;
        }
    }
    assert_true(moved_px > 5); // The mesh did change on the way.
    rig_destroy(own);
}

/// Compares the diamonds that no texel outside the window can have touched.
static void assert_same_ratings(const relief *a, const relief *b, scarp_box window) {
    for (int t = 0; t < a->tier_count; t++) {
        int64_t half = INT64_C(1) << t;
        scarp_box inner = box_grow(window, -3 * half);
        for (int64_t z = ceil_div(inner.min.z, half); z * half < inner.max.z; z++) {
            for (int64_t x = ceil_div(inner.min.x, half); x * half < inner.max.x; x++) {
                if ((x | z) & 1) {
                    assert_memory_equal(tier_at(&a->tiers[t], x, z), tier_at(&b->tiers[t], x, z),
                                        sizeof(relief_cell));
                }
            }
        }
    }
}

static void errors_kept_strip_by_strip_equal_the_scalar_twins_for_the_whole_window(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .missing = {{-70, 30}, {-41, 44}}};
    rig *own = rig_create(&ground);
    for (int step = 0; step < 20; step++) {
        rig_move(own, (scarp_camera){.eye_m = {-77.0 * step, 0, 55.0 * step}}, 1, 0);
    }
    const level *lv = &own->map.levels[0];
    relief whole = {0};
    assert_true(relief_allocate(&whole, lv->bounds.size_texels));
    whole.rate_row = rate_row_scalar;
    static float heights_m[128 * 128];
    scarp_regions wrapped = scarp_bounds_wrap(&lv->bounds, lv->valid);
    for (int i = 0; i < wrapped.count; i++) {
        own->map.source.fill(&ground, 0, wrapped.regions[i].world, heights_m);
        relief_write(&whole, lv, wrapped.regions[i], heights_m);
    }
    assert_same_ratings(&own->reliefs[0], &whole, lv->valid);
    relief_free(&whole);
    rig_destroy(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_kept_strip_by_strip_equal_the_scalar_twins_for_the_whole_window),
        cmocka_unit_test(the_mesh_has_no_crack_even_while_levels_are_half_loaded),
        cmocka_unit_test(culling_and_bands_drop_much_and_nothing_that_shows),
        cmocka_unit_test(the_surface_moves_by_a_small_part_of_its_error_from_frame_to_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
