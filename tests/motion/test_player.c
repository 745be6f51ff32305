#include "support/test.h"

#include <math.h>
#include <scarp/motion.h>

static const double DT_S = 1.0 / 120;
static const double DEGREES = 57.29577951308232;

/// 200 m square: level up to x = 100, and rising eastward by `*user` a metre from there.
static void fill_ramp(void *user, int level, scarp_box box, void *texels) {
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *height_m++ = (float)(fmax(ldexp((double)x, level) - 100, 0) * *(const double *)user);
        }
    }
}

static scarp_terrain *make_ramp(double *slope) {
    scarp_source source = {.fill = fill_ramp, .user = slope, .cols = 201, .rows = 201};
    return scarp_terrain_create(&(scarp_terrain_desc){.base = &source}, NULL);
}

static void hold(scarp_player *player, scarp_controls controls, scarp_terrain *terrain,
                 double seconds) {
    for (long i = 0; i < lround(seconds / DT_S); i++) {
        scarp_player_step(player, &controls, terrain, DT_S);
    }
}

static double speed_m_s(const scarp_player *player) {
    return hypot(player->velocity_m_s.x, player->velocity_m_s.z);
}

static void linear_braking_keeps_the_heading_and_stops_on_tick_8(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    scarp_player player = scarp_player_make(flat, (scarp_vec2){50, 50});
    player.braking = SCARP_BRAKING_LINEAR;
    player.deceleration_m_s2 = 1 / DT_S;
    player.velocity_m_s = (scarp_vec3){4, 0, 6};
    for (int tick = 0; tick < 8; tick++) {
        assert_near(speed_m_s(&player), 7.211 - tick, 1e-3);
        assert_near(atan2(player.velocity_m_s.x, player.velocity_m_s.z) * DEGREES, 33.69, 1e-3);
        hold(&player, (scarp_controls){0}, flat, DT_S);
    }
    assert_near(speed_m_s(&player), 0, 0);
    scarp_terrain_destroy(flat);
}

static void exponential_braking_keeps_the_inertia_each_60th_of_a_second(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    const double rows[][2] = {{0.9, 2.657205}, {0.5, 0.078125}, {1, 5}, {0, 0}};
    for (int i = 0; i < 4; i++) {
        scarp_player player = scarp_player_make(flat, (scarp_vec2){50, 50});
        player.inertia = rows[i][0];
        player.velocity_m_s = (scarp_vec3){3, 0, -4};
        hold(&player, (scarp_controls){0}, flat, 0.1);
        assert_near(player.velocity_m_s.x, 0.6 * rows[i][1], 1e-9);
        assert_near(player.velocity_m_s.z, -0.8 * rows[i][1], 1e-9);
        hold(&player, (scarp_controls){0}, flat, 2);
        assert_near(speed_m_s(&player), rows[i][0] < 1 ? 0 : 5, 0);
    }
    scarp_terrain_destroy(flat);
}

static void a_diagonal_is_no_faster_and_running_is(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    scarp_player player = scarp_player_make(flat, (scarp_vec2){50, 50});
    hold(&player, (scarp_controls){.forward = 1, .strafe = 1, .yaw_deg = 45, .pitch_deg = 80}, flat,
         1);
    assert_near(player.velocity_m_s.x, 2.5, 1e-9);
    assert_near(player.velocity_m_s.z, 0, 1e-9);
    hold(&player, (scarp_controls){.forward = 1, .run = true}, flat, 1);
    assert_near(player.velocity_m_s.z, -7, 1e-9);
    scarp_terrain_destroy(flat);
}

static void a_jump_reaches_its_height_and_lands_when_gravity_says(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    scarp_player player = scarp_player_make(flat, (scarp_vec2){50, 50});
    hold(&player, (scarp_controls){.jump = true}, flat, DT_S);
    double peak_m = 0;
    int ticks = 1;
    for (; !player.on_ground && ticks < 500; ticks++) {
        hold(&player, (scarp_controls){0}, flat, DT_S);
        peak_m = fmax(peak_m, player.feet_m.y);
    }
    assert_near(peak_m, 0.9, 1e-3);
    assert_near(ticks * DT_S, 0.857, DT_S);
    assert_near(player.feet_m.y, 0, 0);
    scarp_terrain_destroy(flat);
}

