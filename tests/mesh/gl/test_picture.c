#include "base/angles.h"
#include "support/gl.h"
#include "support/hills.h"
#include "support/shot.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>

static shot first;
static shot second;
static scarp_globe globe; ///< Of the shot that is being checked.

static scarp_view standing(const hills *ground, double x_m, double z_m, double above_m,
                           double yaw_deg, double pitch_deg) {
    return (scarp_view){
        .camera = {
            {x_m, hills_surface_m(ground, x_m, z_m) + above_m, z_m}, yaw_deg, pitch_deg, 0, 0}};
}

/// The height at which the ground is drawn, straight above or below a drawn point.
static double drawn_ground_m(const shot *taken, const hills *ground, scarp_vec3 at_m) {
    scarp_vec3 eye_m = taken->camera.eye_m;
    scarp_vec3 map_m = vec3_step(eye_m, scarp_globe_to_map(&globe, vec3_step(at_m, eye_m, -1)), 1);
    return hills_surface_m(ground, map_m.x, map_m.z) + at_m.y - map_m.y;
}

/// How far on screen a point is from the ground straight above or below it; NaN beside the ground.
static double off_px(const shot *taken, const hills *ground, scarp_vec3 at_m) {
    scarp_vec3 drawn = shot_project(taken, at_m);
    at_m.y = drawn_ground_m(taken, ground, at_m);
    scarp_vec3 truth = shot_project(taken, at_m);
    return hypot(drawn.x - truth.x, drawn.y - truth.y);
}

/// The larger of a pixel's distance from the ground, and of how deep under it its ray has passed.
static double pixel_error_px(const shot *taken, const hills *ground, int pixel) {
    double depth_m = taken->depth_m[pixel];
    double worst_px =
        depth_m > 0 ? off_px(taken, ground, shot_point_m(taken, pixel, depth_m)) : NAN;
    for (int step = 0; step < 130; step++) {
        double along_m = pow(1.09, step);
        scarp_vec3 at_m = shot_point_m(taken, pixel, along_m);
        if (depth_m > 0 && along_m > depth_m) {
            break;
        }
        if (at_m.y < drawn_ground_m(taken, ground, at_m)) {
            worst_px = fmax(worst_px, off_px(taken, ground, at_m));
        }
    }
    return worst_px;
}

static void assert_true_to(const shot *taken, const hills *ground, double allowed_px) {
    int counted = 0;
    int beyond = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel += 11) {
        double error_px = pixel_error_px(taken, ground, pixel);
        assert_true(isnan(error_px) || error_px <= 16);
        counted += !isnan(error_px);
        beyond += error_px > allowed_px;
    }
    assert_true(counted > 200);
    assert_in_range(beyond, 0, counted / 100);
}

static void the_surface_is_within_the_asked_error_of_the_data(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .cols = 1500, .rows = 1111};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 0);
    scarp_view views[] = {standing(&ground, 20000, 15000, 1.7, 40, -5),
                          standing(&ground, 9000, 30000, 300, 70, -15),
                          standing(&ground, 44900, 33200, 1500, 310, -20),
                          standing(&ground, 22000, 16000, 15000, 0, -90)};
    int triangles[2] = {0};
    for (size_t i = 0; i < sizeof views / sizeof views[0]; i++) {
        for (int coarse = 0; coarse < 2; coarse++) {
            views[i].error_px = coarse ? 1 : 0.4;
            shot_take(&first, renderer, views[i]);
            assert_true_to(&first, &ground, views[i].error_px);
            triangles[coarse] += scarp_renderer_stats(renderer).triangles;
        }
    }
    assert_true(triangles[1] < triangles[0]);
    scarp_renderer_destroy(renderer);
}

static void a_long_lens_is_true_to_ground_far_beyond_a_window_around_the_eye(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .cols = 4000, .rows = 3000};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 1024);
    for (int fov_deg = 1; fov_deg <= 3; fov_deg += 2) {
        shot_take(&first, renderer,
                  (scarp_view){.camera = {{5000, 25000, 9000}, 120, -20, 0, fov_deg}});
        assert_true(first.depth_m[SHOT_PIXELS / 2] > 60000);
        assert_true_to(&first, &ground, 1);
    }
    scarp_renderer_destroy(renderer);
}

