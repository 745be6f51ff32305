#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"

#include <SDL.h>
#include <math.h>
#include <scarp/scatter.h>
#include <stdlib.h>

#define RADIANS_PER_DEG 0.017453292519943295
#define GROUND_M 100.0

static const scarp_look MEADOW = {
    .quality = SCARP_QUALITY_LOW, .ground = SCARP_GROUND_TEMPERATE, .high_m = 2000, .time_h = 12};

static plane flat = {{2, 2}, GROUND_M, 0, 0};
static shot first;
static shot second;

static scarp_renderer *on_a_plain(void) {
    scarp_source source = plane_source(&flat);
    return shot_renderer(&source, 128);
}

static scarp_view standing_at(double x_m, double z_m) {
    return (scarp_view){.camera = {.eye_m = {x_m, GROUND_M + 2, z_m}},
                        .width_px = SHOT_WIDTH_PX,
                        .height_px = SHOT_HEIGHT_PX};
}

static scarp_look night_with(const scarp_fire *fires, int count) {
    scarp_look look = MEADOW;
    look.time_h = 24;
    look.no_scatter = true;
    look.fires = fires;
    look.fire_count = count;
    return look;
}

static int count_differences(void) {
    int count = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        count += abs(first.colours[pixel][1] - second.colours[pixel][1]) > 8;
    }
    return count;
}

/// Counts the near pixels whose depth differs between the two shots.
static int count_moved(float tolerance_m) {
    int count = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        float before_m = first.depth_m[pixel];
        count +=
            before_m > 0 && before_m < 200 && fabsf(second.depth_m[pixel] - before_m) > tolerance_m;
    }
    return count;
}

/// Counts the pixels that show something over a metre above a plain.
static int count_upright(const shot *taken, double ground_m) {
    int count = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        float depth_m = taken->depth_m[pixel];
        count +=
            depth_m > 0 && depth_m < 500 && shot_point_m(taken, pixel, depth_m).y > ground_m + 1;
    }
    return count;
}

/// The mean, over some moments, of the flame's farthest point from its foot, in metres on screen.
static scarp_vec2 find_tip_m(scarp_renderer *renderer, scarp_fire fire) {
    enum { MOMENTS = 8 };
    scarp_vec2 sum_m = {0, 0};
    scarp_view view = standing_at(0, 1);
    view.camera.eye_m.y = fire.foot_m.y;
    for (int moment = 0; moment < MOMENTS; moment++) {
        scarp_look look = night_with(&fire, 1);
        look.clock_s = 0.37 * moment;
        shot_take_with(&first, renderer, view, &look);
        scarp_vec2 tip_m = {0, 0};
        for (int pixel = 1; pixel + 1 < SHOT_PIXELS; pixel++) {
            scarp_vec3 at_m = shot_point_m(&first, pixel, 1);
            scarp_vec2 off_m = {at_m.x, at_m.y - fire.foot_m.y};
            // Embers are narrower than three pixels, and stars are white.
            bool is_flame = first.colours[pixel - 1][0] > 150 &&
                            first.colours[pixel + 1][0] > 150 && first.colours[pixel][2] < 100;
            tip_m = is_flame && hypot(off_m.x, off_m.z) > hypot(tip_m.x, tip_m.z) ? off_m : tip_m;
        }
        sum_m = (scarp_vec2){sum_m.x + tip_m.x / MOMENTS, sum_m.z + tip_m.z / MOMENTS};
    }
    return sum_m;
}

static void a_flame_turns_about_its_foot_and_keeps_its_length(void **state) {
    scarp_renderer *renderer = *state;
    const float leans_deg[] = {0, 35, -65};
    for (int i = 0; i < 3; i++) {
        scarp_fire fire = {{0, GROUND_M + 50, 0},       0.1F,           0.3F, fabsf(leans_deg[i]),
                           leans_deg[i] > 0 ? 90 : 270, .brightness = 1};
        scarp_vec2 tip_m = find_tip_m(renderer, fire);
        assert_near(atan2(tip_m.x, tip_m.z) / RADIANS_PER_DEG, leans_deg[i], 8);
        assert_near(hypot(tip_m.x, tip_m.z), 0.3, 0.06);
    }
}

