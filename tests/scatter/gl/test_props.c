#include "base/angles.h"
#include "support/boxes.h"
#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"

#define GROUND_M 100.0

enum { MIDDLE = SHOT_PIXELS / 2 + SHOT_WIDTH_PX / 2 };

static const scarp_look NOON = {
    .high_m = 2000, .time_h = 12, .no_scatter = true, .no_clouds = true, .no_metering = true};
static const scarp_vertex GREY = {.colour = {0.3F, 0.3F, 0.3F}};

static shot bare;
static shot taken;

static scarp_renderer *renderer;
static scarp_model *cube; ///< 2 m a side, around its origin.

static scarp_model *cube_of(scarp_vertex like) {
    return box_model((scarp_vec3){-1, -1, -1}, (scarp_vec3){1, 1, 1}, like);
}

static scarp_renderer *renderer_on_a_plain(void) {
    static plane flat = {{2, 2}, GROUND_M, 0, 0};
    scarp_source source = plane_source(&flat);
    return shot_renderer(&source, 128);
}

static int open_scene(void **state) {
    (void)state;
    renderer = renderer_on_a_plain();
    cube = cube_of(GREY);
    return 0;
}

static int close_scene(void **state) {
    scarp_renderer_destroy(renderer);
    scarp_model_destroy(cube);
    return gl_test_check(state);
}

/// Returns how many draw calls the props added.
static int take(scarp_view view, scarp_look look, const scarp_prop *props, int count) {
    shot_take_with(&bare, renderer, view, &look);
    int before = scarp_renderer_stats(renderer).draw_calls;
    look.props = props;
    look.prop_count = count;
    shot_take_with(&taken, renderer, view, &look);
    return scarp_renderer_stats(renderer).draw_calls - before;
}

static int pixel_at(scarp_vec3 at_m) {
    scarp_vec3 px = shot_project(&taken, at_m);
    return (int)px.y * SHOT_WIDTH_PX + (int)px.x;
}

static int darkening_at(double x_m, double z_m) {
    int pixel = pixel_at((scarp_vec3){x_m, GROUND_M, z_m});
    assert_near(taken.depth_m[pixel], bare.depth_m[pixel], 1e-3);
    return bare.colours[pixel][0] - taken.colours[pixel][0];
}

static void a_prop_is_in_its_place_from_a_hand_to_the_horizon_far_from_the_origin(void **state) {
    (void)state;
    scarp_view view = {.camera.eye_m = {7e6 + 0.123, GROUND_M + 2, -9e6 + 0.456}};
    for (int step = 0; step < 7; step++) {
        double away_m = 0.3 * pow(7, step); // Up to 35 km.
        scarp_prop prop = {cube, vec3_step(view.camera.eye_m, (scarp_vec3){0, 0, -1.1}, away_m),
                           .scale = 0.1 * away_m};
        take(view, NOON, &prop, 1);
        assert_near(taken.depth_m[MIDDLE], away_m, 1e-3 * away_m);
    }
}

static void a_prop_turns_clockwise_after_its_own_axes(void **state) {
    (void)state;
    scarp_model *pole = box_model((scarp_vec3){-0.5, 0, -0.5}, (scarp_vec3){0.5, 4, 0.5}, GREY);
    scarp_prop prop = {pole, {0, GROUND_M + 1, 0}, .yaw_deg = 90, .up = {0, 0, -3}};
    take((scarp_view){.camera = {{0, GROUND_M + 12, 0}, .pitch_deg = -90}}, NOON, &prop, 1);
    assert_near(taken.depth_m[pixel_at((scarp_vec3){3.5, GROUND_M + 1.5, 0})], 10.5, 0.01);
    assert_near(taken.depth_m[pixel_at((scarp_vec3){-3.5, GROUND_M + 1.5, 0})], 12, 0.01);
    scarp_model_destroy(pole);
}