// The shaders bend the ground, and the C that must agree with them bends it back.
static void a_round_world_is_drawn_where_its_globe_says(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 1500, .cols = 2000, .rows = 1500};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 512);
    globe = DISTORTED_GLOBE;
    shot_take(&first, renderer, (scarp_view){{{9000, 9000, 9000}, 125, -7, 0, 4}, .globe = globe});
    assert_true(first.depth_m[SHOT_PIXELS / 2] > 60000);
    assert_true_to(&first, &ground, 1);
    globe = (scarp_globe){0};
    scarp_renderer_destroy(renderer);
}

/// Moves the eye in steps, and looks down on each step's frozen mesh from one place. Returns the
/// sum of the greatest changes between steps, in pixels as the eye sees them.
static double assert_changes_smoothly(scarp_renderer *renderer, scarp_view view, scarp_vec3 step_m,
                                      scarp_vec3 watch_from_m) {
    double total_px = 0;
    for (int step = 0; step < 100; step++) {
        view.camera.eye_m = vec3_step(view.camera.eye_m, step_m, 1);
        second = first;
        shot_take(&first, renderer, view);
        shot_take(&first, renderer, (scarp_view){{watch_from_m, 0, -90, 0, 30}, .frozen = true});
        double most_px = 0;
        for (int pixel = 0; pixel < SHOT_PIXELS && step > 0; pixel++) {
            scarp_vec3 to_m =
                vec3_step(shot_point_m(&first, pixel, first.depth_m[pixel]), view.camera.eye_m, -1);
            if (first.depth_m[pixel] > 0 && second.depth_m[pixel] > 0) {
                most_px = fmax(most_px, fabsf(first.depth_m[pixel] - second.depth_m[pixel]) *
                                            SHOT_FOCAL_PX / sqrt(vec3_dot(to_m, to_m)));
            }
        }
        assert_near(most_px, 0, 0.3);
        total_px += most_px;
    }
    return total_px;
}

static void small_steps_across_changes_of_level_move_the_depth_by_little(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_view view = {.camera = {{0, 1500, 0}, 0, -15, 0, 0}};
    assert_true(assert_changes_smoothly(renderer, view, (scarp_vec3){1, 0, -8},
                                        (scarp_vec3){0, 12000, -5000}) > 1);

    scarp_level_info finest;
    view.camera = (scarp_camera){{0, 2900, 0}, 0, -60, 0, 0};
    shot_take(&first, renderer, view);
    assert_true(scarp_renderer_level(renderer, 0, &finest) && finest.active);
    assert_true(assert_changes_smoothly(renderer, view, (scarp_vec3){0, 25, 0},
                                        (scarp_vec3){0, 12000, -1500}) > 1);
    assert_true(scarp_renderer_level(renderer, 0, &finest) && !finest.active);
    scarp_renderer_destroy(renderer);
}

static void depth_is_read_from_a_multisampled_framebuffer_too(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 0};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    shot_take(&first, renderer, (scarp_view){.camera = {{0, 700, 0}, 0, -90, 0, 0}});
    GLuint many = gl_test_multisampled();
    scarp_renderer_draw(renderer);
    scarp_renderer_read_depth(renderer, second.depth_m);
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        assert_near(second.depth_m[pixel], 700, 0.1);
    }
    gl_test_resolve(many);
    scarp_renderer_destroy(renderer);
}

static void statistics_give_the_geometry_sent_and_the_gpu_time_of_an_earlier_frame(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 512);
    for (int frame = 0; frame < 3; frame++) {
        shot_take(&first, renderer, standing(&ground, 0, 0, 500, 10 * frame, -20));
    }
    scarp_stats stats = scarp_renderer_stats(renderer);
    assert_int_equal(stats.gpu_frame, 2);
    assert_true(stats.gpu_pass_ms[SCARP_PASS_TERRAIN] > 0);
    assert_true(stats.gpu_pass_ms[SCARP_PASS_WATER] == 0);
    assert_true(stats.gpu_ms >= stats.gpu_pass_ms[SCARP_PASS_TERRAIN]);
    double bytes_per_triangle = (double)stats.geometry_bytes / stats.triangles;
    assert_true(stats.mesh == SCARP_MESH_GPU ? bytes_per_triangle == 20.0 / 256
                                             : bytes_per_triangle > 12);
    scarp_renderer_destroy(renderer);
}

