#include "base/angles.h"
#include "support/boxes.h"
#include "support/grounds.h"
#include "support/test.h"

#include <scarp/motion.h>
#include <string.h>

static const double DT_S = 1.0 / 120;
static const scarp_controls NORTH = {.forward = 1, .run = true};
static const scarp_controls JUMP = {.jump = true};

/// Level ground at 10 m, far from the origin, and props that are placed from the player's start.
static const scarp_vec3 START_M = {3e6, 10, -2e6};

static struct {
    scarp_terrain *terrain;
    scarp_player player;
    scarp_model *models[32];
    scarp_prop props[32];
} level;

static int open_level(void **state) {
    (void)state;
    static plane flat = {{2, 2}, 10, 0, 0};
    scarp_source source = plane_source(&flat);
    level.terrain = scarp_terrain_create(&(scarp_terrain_desc){.base = &source}, NULL);
    level.player = scarp_player_make(level.terrain, (scarp_vec2){START_M.x, START_M.z});
    level.player.props = level.props;
    return 0;
}

static int close_level(void **state) {
    (void)state;
    for (int i = 0; i < level.player.prop_count; i++) {
        scarp_model_destroy(level.models[i]);
    }
    scarp_terrain_destroy(level.terrain);
    return 0;
}

static scarp_prop *add_box(scarp_vec3 low_m, scarp_vec3 high_m) {
    int index = level.player.prop_count++;
    level.models[index] = box_model(low_m, high_m, (scarp_vertex){0});
    level.props[index] = (scarp_prop){level.models[index], .at_m = START_M};
    return &level.props[index];
}

static scarp_vec3 feet_m(void) {
    return vec3_step(level.player.feet_m, START_M, -1);
}

/// Returns the highest that the feet were.
static double hold(scarp_controls controls, double seconds, double dt_s) {
    double highest_m = -INFINITY;
    for (long i = 0; i < lround(seconds / dt_s); i++) {
        scarp_player_step(&level.player, &controls, level.terrain, dt_s);
        highest_m = fmax(highest_m, feet_m().y);
    }
    return highest_m;
}

static void a_thin_wall_stops_a_runner_at_any_step_and_lets_it_slide(void **state) {
    (void)state;
    add_box((scarp_vec3){-50, 0, -5.01}, (scarp_vec3){50, 3, -5});
    hold(NORTH, 3, 0.1);
    assert_near(feet_m().z, -4.7, 0.01);
    level.player.feet_m = START_M;
    hold(NORTH, 3, DT_S);
    assert_near(feet_m().z, -4.7, 0.01);
    hold((scarp_controls){.forward = 1, .yaw_deg = 60}, 4, DT_S);
    assert_near(feet_m().z, -4.7, 0.01);
    assert_near(level.player.velocity_m_s.x, 2.5 * sqrt(0.75), 0.01);
    assert_near(feet_m().y, 0, 1e-9);
}

static void a_turned_and_scaled_wall_stands_where_it_is_put(void **state) {
    (void)state;
    scarp_prop *wall = add_box((scarp_vec3){-5, 0, -3}, (scarp_vec3){5, 1, -2});
    wall->yaw_deg = 90;
    wall->scale = 3;
    hold((scarp_controls){.forward = 1, .run = true, .yaw_deg = 90}, 3, DT_S);
    assert_near(feet_m().x, 5.7, 0.01);
}

static void a_sharp_corner_holds_a_runner_and_lets_it_back_out(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        scarp_prop *wall = add_box((scarp_vec3){-0.005, 0, -1}, (scarp_vec3){0.005, 3, 20});
        wall->at_m.z -= 10;
        wall->yaw_deg = 10 * side;
    }
    hold(NORTH, 10, DT_S);
    assert_near(feet_m().z, -10 + 0.305 / sin(10 * RADIANS_PER_DEGREE), 0.1);
    hold((scarp_controls){.forward = -1}, 3, DT_S);
    assert_true(feet_m().z > -2);
}

static void a_walker_climbs_stairs_crosses_planks_and_falls_off_their_end(void **state) {
    (void)state;
    for (int i = 1; i <= 8; i++) {
        add_box((scarp_vec3){-1, 0, -1.3 - 0.3 * i}, (scarp_vec3){1, 0.2 * i, -1 - 0.3 * i});
    }
    for (int i = 0; i < 20; i++) {
        add_box((scarp_vec3){-1, 1.55, -4 - 0.3 * i}, (scarp_vec3){1, 1.6, -3.76 - 0.3 * i});
    }
    for (int i = 0; i < 5 / DT_S && feet_m().z > -9.7; i++) {
        hold((scarp_controls){.forward = 1}, DT_S, DT_S);
        assert_true(feet_m().z > -3.5 || fabs(feet_m().y - 1.6) < 1e-5);
    }
    assert_true(feet_m().z <= -9.7);
    hold((scarp_controls){.forward = 1}, 2, DT_S);
    assert_near(feet_m().y, 0, 1e-9);
}