static void a_torch_that_is_out_keeps_its_handle_and_shows_no_flame(void **state) {
    scarp_renderer *renderer = *state;
    scarp_fire torch = {
        {0, GROUND_M + 2, -1}, 0.1F, 0.3F, .handle_m = 0.5F, .handle_way = {3, -4, 0}};
    scarp_look look = night_with(&torch, 1);
    shot_take_with(&first, renderer, standing_at(0, 0), &look);
    double lowest_m = INFINITY;
    int warm = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        warm += first.colours[pixel][0] > first.colours[pixel][2] + 30;
        if (first.depth_m[pixel] > 0 && first.depth_m[pixel] < 1.1) {
            lowest_m = fmin(lowest_m, shot_point_m(&first, pixel, first.depth_m[pixel]).y);
        }
    }
    assert_in_range(warm, 0, 10); // A few stars are orange.
    assert_near(lowest_m, torch.foot_m.y - 0.4, 0.02);
}

static int warmth_at(const shot *taken, scarp_vec3 at_m) {
    scarp_vec3 on_screen = shot_project(taken, at_m);
    const uint8_t *colour = taken->colours[(int)on_screen.y * SHOT_WIDTH_PX + (int)on_screen.x];
    return colour[0] - colour[2];
}

static void a_beacon_shows_from_kilometres_away_unless_ground_hides_it(void **state) {
    scarp_renderer *renderer = *state;
    const scarp_fire fires[] = {{{-1000, GROUND_M + 300, -6000}, 2, 5, .brightness = 1},
                                {{1000, GROUND_M - 300, -6000}, 2, 5, .brightness = 1}};
    scarp_look look = night_with(fires, 2);
    shot_take_with(&first, renderer, standing_at(0, 0), &look);
    assert_true(warmth_at(&first, fires[0].foot_m) > 80);
    assert_true(warmth_at(&first, fires[1].foot_m) < 5);
}

static void senseless_fires_spoil_nothing_and_the_list_need_not_outlive_the_update(void **state) {
    scarp_renderer *renderer = *state;
    scarp_view view = standing_at(0, 0);
    scarp_fire good = {{0, GROUND_M, -6}, 1, 2.5F, .brightness = 1};
    scarp_look look = night_with(&good, 1);
    shot_take_with(&first, renderer, view, &look);

    scarp_fire fires[] = {good,
                          {{NAN, 0, 0}, 1, 1, .brightness = 1},
                          {{1, GROUND_M, -5}, 0, 0, .brightness = 1},
                          {{2, GROUND_M, -5}, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, 0, 0}},
                          {{3, GROUND_M, -5}, 0.1F, -1, INFINITY, INFINITY, -1, .handle_m = -1}};
    look = night_with(fires, sizeof fires / sizeof fires[0]);
    assert_int_equal(scarp_renderer_load(renderer, &view, &look, NULL), SCARP_OK);
    memset(fires, 0, sizeof fires);
    scarp_renderer_draw(renderer);
    shot_read(&second, renderer);
    assert_int_equal(count_differences(), 0);
}

/// A view that is well filled with trees.
static scarp_view find_woods(scarp_renderer *renderer) {
    for (int i = 0; i < 40; i++) {
        scarp_view view = standing_at(-1e7 + 1500 * i, 4e6);
        shot_take_with(&first, renderer, view, &MEADOW);
        if (count_upright(&first, GROUND_M) > SHOT_PIXELS / 10) {
            return view;
        }
    }
    fail_msg("there are no trees");
}

static double tallest_m(const shot *taken) {
    double top_m = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        top_m = fmax(top_m, shot_point_m(taken, pixel, taken->depth_m[pixel]).y - GROUND_M);
    }
    return top_m;
}

enum { MOST_LISTED = 2000 };

static scarp_scatter_item listed[MOST_LISTED];

static int list_around(const scarp_source *heights, const scarp_look *look, scarp_vec3 at_m) {
    scarp_scatter *scatter = scarp_scatter_create(&(scarp_scatter_desc){.heights = heights}, NULL);
    scarp_area area_m = {{at_m.x - 70, at_m.z - 70}, {at_m.x + 70, at_m.z + 70}};
    int count = scarp_scatter_list(scatter, look, area_m, listed, MOST_LISTED, NULL);
    assert_in_range(count, 1, MOST_LISTED);
    scarp_scatter_destroy(scatter);
    return count;
}

/// Fails if the view passes through a near tree's trunk, and returns how many trunks it shows.
static int count_trunks(int count) {
    int shown = 0;
    for (const scarp_scatter_item *own = listed; own < listed + count; own++) {
        scarp_vec3 at =
            shot_project(&first, (scarp_vec3){own->foot_m.x, own->foot_m.y + 1, own->foot_m.z});
        if (own->kind <= SCARP_SCATTER_OAK && at.z > 3 && at.z < 7 && at.x > 0 &&
            at.x < SHOT_WIDTH_PX && at.y > 0 && at.y < SHOT_HEIGHT_PX) {
            float depth_m = first.depth_m[(int)at.y * SHOT_WIDTH_PX + (int)at.x];
            assert_true(depth_m > 0 && depth_m < at.z + 0.1);
            shown += depth_m > at.z - 1.5 * own->radius_m;
        }
    }
    return shown;
}