static void no_sky_shows_below_the_skyline(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .filtered = true};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    uint64_t seed = 5;
    for (int i = 0; i < 40; i++) {
        // With a level camera, each column of pixels is an upright plane.
        shot_take(&first, renderer,
                  standing(&ground, 170.0 * i, -90.0 * i, pow(10, random_real(&seed, 0.7, 3)),
                           random_real(&seed, 0, 360), 0));
        for (int pixel = 0; pixel < SHOT_PIXELS - SHOT_WIDTH_PX; pixel++) {
            assert_false(first.depth_m[pixel] == 0 && first.depth_m[pixel + SHOT_WIDTH_PX] > 0);
        }
    }
    scarp_renderer_destroy(renderer);
}

static void the_picture_is_the_same_ten_thousand_kilometres_away(void **state) {
    (void)state;
    hills ground = {.spacing_m = 0.5, .height_m = 40};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    scarp_view view = standing(&ground, 3.3, 7.1, 1.7, 100, -20);
    shot_take(&first, renderer, view);
    view.camera.eye_m.x += 1 << 24; // A whole number of the ground's periods, and of windows.
    view.camera.eye_m.z -= 1 << 24;
    shot_take(&second, renderer, view);
    int differing = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        differing +=
            fabsf(first.depth_m[pixel] - second.depth_m[pixel]) > 1e-3F * first.depth_m[pixel] ||
            abs(first.colours[pixel][0] - second.colours[pixel][0]) > 1;
    }
    assert_in_range(differing, 0, SHOT_PIXELS / 500);
    scarp_renderer_destroy(renderer);
}

static void fill_slope(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *heights_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *heights_m++ = (float)ldexp((double)(3 * x - z), level);
        }
    }
}

static void a_plane_is_lit_evenly_across_levels_and_wraps(void **state) {
    (void)state;
    scarp_source source = {.fill = fill_slope, .spacing_m = {20, 30}};
    scarp_renderer *renderer = shot_renderer(&source, 64);
    for (int step = 0; step < 12; step++) {
        shot_take(
            &first, renderer,
            (scarp_view){.camera = {{100.0 * step, 300, 130.0 * step}, 30.0 * step, -25, 0, 0}});
        assert_true(first.depth_m[0] > 0);
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
            if (first.depth_m[pixel] > 0) {
                assert_near(first.colours[pixel][0], first.colours[0][0], 1);
            }
        }
    }
    scarp_renderer_destroy(renderer);
}

static void ground_with_no_data_is_left_out_without_walls(void **state) {
    (void)state;
    hills ground = {
        .spacing_m = 30, .height_m = 300, .cols = 301, .rows = 203, .missing = {{0, 0}, {133, 77}}};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 0);
    shot_take(&first, renderer, (scarp_view){.camera = {{4500, 7000, 3000}, 0, -90, 0, 0}});
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        double depth_m = first.depth_m[pixel];
        scarp_vec3 at_m = shot_point_m(&first, pixel, depth_m > 0 ? depth_m : 7000);
        // How far inside the data the pixel is.
        double inside_m = fmin(fmin(fmin(at_m.x, 9000 - at_m.x), fmin(at_m.z, 6060 - at_m.z)),
                               fmax(at_m.x - 132 * 30, at_m.z - 76 * 30));
        assert_true(depth_m > 0 ? inside_m > -5 && fabs(at_m.y) < 300 : inside_m < 450);
    }
    scarp_renderer_destroy(renderer);
}

static void fill_spike(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *heights_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *heights_m++ = level == 0 && x == 299 && z == 101 ? 400 : 0;
        }
    }
}