static void a_player_lands_on_a_crates_edge_from_high_up_and_stays(void **state) {
    (void)state;
    add_box((scarp_vec3){-0.05, 0, -0.5}, (scarp_vec3){1, 2, 0.5});
    level.player.feet_m.y += 300;
    level.player.on_ground = false;
    hold((scarp_controls){0}, 12, DT_S);
    assert_true(level.player.on_ground);
    assert_near(feet_m().y, 2, 1e-6);
    assert_near(feet_m().x, 0, 1e-9);
    assert_near(hold(JUMP, 0.6, DT_S), 2.9, 0.01);
}

static void a_ramp_is_climbed_unless_it_is_too_steep(void **state) {
    (void)state;
    scarp_prop *ramp = add_box((scarp_vec3){-5, -0.1, -10}, (scarp_vec3){5, 0, 0});
    ramp->at_m.z -= 2;
    for (int deg = 20; deg <= 80; deg += 10) {
        double angle = deg * RADIANS_PER_DEGREE;
        ramp->up = (scarp_vec3){0, cos(angle), sin(angle)};
        level.player.feet_m = START_M;
        level.player.velocity_m_s = (scarp_vec3){0};
        assert_near(hold(NORTH, 4, DT_S), deg < 45 ? 10 * sin(angle) : 0, 0.01);
    }
}

static void a_ceiling_ends_a_jump_and_a_low_beam_bars_the_way(void **state) {
    (void)state;
    add_box((scarp_vec3){-3, 2.1, -3}, (scarp_vec3){3, 2.2, 3});
    add_box((scarp_vec3){-3, 1.5, -5.2}, (scarp_vec3){3, 1.7, -5});
    assert_near(hold(JUMP, 3, DT_S), 0.3, 1e-3);
    hold(NORTH, 3, DT_S);
    assert_near(feet_m().z, -4.7, 0.01);
}

static void a_floor_carries_a_walker_over_a_hole(void **state) {
    (void)state;
    scarp_brush hole = {SCARP_BRUSH_HOLE, {START_M.x, START_M.z - 15}, .radius_m = 8};
    assert_int_equal(scarp_terrain_edit(level.terrain, &hole, NULL), SCARP_OK);
    add_box((scarp_vec3){-1, 0, -30}, (scarp_vec3){1, 0.1, -2});
    hold(NORTH, 6, DT_S);
    assert_true(feet_m().z < -35);
}

static void a_prop_that_makes_no_sense_is_not_there(void **state) {
    (void)state;
    for (int i = 0; i < 7; i++) {
        add_box((scarp_vec3){-9, -9, -6}, (scarp_vec3){9, 9, -5});
    }
    level.props[0].model = NULL;
    level.props[1].at_m.y = NAN;
    level.props[2].yaw_deg = INFINITY;
    level.props[3].scale = NAN;
    level.props[4].up.x = NAN;
    level.props[5].right.z = INFINITY;
    level.props[6].scale = -1;
    hold(NORTH, 3, DT_S);
    assert_true(feet_m().z < -15);
}

static void assert_refused(const scarp_vertex *vertices, int count, const char *words) {
    scarp_error error = {0};
    assert_null(scarp_model_create(vertices, count, &error));
    assert_int_equal(error.status, SCARP_BAD_ARGUMENT);
    assert_non_null(strstr(error.message, words));
}

static void a_bad_model_is_refused_by_the_name_of_its_field(void **state) {
    (void)state;
    scarp_vertex vertices[4] = {0};
    assert_refused(NULL, 3, "NULL");
    assert_refused(vertices, 4, "vertex_count is 4");
    assert_refused(vertices, -3, "vertex_count is -3");
    assert_refused(vertices, 3, "area");
    vertices[2].normal[0] = INFINITY;
    assert_refused(vertices, 3, "vertices[2].normal");
    vertices[1].colour[2] = 255;
    assert_refused(vertices, 3, "vertices[1].colour");
    vertices[0].at_m[1] = NAN;
    assert_refused(vertices, 3, "vertices[0].at_m");
    scarp_model_destroy(NULL);
}

#define level_test(test) cmocka_unit_test_setup_teardown(test, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        level_test(a_thin_wall_stops_a_runner_at_any_step_and_lets_it_slide),
        level_test(a_turned_and_scaled_wall_stands_where_it_is_put),
        level_test(a_sharp_corner_holds_a_runner_and_lets_it_back_out),
        level_test(a_walker_climbs_stairs_crosses_planks_and_falls_off_their_end),
        level_test(a_player_lands_on_a_crates_edge_from_high_up_and_stays),
        level_test(a_ramp_is_climbed_unless_it_is_too_steep),
        level_test(a_ceiling_ends_a_jump_and_a_low_beam_bars_the_way),
        level_test(a_floor_carries_a_walker_over_a_hole),
        level_test(a_prop_that_makes_no_sense_is_not_there),
        cmocka_unit_test(a_bad_model_is_refused_by_the_name_of_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
