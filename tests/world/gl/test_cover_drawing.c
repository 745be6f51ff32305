#include "support/gl.h"
#include "support/grounds.h"
#include "support/run.h"
#include "support/shot.h"

#include <math.h>

static shot taken;
static const scarp_look NOON = {.time_h = 12,
                                .no_sea = true,
                                .no_clouds = true,
                                .no_scatter = true,
                                .quality = SCARP_QUALITY_LOW};

static scarp_terrain *level_ground(void) {
    static plane ground = {.spacing_m = {1, 1}};
    scarp_source base = plane_source(&ground);
    return terrain_on(&base, 0);
}

static scarp_view from_above(double x_m, double height_m) {
    return (scarp_view){.camera = {{x_m, height_m, 0}, .pitch_deg = -90}};
}

static int pixel_at(double x_m, double y_m, double z_m) {
    scarp_vec3 on_screen = shot_project(&taken, (scarp_vec3){x_m, y_m, z_m});
    return (int)on_screen.y * SHOT_WIDTH_PX + (int)on_screen.x;
}

static void a_hole_keeps_its_shape_within_a_pixel_at_any_distance(void **state) {
    (void)state;
    scarp_terrain *terrain = level_ground();
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 256);
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {3.3, 1.7}, .radius_m = 10});
    for (int i = 0; i < 4; i++) {
        double height_m = 20 * pow(3, i);
        shot_take(&taken, renderer, from_above(0, height_m));
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
            scarp_vec3 at_m = shot_point_m(&taken, pixel, height_m);
            double outside_px = (hypot(at_m.x - 3.3, at_m.z - 1.7) - 10) * SHOT_FOCAL_PX / height_m;
            assert_true(fabs(outside_px) < 1 || (taken.depth_m[pixel] > 0) == (outside_px > 0));
        }
    }
    scarp_terrain_undo(terrain);
    shot_take(&taken, renderer, from_above(0, 20));
    assert_near(taken.depth_m[pixel_at(3, 0, 2)], 20, 0.01);
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

/// It is seen through the hole, and then through the back of the ridge, which is not drawn.
static void ground_behind_a_ridge_is_seen_through_a_hole(void **state) {
    (void)state;
    scarp_terrain *terrain = level_ground();
    const scarp_vec3 ridge_m[] = {{-300, 0, -40}, {300, 0, -40}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, .radius_m = 20, .strength = 10,
                                     .path_m = ridge_m, 2});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, {0, -40}, 6, .strength = 4});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_RAISE, {0, -100}, 8, .strength = 6});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {0, -25}, .radius_m = 3});
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 256);
    scarp_vec3 behind_m = {0, 3, -94};
    for (int yaw_deg = -30; yaw_deg <= 30; yaw_deg += 12) {
        shot_take(&taken, renderer, (scarp_view){.camera = {{0, 5, 0}, .yaw_deg = yaw_deg}});
        assert_near(taken.depth_m[pixel_at(behind_m.x, behind_m.y, behind_m.z)],
                    shot_project(&taken, behind_m).z, 1.5);
    }
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

/// A window is 64 m wide, so its texture wraps several times on the way.
static void a_moving_eye_never_sees_a_hole_where_there_is_none(void **state) {
    (void)state;
    scarp_terrain *terrain = level_ground();
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_HOLE, {100, 0}, .radius_m = 6});
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 64);
    shot_take(&taken, renderer, from_above(90, 10));
    assert_true(taken.depth_m[pixel_at(98, 0, 0)] == 0);
    for (int x_m = 93; x_m < 240; x_m += 3) {
        scarp_view view = from_above(x_m, 10);
        view.width_px = SHOT_WIDTH_PX;
        view.height_px = SHOT_HEIGHT_PX;
        scarp_renderer_update(renderer, &view, &(scarp_look){.shading = SCARP_SHADING_PLAIN}, NULL);
        scarp_renderer_draw(renderer);
        taken.camera = view.camera;
        shot_read(&taken, renderer);
        for (int pixel = 0; pixel < SHOT_PIXELS; pixel += 37) {
            scarp_vec3 at_m = shot_point_m(&taken, pixel, 10);
            assert_true(taken.depth_m[pixel] > 0 || hypot(at_m.x - 100, at_m.z) < 7);
        }
    }
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

/// Whether a pixel is far brighter in one channel than in the others.
static bool is_pure(int pixel, int channel) {
    const uint8_t *rgb = taken.colours[pixel];
    return rgb[channel] > 60 + rgb[(channel + 1) % 3] && rgb[channel] > 60 + rgb[(channel + 2) % 3];
}