static void the_feet_stay_on_a_walkable_slope_both_ways(void **state) {
    (void)state;
    scarp_terrain *hill = make_ramp(&(double){0.75});
    scarp_player player = scarp_player_make(hill, (scarp_vec2){95, 50});
    for (int tick = 0; tick < 900; tick++) {
        hold(&player, (scarp_controls){.forward = tick < 480 ? 1 : -1, .yaw_deg = 90, .run = true},
             hill, DT_S);
        assert_near(player.feet_m.y, fmax(player.feet_m.x - 100, 0) * 0.75, 1e-5);
        assert_true(tick != 479 || player.feet_m.x > 120);
    }
    scarp_terrain_destroy(hill);
}

static void a_steep_slope_is_slid_down_and_cannot_be_climbed_even_by_jumping(void **state) {
    (void)state;
    scarp_terrain *cliff = make_ramp(&(double){1.5});
    scarp_player player = scarp_player_make(cliff, (scarp_vec2){120, 50});
    hold(&player, (scarp_controls){0}, cliff, 12);
    assert_true(player.feet_m.x < 100.5);
    assert_near(speed_m_s(&player), 0, 0);
    for (int second = 0; second < 10; second++) {
        hold(&player, (scarp_controls){.forward = 1, .yaw_deg = 70, .run = true, .jump = true},
             cliff, 1);
        assert_true(player.feet_m.y < 2);
    }
    scarp_terrain_destroy(cliff);
}

static void on_foot_the_player_follows_the_edge_of_the_data(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    scarp_player player = scarp_player_make(flat, (scarp_vec2){1, 50});
    hold(&player, (scarp_controls){.forward = 1, .yaw_deg = 315}, flat, 5);
    assert_near(player.feet_m.x, 0.02, 0.02);
    assert_true(player.feet_m.z < 45);
    scarp_terrain_destroy(flat);
}

static void flight_is_faster_higher_up_and_never_goes_under_ground(void **state) {
    (void)state;
    scarp_terrain *hill = make_ramp(&(double){2});
    scarp_player low = scarp_player_make(hill, (scarp_vec2){90, 50});
    scarp_player high = low;
    high.feet_m.y = 5000;
    scarp_controls east = {.forward = 1, .yaw_deg = 90, .fly = true};
    hold(&low, east, hill, 2);
    hold(&high, east, hill, 2);
    assert_true(speed_m_s(&high) > 100 * speed_m_s(&low));
    assert_near(high.feet_m.y, 5000, 0);
    assert_true(low.feet_m.x > 105);
    assert_near(low.feet_m.y, (low.feet_m.x - 100) * 2, 1e-4);
    scarp_terrain_destroy(hill);
}

static void a_floor_carries_a_swimmer_to_the_shore(void **state) {
    (void)state;
    scarp_terrain *beach = make_ramp(&(double){0.5});
    scarp_player player = scarp_player_make(beach, (scarp_vec2){100, 50});
    player.floor_m = 3;
    for (int second = 0; second < 5; second++) {
        hold(&player, (scarp_controls){.forward = 1, .yaw_deg = 90}, beach, 1);
        assert_near(player.feet_m.y, second < 2 ? 3 : (player.feet_m.x - 100) / 2, 1e-5);
    }
    assert_true(player.feet_m.y > 6);
    scarp_terrain_destroy(beach);
}