static void a_prop_follows_a_round_world_a_stretched_one_and_a_maps_view(void **state) {
    (void)state;
    scarp_vec3 from_eye_m = {20e3, 0, -60e3};
    scarp_vec3 drawn_m = scarp_globe_to_drawn(&DISTORTED_GLOBE, from_eye_m);
    scarp_view view = {{{0, 5000, 0}, yaw_deg_of(drawn_m), pitch_deg_of(drawn_m), 0, 0.4},
                       .globe = DISTORTED_GLOBE};
    scarp_prop prop = {cube, vec3_step(view.camera.eye_m, from_eye_m, 1), .scale = 10};
    take(view, NOON, &prop, 1);
    assert_near(taken.depth_m[MIDDLE], sqrt(vec3_dot(drawn_m, drawn_m)), 40);

    view = (scarp_view){{{0, GROUND_M + 100, 0}, .pitch_deg = -90}, .exaggeration = 3};
    prop.at_m = (scarp_vec3){0, GROUND_M, 0};
    take(view, NOON, &prop, 1);
    assert_near(taken.depth_m[MIDDLE], 270, 0.1);

    view = (scarp_view){{{0, GROUND_M + 1000, 0}, .pitch_deg = -90, .fov_deg = 5},
                        .orthographic_m = 1000};
    take(view, NOON, &prop, 1);
    assert_near(bare.depth_m[MIDDLE] - taken.depth_m[MIDDLE], 10, 0.5);
}

static void a_prop_out_of_view_casts_the_suns_shadow_in_every_cascade(void **state) {
    (void)state;
    scarp_look look = NOON;
    look.sun = (scarp_vec3){0, 1, 1};
    for (int cascade = 0; cascade < 3; cascade++) {
        double above_m = 9 * pow(3, cascade);
        double half_m = above_m / 8;
        scarp_view view = {.camera = {{0, GROUND_M + above_m, 0}, .pitch_deg = -90}};
        scarp_prop prop = {cube, {0, GROUND_M + 500, 500}, .scale = half_m};
        assert_int_equal(take(view, look, &prop, 1), 0);
        assert_true(darkening_at(0.85 * half_m, 1.8 * half_m) > 20);
        assert_true(darkening_at(-0.85 * half_m, -1.8 * half_m) > 20);
        assert_near(darkening_at(1.2 * half_m, 0), 0, 1);
        assert_near(darkening_at(0, -2.3 * half_m), 0, 1);
        prop.no_shadow = true;
        take(view, look, &prop, 1);
        assert_near(darkening_at(0, 0), 0, 1);
    }
}

static void a_prop_takes_a_fires_light_and_casts_its_shadow(void **state) {
    (void)state;
    scarp_look night = NOON;
    night.time_h = 24;
    scarp_prop props[] = {{cube, {3, GROUND_M, 0}, .scale = 1},
                          {cube, {0, GROUND_M, -3}, .scale = 1}};
    scarp_view view = {.camera = {{0, GROUND_M + 12, 0}, .pitch_deg = -90}};
    take(view, night, props, 2);
    int top = pixel_at((scarp_vec3){2.3, GROUND_M + 1, 0});
    int unlit = taken.colours[top][0];
    night.fires = &(scarp_fire){{0, GROUND_M + 2, 0}, 0.1F, 0.4F, .brightness = 3};
    night.fire_count = 1;
    take(view, night, props, 2);
    assert_true(taken.colours[top][0] > unlit + 30);
    assert_true(darkening_at(5, 0) > 15);
    assert_true(darkening_at(0, -5) > 15);
    assert_near(darkening_at(-5, 0), 0, 2);
}

/// The red of the south face of a cube, with another that may stand between it and the sun.
static int face_red(scarp_vertex like, double time_h, int count) {
    scarp_model *own = cube_of(like);
    scarp_prop props[] = {{own, {0, GROUND_M + 5, -6}, .yaw_deg = 0},
                          {cube, {0, GROUND_M + 5 + 1.48 * 20, 15}, .scale = 3}};
    scarp_look look = NOON;
    look.time_h = time_h;
    scarp_view view = {.camera.eye_m = {0, GROUND_M + 5, 0}};
    take(view, look, props, count);
    int red = taken.colours[MIDDLE][0];
    props[0].yaw_deg = 180; // The face that winds the other way.
    take(view, look, props, count);
    for (int row = -20; row <= 20; row++) {
        assert_near(taken.colours[MIDDLE + row * SHOT_WIDTH_PX][0], red, 3);
    }
    scarp_model_destroy(own);
    return red;
}