static int brightness_at(double x_m, double z_m) {
    return taken.colours[pixel_at(x_m, 0, z_m)][0];
}

static void paint_shows_the_callers_textures_and_a_lake_its_outline_until_undone(void **state) {
    (void)state;
    enum { SIZE = 8 };
    uint8_t red[SIZE * SIZE][4] = {{0}};
    uint8_t blue[SIZE * SIZE][4] = {{0}};
    uint8_t ridge[SIZE * SIZE][4] = {{0}}; // Its north half faces north, and the other south.
    for (int i = 0; i < SIZE * SIZE; i++) {
        red[i][0] = blue[i][2] = 150;
        ridge[i][0] = 128;
        ridge[i][1] = i < SIZE * SIZE / 2 ? 230 : 26;
    }
    scarp_paint paints[] = {{red[0], ridge[0], SIZE, 16}, {blue[0], .size_px = SIZE}};
    scarp_terrain *terrain = level_ground();
    scarp_renderer_desc desc = {.heights = scarp_terrain_source(terrain),
                                .size_texels = 128,
                                .paints = paints,
                                .paint_count = 2};
    scarp_renderer *renderer = gl_test_renderer(desc, NULL);
    gl_test_target(SHOT_WIDTH_PX, SHOT_HEIGHT_PX);
    const double east_m = 16e4;
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_PAINT, {east_m, 0}, .radius_m = 16});
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_PAINT, {east_m + 20, 0}, 8, .paint = 1});
    const scarp_vec3 outline_m[] = {
        {east_m - 40, 0, -20}, {east_m - 20, 0, -20}, {east_m - 40, 0, 20}};
    must_edit(terrain, (scarp_brush){SCARP_BRUSH_LAKE, .target_m = 3, .path_m = outline_m, 3});
    shot_take_with(&taken, renderer, from_above(east_m, 50), &NOON);
    assert_true(is_pure(pixel_at(east_m, 0, 4), 0) && is_pure(pixel_at(east_m + 20, 0, 0), 2));
    assert_false(is_pure(pixel_at(east_m, 0, 18), 0));
    assert_true(brightness_at(east_m, -4) > brightness_at(east_m, 4) + 30); // The sun is south.
    assert_near(taken.depth_m[pixel_at(east_m - 32, 3, 0)], 47, 0.5);
    assert_near(taken.depth_m[pixel_at(east_m - 28, 3, 0)], 50, 0.01);

    scarp_terrain_undo(terrain);
    shot_take_with(&taken, renderer, from_above(east_m, 50), &NOON);
    assert_false(is_pure(pixel_at(east_m, 0, 4), 0) || is_pure(pixel_at(east_m + 20, 0, 0), 2));
    assert_near(taken.depth_m[pixel_at(east_m - 32, 3, 0)], 50, 0.01);
    scarp_renderer_destroy(renderer);

    scarp_error error;
    paints[1].size_px = 4;
    assert_null(gl_test_renderer(desc, &error));
    assert_contains(error.message, "paints[1].size_px");
    scarp_terrain_destroy(terrain);
}

static void only_a_terrain_with_cover_streams_more_than_its_heights(void **state) {
    (void)state;
    scarp_terrain *terrain = level_ground();
    scarp_source bare = *scarp_terrain_source(terrain);
    bare.cover = NULL;
    int64_t texels[3];
    for (int i = 0; i < 3; i++) {
        must_edit(terrain,
                  (scarp_brush){
                      i < 2 ? SCARP_BRUSH_RAISE : SCARP_BRUSH_HOLE, {0, 0}, 1, .strength = 1e-6});
        scarp_renderer *renderer = shot_renderer(i ? scarp_terrain_source(terrain) : &bare, 64);
        scarp_view view = {{.eye_m.y = 2}, .width_px = 16, .height_px = 9};
        scarp_renderer_load(renderer, &view, &(scarp_look){.shading = SCARP_SHADING_PLAIN}, NULL);
        texels[i] = scarp_renderer_stats(renderer).uploaded_texels;
        scarp_renderer_destroy(renderer);
    }
    assert_true(texels[1] == texels[0] && texels[2] > texels[0]);
    scarp_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_hole_keeps_its_shape_within_a_pixel_at_any_distance),
        gl_test(ground_behind_a_ridge_is_seen_through_a_hole),
        gl_test(a_moving_eye_never_sees_a_hole_where_there_is_none),
        gl_test(paint_shows_the_callers_textures_and_a_lake_its_outline_until_undone),
        gl_test(only_a_terrain_with_cover_streams_more_than_its_heights),
    };
    return run_gl_tests(tests);
}