static void a_player_floats_in_the_sea_that_the_terrain_is_told_of(void **state) {
    (void)state;
    scarp_terrain *beach = make_ramp(&(double){0.5});
    scarp_vec2 offshore_m = {50, 50};
    assert_true(isnan(scarp_terrain_cover(beach, offshore_m).water_m));
    scarp_terrain_set_sea(beach, 10);
    assert_near(scarp_terrain_cover(beach, offshore_m).water_m, 10, 0);
    assert_true(isnan(scarp_terrain_cover(beach, (scarp_vec2){150, 50}).water_m));
    scarp_player player = scarp_player_make(beach, offshore_m);
    assert_near(player.feet_m.y, 8.5, 1e-9);
    hold(&player, (scarp_controls){.forward = 1}, beach, 1);
    assert_near(player.feet_m.y, 8.5, 1e-9);
    player.swim_depth_m = INFINITY;
    hold(&player, (scarp_controls){0}, beach, 3);
    assert_near(player.feet_m.y, 0, 0);
    scarp_terrain_destroy(beach);
}

static void numbers_that_are_not_finite_change_nothing(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    scarp_player player = scarp_player_make(flat, (scarp_vec2){NAN, 3});
    hold(&player, (scarp_controls){.forward = NAN}, flat, 1);
    hold(&player, (scarp_controls){.forward = 1, .yaw_deg = INFINITY}, flat, 1);
    scarp_player_step(&player, &(scarp_controls){.forward = -1}, flat, NAN);
    player.walk_m_s = NAN;
    hold(&player, (scarp_controls){.forward = -1}, flat, 1);
    assert_near(hypot(player.feet_m.x, player.feet_m.z), 0, 0);
    scarp_terrain_destroy(flat);
}

static void a_runner_slides_around_a_trunk_and_passes_what_is_soft_low_or_overhead(void **state) {
    (void)state;
    scarp_terrain *flat = make_ramp(&(double){0});
    const scarp_scatter_item items[] = {{0, SCARP_SCATTER_BUSH, {50, 0, 48}, 1, 1.5},
                                        {0, SCARP_SCATTER_STONE, {50, 0, 46}, 0.4, 0.3},
                                        {0, SCARP_SCATTER_OAK, {50, 5, 44}, 0.3, 12},
                                        {0, SCARP_SCATTER_FIR, {50.1, 0, 40}, 0.2, 16}};
    scarp_player player = scarp_player_make(flat, (scarp_vec2){50, 50});
    player.obstacles = items;
    player.obstacle_count = 4;
    double nearest_m = INFINITY;
    for (int tick = 0; tick < 360; tick++) {
        hold(&player, (scarp_controls){.forward = 1, .run = true}, flat, DT_S);
        nearest_m = fmin(nearest_m, hypot(player.feet_m.x - 50.1, player.feet_m.z - 40));
        assert_true(player.feet_m.z < 41 || player.feet_m.x == 50);
    }
    assert_near(nearest_m, 0.5, 0.005);
    assert_true(player.feet_m.z < 35 && player.feet_m.x < 49.61);

    player.feet_m = items[3].foot_m;
    player.velocity_m_s = (scarp_vec3){0};
    hold(&player, (scarp_controls){0}, flat, 1);
    assert_near(hypot(player.feet_m.x - 50.1, player.feet_m.z - 40), 0.75, 0.25);
    scarp_terrain_destroy(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_braking_keeps_the_heading_and_stops_on_tick_8),
        cmocka_unit_test(exponential_braking_keeps_the_inertia_each_60th_of_a_second),
        cmocka_unit_test(a_diagonal_is_no_faster_and_running_is),
        cmocka_unit_test(a_jump_reaches_its_height_and_lands_when_gravity_says),
        cmocka_unit_test(the_feet_stay_on_a_walkable_slope_both_ways),
        cmocka_unit_test(a_steep_slope_is_slid_down_and_cannot_be_climbed_even_by_jumping),
        cmocka_unit_test(on_foot_the_player_follows_the_edge_of_the_data),
        cmocka_unit_test(flight_is_faster_higher_up_and_never_goes_under_ground),
        cmocka_unit_test(a_floor_carries_a_swimmer_to_the_shore),
        cmocka_unit_test(a_runner_slides_around_a_trunk_and_passes_what_is_soft_low_or_overhead),
        cmocka_unit_test(a_player_floats_in_the_sea_that_the_terrain_is_told_of),
        cmocka_unit_test(numbers_that_are_not_finite_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
