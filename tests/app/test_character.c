#include "app/viewer/character.h"
#include "base/angles.h"
#include "support/hills.h"
#include "support/test.h"

static scarp_terrain *make_hills(hills *ground) {
    scarp_source source = hills_source(ground);
    return scarp_terrain_create(&(scarp_terrain_desc){.base = &source}, NULL);
}

static void run_frame(character *actor, scarp_controls controls, double time_s, double dt_s,
                      scarp_view *view) {
    while (character_is_behind(actor, time_s)) {
        character_tick(actor, &(tick_input){.controls = controls});
    }
    view->camera.yaw_deg = controls.yaw_deg;
    view->camera.pitch_deg = controls.pitch_deg;
    character_place_eye(actor, time_s, view);
    character_carry_torch(actor, view, &(scarp_look){0}, dt_s);
}

static void the_eye_moves_evenly_at_a_frame_rate_that_ticks_do_not_divide(void **state) {
    (void)state;
    scarp_terrain *flat = make_hills(&(hills){.spacing_m = 1});
    character actor = character_make(flat, (scarp_vec3){1e7, NAN, 0}, SCARP_BRAKING_LINEAR);
    scarp_view view = {.camera.fov_deg = 60, .width_px = 16, .height_px = 9, .exaggeration = 1};
    for (int frame = 0; frame < 144; frame++) {
        double before_m = view.camera.eye_m.x;
        run_frame(&actor, (scarp_controls){.forward = 1, .yaw_deg = 90}, frame / 144.0, 1 / 144.0,
                  &view);
        if (frame > 72) {
            assert_near(view.camera.eye_m.x - before_m, 2.5 / 144, 1e-6);
        }
    }
    scarp_terrain_destroy(flat);
}

static void turning_on_the_spot_swings_the_flame_against_the_turn(void **state) {
    (void)state;
    scarp_terrain *flat = make_hills(&(hills){.spacing_m = 1});
    character actor = character_make(flat, (scarp_vec3){0, NAN, 0}, SCARP_BRAKING_LINEAR);
    scarp_view view = {.camera.fov_deg = 60, .width_px = 16, .height_px = 9, .exaggeration = 1};
    for (int frame = 0; frame <= 60; frame++) {
        run_frame(&actor, (scarp_controls){.yaw_deg = frame - 60}, frame / 60.0, 1 / 60.0, &view);
    }
    assert_true(actor.torch.tilt_deg > 45);
    assert_near(actor.torch.heading_deg, 285, 25); // Facing north and turning east.
    scarp_terrain_destroy(flat);
}

static void the_torch_stays_on_screen_and_above_rough_ground(void **state) {
    (void)state;
    hills ground = {.spacing_m = 0.25, .height_m = 60};
    scarp_terrain *terrain = make_hills(&ground);
    uint64_t seed = 1;
    int pulled_back = 0;
    for (int trial = 0; trial < 2000; trial++) {
        scarp_vec3 teleport_m = {random_real(&seed, 0, 300), NAN, random_real(&seed, 0, 300)};
        character actor = character_make(terrain, teleport_m, SCARP_BRAKING_LINEAR);
        scarp_view view = {.camera.fov_deg = random_real(&seed, 10, 120),
                           .width_px = (int)random_int(&seed, 300, 3000),
                           .height_px = 900,
                           .exaggeration = 1};
        scarp_controls looks = {.yaw_deg = random_real(&seed, 0, 360),
                                .pitch_deg = random_real(&seed, -90, 90)};
        run_frame(&actor, looks, 0, 0, &view);
        scarp_vec3 foot_m = actor.torch.foot_m;
        assert_true(foot_m.y - actor.torch.handle_m >
                    hills_surface_m(&ground, foot_m.x, foot_m.z) - 1e-3);
        frame_axes axes = axes_of(looks.yaw_deg, looks.pitch_deg);
        scarp_vec3 arm_m = vec3_step(foot_m, view.camera.eye_m, -1);
        double half_m =
            vec3_dot(arm_m, axes.ahead) * tan(view.camera.fov_deg / 2 * RADIANS_PER_DEGREE);
        assert_true(fabs(vec3_dot(arm_m, axes.up)) < 0.8 * half_m);
        assert_true(fabs(vec3_dot(arm_m, axes.right)) < 0.8 * half_m * view.width_px / 900);
        pulled_back +=
            foot_m.y - actor.torch.handle_m < hills_surface_m(&ground, foot_m.x, foot_m.z) + 0.01;
    }
    assert_true(pulled_back > 50);
    scarp_terrain_destroy(terrain);
}

static void the_flame_keeps_its_size_on_screen_whatever_the_lens(void **state) {
    (void)state;
    scarp_terrain *flat = make_hills(&(hills){.spacing_m = 1});
    const double fovs_deg[] = {60, 120, 20, 2.9, 0.5};
    double shares[5];
    for (int i = 0; i < 5; i++) {
        character actor = character_make(flat, (scarp_vec3){0, NAN, 0}, SCARP_BRAKING_LINEAR);
        scarp_view view = {
            .camera.fov_deg = fovs_deg[i], .width_px = 16, .height_px = 9, .exaggeration = 1};
        run_frame(&actor, (scarp_controls){0}, 0, 0, &view);
        shares[i] = actor.torch.height_m /
                    (-actor.torch.foot_m.z * tan(fovs_deg[i] / 2 * RADIANS_PER_DEGREE));
        assert_near(shares[i], shares[0], 1e-3);
    }
    scarp_terrain_destroy(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eye_moves_evenly_at_a_frame_rate_that_ticks_do_not_divide),
        cmocka_unit_test(turning_on_the_spot_swings_the_flame_against_the_turn),
        cmocka_unit_test(the_flame_keeps_its_size_on_screen_whatever_the_lens),
        cmocka_unit_test(the_torch_stays_on_screen_and_above_rough_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
