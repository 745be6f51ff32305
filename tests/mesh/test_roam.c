#include "software/geometric_error.h"
#include "software/roam.h"
#include "support/resident.h"
#include "support/test.h"

#include <stdlib.h>

static error_pyramid pyramids[MAX_LEVELS];

static bool allocate(int index, level *lv) {
    return error_pyramid_allocate(&pyramids[index], lv);
}

static void written(int index, const level *lv, scarp_box box) {
    error_pyramid_update(&pyramids[index], lv, box);
}

/// A mesh, and what selected it.
typedef struct selected {
    roam *selector;
    mesh_selection selection;
    const vec3 *vertices;
    const uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
} selected;

static selected with_hidden;
static selected in_slices;

static int create_selectors(void **state) {
    (void)state;
    with_hidden.selector = roam_create(test_jobs(), 1, true);
    in_slices.selector = roam_create(test_jobs(), 5, false);
    return with_hidden.selector && in_slices.selector ? 0 : -1;
}

static int destroy_selectors(void **state) {
    (void)state;
    roam_destroy(with_hidden.selector);
    roam_destroy(in_slices.selector);
    return 0;
}

static const selected *select_with(selected *mesh, const resident *own) {
    const roam_triangles *made =
        roam_select(mesh->selector, &own->input, pyramids, &mesh->selection);
    if (!made) {
        fail_msg("out of memory");
    }
    mesh->vertices = made->vertices;
    mesh->vertex_count = made->vertex_count;
    mesh->triangles = made->corners;
    mesh->triangle_count = (uint32_t)mesh->selection.triangle_count;
    return mesh;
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
static void assert_closed(const selected *mesh, const projection *view) {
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
        scarp_area drawn = mesh->selection.drawn_m;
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
        resident *own = resident_create(&grounds[i], 128, allocate, written);
        uint32_t triangles = 0;
        for (int frame = 0; frame < 40; frame++) {
            scarp_camera camera =
                above(&grounds[i], 500 + 600.0 * frame, random_real(&seed, 9e3, 12e3),
                      random_real(&seed, 2, 900), random_real(&seed, 0, 360));
            resident_move(own, camera, 1, frame % 8 ? (int)random_int(&seed, 1, 12) : 0);
            const selected *mesh = select_with(&with_hidden, own);
            assert_closed(mesh, &own->view);
            triangles += mesh->triangle_count;
        }
        assert_true(triangles > 20000);
        resident_destroy(own);
    }
}