/// Fails unless all that a shot shows over the grass belongs to a listed item of a kind that is not
/// hidden. Returns how many such pixels there are.
static int count_explained(scarp_terrain *terrain, int count, unsigned hidden) {
    int explained = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        scarp_vec3 seen_m = shot_point_m(&first, pixel, first.depth_m[pixel]);
        if (first.depth_m[pixel] == 0 ||
            seen_m.y < scarp_terrain_height_m(terrain, (scarp_vec2){seen_m.x, seen_m.z}) + 0.9) {
            continue;
        }
        bool is_listed = false;
        for (const scarp_scatter_item *own = listed; own < listed + count && !is_listed; own++) {
            double crown_m = fmax(0.7 * own->height_m, 2 * own->radius_m);
            is_listed = !(hidden >> own->kind & 1) && fabs(seen_m.x - own->foot_m.x) < crown_m &&
                        fabs(seen_m.z - own->foot_m.z) < crown_m &&
                        seen_m.y - own->foot_m.y < 1.1 * own->height_m + own->radius_m;
        }
        if (!is_listed) {
            fail_msg("nothing is listed at %g, %g, %g", seen_m.x, seen_m.y, seen_m.z);
        }
        explained++;
    }
    return explained;
}

// The terrain is so small that a renderer needs no level as coarse as placement's.
static void what_is_listed_is_drawn_at_any_quality_and_nothing_else_is(void **state) {
    (void)state;
    hills land = {1, 400, 400, .height_m = 10};
    scarp_source base = hills_source(&land);
    scarp_terrain *terrain = terrain_on(&base, 1);
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 0);
    scarp_look look = MEADOW;
    look.no_sea = look.no_clouds = true;
    look.low_m = -100;
    int count = list_around(scarp_terrain_source(terrain), &look, (scarp_vec3){200, 0, 200});
    scarp_view view = {0};
    int trunks[2] = {0};
    for (int i = 0; i < 6; i++) {
        look.quality = i < 3 ? SCARP_QUALITY_LOW : SCARP_QUALITY_HIGH;
        scarp_vec3 foot_m = listed[i % 3].foot_m;
        view.camera.eye_m = (scarp_vec3){foot_m.x, foot_m.y + 2, foot_m.z + 4};
        shot_take_with(&first, renderer, view, &look);
        trunks[i / 3] += count_trunks(count);
    }
    assert_true(trunks[0] >= 2 && trunks[1] >= 2);

    // At high quality none is an impostor from here.
    view.camera = (scarp_camera){{200, 45, 200}, .pitch_deg = -90};
    shot_take_with(&first, renderer, view, &look);
    assert_true(count_explained(terrain, count, 0) > SHOT_PIXELS / 10);
    look.hidden_scatter = 1U << SCARP_SCATTER_OAK;
    shot_take_with(&first, renderer, view, &look);
    assert_in_range(count_explained(terrain, count, look.hidden_scatter), 1, SHOT_PIXELS / 10);
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

static void trees_shrink_away_with_distance_and_never_pop(void **state) {
    scarp_view view = find_woods(*state);
    view.camera.pitch_deg = -90;
    double tops_m[30];
    for (int step = 0; step < 30; step++) {
        view.camera.eye_m.y = GROUND_M + 160 + 4 * step;
        shot_take_with(&first, *state, view, &MEADOW);
        tops_m[step] = tallest_m(&first);
        assert_near(tops_m[step], tops_m[step - (step > 0)], 6);
    }
    assert_true(tops_m[0] > 8 && tops_m[29] < 0.1);
}