static void one_spike_near_the_edge_is_drawn_and_refines_little_else(void **state) {
    (void)state;
    scarp_source source = {.fill = fill_spike, .spacing_m = {30, 30}, .cols = 301, .rows = 201};
    scarp_renderer *renderer = shot_renderer(&source, 0);
    shot_take(
        &first, renderer,
        (scarp_view){.camera = {{299 * 30 - 1500, 100, 101 * 30}, 90, 0, 0, 0}, .error_px = 2});
    scarp_vec3 waist = shot_project(&first, (scarp_vec3){299 * 30, 200, 101 * 30});
    assert_near(first.depth_m[(int)waist.y * SHOT_WIDTH_PX + (int)waist.x], 1500, 30);
    scarp_stats stats = scarp_renderer_stats(renderer);
    assert_in_range(stats.triangles, 1, stats.mesh == SCARP_MESH_CPU ? 1000 : 20000);

    // From here the ground is out of the finest level's reach, but the spike is not.
    shot_take(&first, renderer,
              (scarp_view){.camera = {{299 * 30 - 1500, 380, 101 * 30}, 90, -30, 0, 0},
                           .exaggeration = 25});
    assert_near(first.depth_m[SHOT_WIDTH_PX * 3 / 2], 2600, 100);
    scarp_renderer_destroy(renderer);
}

static void a_frozen_view_keeps_its_mesh(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 500};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    scarp_view view = standing(&ground, 0, 0, 500, 0, -20);
    shot_take(&first, renderer, view);
    view.frozen = true;
    view.camera = (scarp_camera){.eye_m = {0, 5000, 0}, .pitch_deg = -90};
    shot_take(&second, renderer, view);
    assert_true(second.depth_m[SHOT_PIXELS - SHOT_WIDTH_PX / 2] > 0); // north, which was in view
    assert_true(second.depth_m[SHOT_WIDTH_PX / 2] == 0);
    scarp_renderer_destroy(renderer);
}

static void bad_arguments_are_refused_by_name(void **state) {
    (void)state;
    scarp_source source = {.fill = fill_slope};
    scarp_error error;
    scarp_renderer_desc desc = {
        .get_proc = SDL_GL_GetProcAddress, .heights = &source, .size_texels = 100};
    assert_null(scarp_renderer_create(&desc, &error));
    assert_non_null(strstr(error.message, "size_texels"));
    desc.size_texels = 64;
    source.spacing_m.x = NAN;
    assert_null(scarp_renderer_create(&desc, &error));
    assert_non_null(strstr(error.message, "heights: spacing_m"));
    source.spacing_m.x = 100;

    scarp_renderer *renderer = shot_renderer(&source, 64);
    const struct {
        scarp_view view;
        const char *field;
    } cases[] = {
        {{.camera.eye_m.x = NAN, .width_px = 9, .height_px = 9}, "eye_m"},
        {{.camera.eye_m.y = INFINITY, .width_px = 9, .height_px = 9}, "eye_m"},
        {{.camera.yaw_deg = INFINITY, .width_px = 9, .height_px = 9}, "yaw_deg"},
        {{.camera.fov_deg = 180, .width_px = 9, .height_px = 9}, "fov_deg"},
        {{.width_px = 0, .height_px = 9}, "width_px"},
        {{.width_px = 9, .height_px = 9, .error_px = NAN}, "error_px"},
        {{.width_px = 9, .height_px = 9, .exaggeration = -1}, "exaggeration"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_int_equal(scarp_renderer_update(renderer, &cases[i].view, NULL, &error),
                         SCARP_BAD_ARGUMENT);
        assert_non_null(strstr(error.message, cases[i].field));
        scarp_renderer_draw(renderer);
    }
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(the_surface_is_within_the_asked_error_of_the_data),
        gl_test(a_long_lens_is_true_to_ground_far_beyond_a_window_around_the_eye),
        gl_test(a_round_world_is_drawn_where_its_globe_says),
        gl_test(small_steps_across_changes_of_level_move_the_depth_by_little),
        gl_test(depth_is_read_from_a_multisampled_framebuffer_too),
        gl_test(statistics_give_the_geometry_sent_and_the_gpu_time_of_an_earlier_frame),
        gl_test(no_sky_shows_below_the_skyline),
        gl_test(the_picture_is_the_same_ten_thousand_kilometres_away),
        gl_test(a_plane_is_lit_evenly_across_levels_and_wraps),
        gl_test(ground_with_no_data_is_left_out_without_walls),
        gl_test(one_spike_near_the_edge_is_drawn_and_refines_little_else),
        gl_test(a_frozen_view_keeps_its_mesh),
        gl_test(bad_arguments_are_refused_by_name),
    };
    return run_gl_tests(tests);
}