/// How far along a ray the mesh is first hit, or infinity.
static float cast(const selected *mesh, vec3 from_m, vec3 direction) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        double p[3][3];
        for (int corner = 0; corner < 3; corner++) {
            vec3 room_m;
            const float *at_m = curvature_drawn(&mesh->selection.curve,
                                                mesh->vertices[mesh->triangles[i][corner]], room_m);
            for (int axis = 0; axis < 3; axis++) {
                p[corner][axis] = (double)at_m[axis] - from_m[axis];
            }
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

static void culling_and_slices_drop_much_and_nothing_that_shows(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    resident *own = resident_create(&ground, 128, allocate, written);
    uint64_t seed = 4;
    uint32_t kept = 0;
    uint32_t all = 0;
    for (int frame = 0; frame < 8; frame++) {
        own->globe = frame % 2 ? DISTORTED_GLOBE : (scarp_globe){0};
        resident_move(own, above(&ground, 900.0 * frame, 0, 5 + 40.0 * frame, 47.0 * frame), 1, 0);
        const selected *whole = select_with(&with_hidden, own);
        const selected *culled = select_with(&in_slices, own);
        for (int ray = 0; ray < 150; ray++) {
            // Aiming at vertices puts the rays where the triangles are, mostly near the skyline.
            vec3 toward;
            curvature_to_drawn(&own->view.curve,
                               whole->vertices[random_bits(&seed) % whole->vertex_count], toward);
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
    resident_destroy(own);
}

static void the_surface_moves_by_a_small_part_of_its_error_from_frame_to_frame(void **state) {
    (void)state;
    enum { PROBES = 60, FRAMES = 150, ERROR_PX = 2 };
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    resident *own = resident_create(&ground, 128, allocate, written);
    double last_m[PROBES];
    double moved_px = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        // 300 m/s and 6 degrees a second, at 60 frames a second.
        scarp_camera camera = {{0, 1500, -5.0 * frame}, 0.1 * frame - 7, -12, 0, 0};
        resident_move(own, camera, ERROR_PX, 0);
        const selected *mesh = select_with(&with_hidden, own);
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
    resident_destroy(own);
}

/// Compares the diamonds that no texel outside the window can have touched.
static void assert_same_errors(const error_pyramid *a, const error_pyramid *b, scarp_box window) {
    for (int t = 0; t < a->mip_count; t++) {
        int64_t half = INT64_C(1) << t;
        scarp_box inner = box_grow(window, -3 * half);
        for (int64_t z = ceil_div(inner.min.z, half); z * half < inner.max.z; z++) {
            for (int64_t x = ceil_div(inner.min.x, half); x * half < inner.max.x; x++) {
                if ((x | z) & 1) {
                    assert_memory_equal(mip_at(&a->mips[t], x, z), mip_at(&b->mips[t], x, z),
                                        sizeof(error_cell));
                }
            }
        }
    }
}

static void errors_kept_strip_by_strip_equal_the_scalar_twins_for_the_whole_window(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .missing = {{-70, 30}, {-41, 44}}};
    resident *own = resident_create(&ground, 128, allocate, written);
    for (int step = 0; step < 20; step++) {
        resident_move(own, (scarp_camera){.eye_m = {-77.0 * step, 0, 55.0 * step}}, 1, 0);
    }
    level lv = own->map.levels[0];
    error_pyramid whole = {0};
    assert_true(error_pyramid_allocate(&whole, &lv));
    whole.measure_row = measure_row_scalar;
    static float heights_m[128 * 128];
    scarp_regions wrapped = scarp_bounds_wrap(&lv.bounds, lv.valid);
    for (int i = 0; i < wrapped.count; i++) {
        own->map.source.fill(&ground, 0, wrapped.regions[i].world, heights_m);
        toroidal_grid_write(&lv.heights, wrapped.regions[i].texture, heights_m);
        error_pyramid_update(&whole, &lv, wrapped.regions[i].world);
    }
    assert_same_errors(&pyramids[0], &whole, lv.valid);
    error_pyramid_free(&whole);
    resident_destroy(own);
}

/// How far a texel is above or below the triangle with these corners, or 0 if it is outside.
static double off_triangle_m(const error_pyramid *pyramid, const scarp_texel corners[3], int64_t x,
                             int64_t z) {
    double areas[3];
    double height_m = 0;
    for (int i = 0; i < 3; i++) {
        scarp_texel a = corners[(i + 1) % 3];
        scarp_texel b = corners[(i + 2) % 3];
        areas[i] = (double)((a.x - x) * (b.z - z) - (a.z - z) * (b.x - x));
        height_m += areas[i] * error_pyramid_at(pyramid, corners[i].x, corners[i].z)->height_m;
    }
    double whole = areas[0] + areas[1] + areas[2];
    bool inside = areas[0] * whole >= 0 && areas[1] * whole >= 0 && areas[2] * whole >= 0;
    return inside ? fabs(height_m / whole - error_pyramid_at(pyramid, x, z)->height_m) : 0;
}

static void no_texel_is_further_from_a_diamonds_triangles_than_its_bound(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500};
    resident *own = resident_create(&ground, 128, allocate, written);
    resident_move(own, (scarp_camera){0}, 1, 0);
    uint64_t seed = 8;
    double tightest = 0;
    for (int trial = 0; trial < 2000; trial++) {
        int mip = trial % 4;
        int64_t half = INT64_C(1) << mip;
        scarp_texel at = {random_int(&seed, -5, 5), random_int(&seed, -5, 5)};
        scarp_texel end = {at.x & 1, at.z & 1};
        end.z = end.x && end.z && (at.x ^ at.z) & 2 ? -1 : end.z;
        if (!end.x && !end.z) {
            continue;
        }
        double worst_m = 0;
        for (int64_t side = -1; side <= 1; side += 2) {
            const scarp_texel corners[] = {
                {(at.x + end.x) * half, (at.z + end.z) * half},
                {(at.x - end.x) * half, (at.z - end.z) * half},
                {(at.x + side * end.z) * half, (at.z - side * end.x) * half}};
            for (int64_t i = 0; i < (2 * half + 1) * (2 * half + 1); i++) {
                worst_m = fmax(worst_m, off_triangle_m(&pyramids[0], corners,
                                                       (at.x - 1) * half + i % (2 * half + 1),
                                                       (at.z - 1) * half + i / (2 * half + 1)));
            }
        }
        double bound_m = bfloat16_value(mip_at(&pyramids[0].mips[mip], at.x, at.z)->bound_m);
        assert_true(worst_m <= bound_m + 1e-3);
        tightest = mip == 3 ? fmax(tightest, worst_m / bound_m) : tightest;
    }
    assert_true(tightest > 0.5);
    resident_destroy(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_kept_strip_by_strip_equal_the_scalar_twins_for_the_whole_window),
        cmocka_unit_test(no_texel_is_further_from_a_diamonds_triangles_than_its_bound),
        cmocka_unit_test(the_mesh_has_no_crack_even_while_levels_are_half_loaded),
        cmocka_unit_test(culling_and_slices_drop_much_and_nothing_that_shows),
        cmocka_unit_test(the_surface_moves_by_a_small_part_of_its_error_from_frame_to_frame),
    };
    return cmocka_run_group_tests(tests, create_selectors, destroy_selectors);
}