static void the_same_plants_stand_in_a_place_however_it_is_reached(void **state) {
    scarp_view view = find_woods(*state);
    scarp_renderer *renderer = on_a_plain();
    for (int step = 12; step >= 0; step--) {
        scarp_view on_the_way = view;
        on_the_way.camera.eye_m.x += 37.3 * step;
        on_the_way.camera.eye_m.z -= 11.1 * step;
        assert_int_equal(scarp_renderer_update(renderer, &on_the_way, &MEADOW, NULL), SCARP_OK);
    }
    for (Uint64 end_ms = SDL_GetTicks64() + 120000; SDL_GetTicks64() < end_ms; SDL_Delay(1)) {
        assert_int_equal(scarp_renderer_update(renderer, &view, &MEADOW, NULL), SCARP_OK);
        if (scarp_renderer_stats(renderer).loaded) {
            break;
        }
    }
    scarp_renderer_draw(renderer);
    shot_read(&second, renderer);
    assert_in_range(count_moved(0.01F), 0, SHOT_PIXELS / 500);

    // The last of these steps is so small that the draw list is kept.
    for (int step = 0; step < 3; step++) {
        scarp_view beside = view;
        beside.camera.eye_m.x += step < 2 ? 0.3 : 0;
        beside.camera.yaw_deg += (double[]){10, -1.8, 0}[step];
        shot_take_with(&second, renderer, beside, &MEADOW);
    }
    assert_in_range(count_moved(0.01F), 0, SHOT_PIXELS / 500);
    scarp_renderer_destroy(renderer);
}

static void plants_sway_only_in_a_wind_and_can_be_left_out(void **state) {
    scarp_renderer *renderer = *state;
    scarp_view view = find_woods(renderer);
    scarp_look look = MEADOW;
    look.clock_s = 1.3;
    shot_take_with(&second, renderer, view, &look);
    assert_int_equal(count_differences(), 0);
    look.wind_m_s.x = 10;
    shot_take_with(&second, renderer, view, &look);
    assert_true(count_differences() > 500);
    int triangles = scarp_renderer_stats(renderer).triangles;
    look.no_scatter = true;
    shot_take_with(&second, renderer, view, &look);
    assert_int_equal(count_upright(&second, GROUND_M), 0);
    assert_true(scarp_renderer_stats(renderer).triangles < triangles - 1000);
}

static void plants_follow_an_edit_of_their_ground(void **state) {
    (void)state;
    scarp_source base = plane_source(&flat);
    scarp_terrain *terrain = terrain_on(&base, 0);
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 128);
    scarp_view view = find_woods(renderer);
    scarp_vec3 eye_m = view.camera.eye_m;
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LOWER, {eye_m.x, eye_m.z}, 1100, .strength = 30});
    view.camera.eye_m.y -= 30;
    shot_take_with(&second, renderer, view, &MEADOW);
    assert_in_range(count_moved(1), 0, SHOT_PIXELS / 200);
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

static void fill_colour(void *user, int number, scarp_box box, void *texels) {
    (void)number;
    for (int64_t i = 0; i < (box.max.x - box.min.x) * (box.max.z - box.min.z); i++) {
        memcpy((char *)texels + 4 * i, user, 4);
    }
}

static void under_imagery_trees_stand_only_where_it_is_green(void **state) {
    scarp_view view = find_woods(*state);
    uint8_t forest_sand_lake_road[][4] = {
        {40, 70, 35, 255}, {190, 160, 120, 255}, {20, 50, 90, 255}, {90, 90, 84, 255}};
    for (int i = 0; i < 4; i++) {
        scarp_source heights = plane_source(&flat);
        scarp_source imagery = {fill_colour, forest_sand_lake_road[i], .spacing_m = {10, 10}};
        scarp_renderer *renderer = gl_test_renderer(
            (scarp_renderer_desc){.heights = &heights, &imagery, .size_texels = 128}, NULL);
        shot_take_with(&second, renderer, view, &MEADOW);
        int upright = count_upright(&second, GROUND_M);
        assert_true(i == 0 ? upright > SHOT_PIXELS / 10 : upright < 30); // A boulder may show.
        scarp_renderer_destroy(renderer);
    }
}

static int open_plain(void **state) {
    int failed = gl_tests_open(state);
    *state = failed ? NULL : on_a_plain();
    return failed;
}

static int close_plain(void **state) {
    scarp_renderer_destroy(*state);
    return gl_tests_close(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_flame_turns_about_its_foot_and_keeps_its_length),
        gl_test(a_torch_that_is_out_keeps_its_handle_and_shows_no_flame),
        gl_test(a_beacon_shows_from_kilometres_away_unless_ground_hides_it),
        gl_test(senseless_fires_spoil_nothing_and_the_list_need_not_outlive_the_update),
        gl_test(what_is_listed_is_drawn_at_any_quality_and_nothing_else_is),
        gl_test(trees_shrink_away_with_distance_and_never_pop),
        gl_test(the_same_plants_stand_in_a_place_however_it_is_reached),
        gl_test(plants_sway_only_in_a_wind_and_can_be_left_out),
        gl_test(plants_follow_an_edit_of_their_ground),
        gl_test(under_imagery_trees_stand_only_where_it_is_green),
    };
    return cmocka_run_group_tests(tests, open_plain, close_plain);
}