static void a_face_is_lit_by_its_normal_glow_and_occlusion_and_shaded_only_by_others(void **state) {
    (void)state;
    int sunlit = face_red(GREY, 12, 1);
    assert_true(face_red(GREY, 12, 2) < sunlit - 30);
    scarp_vertex like = GREY;
    like.occlusion = 1;
    assert_true(face_red(like, 12, 1) < 15);
    like.glow = 4;
    assert_true(face_red(like, 24, 1) > face_red(GREY, 24, 1) + 100);

    const scarp_vertex leaning[] = {{{-1, -1, 0}, {0.3F}, .normal = {0, -9, 1}},
                                    {{0, 1, 0}, {0.3F}, .normal = {0, -9, 1}},
                                    {{1, -1, 0}, {0.3F}, .normal = {0, -9, 1}}};
    scarp_model *own = scarp_model_create(leaning, 3, NULL);
    take((scarp_view){.camera.eye_m = {0, GROUND_M + 5, 0}}, NOON,
         &(scarp_prop){own, .at_m = {0, GROUND_M + 5, -5}}, 1);
    assert_near(taken.depth_m[MIDDLE], 5, 0.01);
    assert_true(taken.colours[MIDDLE][0] < sunlit - 30);
    scarp_model_destroy(own);
}

static void a_thousand_props_take_one_draw_and_those_unseen_or_senseless_none(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    static scarp_prop props[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / 40;
        props[i] = (scarp_prop){
            cube, {0.4 * (i % 40 - 20), GROUND_M + 10 + 0.3 * (row - 12), -8.1}, .scale = 0.1};
    }
    scarp_view view = {.camera.eye_m = {0, GROUND_M + 10, 0}};
    assert_int_equal(take(view, NOON, props, COUNT), 1);
    for (int i = 0; i < COUNT; i++) {
        assert_near(taken.depth_m[pixel_at(vec3_step(props[i].at_m, (scarp_vec3){0, 0, 1}, 0.1))],
                    8, 0.01);
    }
    view.camera.yaw_deg = 180;
    assert_int_equal(take(view, NOON, props, COUNT), 0);

    view.camera.yaw_deg = 0;
    props[0].model = NULL;
    props[1].at_m.x = NAN;
    props[2].up.y = INFINITY;
    props[3].scale = 1e300;
    assert_int_equal(take(view, NOON, props, 4), 0);
    assert_int_equal(take(view, NOON, NULL, 4), 0);
    assert_int_equal(take(view, NOON, props, -4), 0);
}

static void a_model_outlives_a_renderer_and_may_go_before_a_draw(void **state) {
    (void)state;
    scarp_view view = {{.eye_m = {0, GROUND_M + 5, 0}}, SHOT_WIDTH_PX, .height_px = SHOT_HEIGHT_PX};
    scarp_prop prop = {cube, .at_m = {0, GROUND_M + 5, -9}};
    take(view, NOON, &prop, 1);
    scarp_renderer_destroy(renderer);
    renderer = renderer_on_a_plain();
    take(view, NOON, &prop, 1);
    assert_near(taken.depth_m[MIDDLE], 8, 0.01);

    scarp_look look = NOON;
    look.props = &prop;
    look.prop_count = 1;
    for (int size = 1; size <= 4; size++) {
        scarp_model *own = box_model((scarp_vec3){-1, -1, 0}, (scarp_vec3){1, 1, size}, GREY);
        prop.model = own;
        assert_int_equal(scarp_renderer_load(renderer, &view, &look, NULL), SCARP_OK);
        scarp_model_destroy(own);
        scarp_renderer_draw(renderer);
        shot_read(&taken, renderer);
        assert_near(taken.depth_m[MIDDLE], 9 - size, 0.01);
    }
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_prop_is_in_its_place_from_a_hand_to_the_horizon_far_from_the_origin),
        scene_test(a_prop_turns_clockwise_after_its_own_axes),
        scene_test(a_prop_follows_a_round_world_a_stretched_one_and_a_maps_view),
        scene_test(a_prop_out_of_view_casts_the_suns_shadow_in_every_cascade),
        scene_test(a_prop_takes_a_fires_light_and_casts_its_shadow),
        scene_test(a_face_is_lit_by_its_normal_glow_and_occlusion_and_shaded_only_by_others),
        scene_test(a_thousand_props_take_one_draw_and_those_unseen_or_senseless_none),
        scene_test(a_model_outlives_a_renderer_and_may_go_before_a_draw),
    };
    return run_gl_tests(tests);
}
