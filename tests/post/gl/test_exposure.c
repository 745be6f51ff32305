#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"

static const scarp_look MORNING = {.time_h = 10,
                                   .ground = SCARP_GROUND_TEMPERATE,
                                   .high_m = 1000,
                                   .no_clouds = true,
                                   .no_scatter = true};
static const scarp_view DOWNWARD = {
    {{0, 130, 0}, .pitch_deg = -80}, SHOT_WIDTH_PX, SHOT_HEIGHT_PX, .error_px = 1};

static shot first;
static shot second;

static void fill_grey(void *user, int level, scarp_box box, void *texels) {
    (void)level;
    uint8_t grey = *(uint8_t *)user;
    uint8_t(*colour)[4] = texels;
    for (int64_t i = 0; i < (box.max.x - box.min.x) * (box.max.z - box.min.z); i++) {
        colour[i][0] = colour[i][1] = colour[i][2] = grey;
        colour[i][3] = 255;
    }
}

static scarp_renderer *on_grey_ground(uint8_t grey) {
    static plane ground = {{10, 10}, .height_m = 100};
    static uint8_t shown;
    shown = grey;
    scarp_source heights = plane_source(&ground);
    scarp_source imagery = {.fill = fill_grey, .user = &shown, .spacing_m = {0.5, 0.5}};
    gl_test_target(SHOT_WIDTH_PX, SHOT_HEIGHT_PX);
    return gl_test_renderer(
        (scarp_renderer_desc){.heights = &heights, .imagery = &imagery, .size_texels = 128}, NULL);
}

static double brightness(const shot *taken) {
    return shot_contrast_of(taken, 0, SHOT_HEIGHT_PX - 1).mean;
}

static void dark_ground_is_lifted_but_stays_the_darker(void **state) {
    (void)state;
    scarp_renderer *renderer = on_grey_ground(40);
    shot_take_with(&first, renderer, DOWNWARD, &MORNING);
    scarp_view map = DOWNWARD; // An orthographic view is not metered.
    map.orthographic_m = 30;
    shot_take_with(&second, renderer, map, &MORNING);
    assert_true(brightness(&first) > 1.3 * brightness(&second));
    scarp_renderer_destroy(renderer);
    renderer = on_grey_ground(110);
    shot_take_with(&second, renderer, DOWNWARD, &MORNING);
    assert_true(brightness(&first) < brightness(&second) - 10);
    scarp_renderer_destroy(renderer);
}

static void a_live_view_moves_one_way_to_the_exposure_of_a_still(void **state) {
    (void)state;
    scarp_renderer *renderer = on_grey_ground(40);
    shot_take_with(&first, renderer, DOWNWARD, &MORNING);
    scarp_view skyward = DOWNWARD;
    skyward.camera.pitch_deg = 60;
    shot_take_with(&second, renderer, skyward, &MORNING);
    int frame = 0;
    for (double before = 0; before < brightness(&first) - 1; frame++) {
        assert_int_equal(scarp_renderer_update(renderer, &DOWNWARD, &MORNING, NULL), SCARP_OK);
        scarp_renderer_draw(renderer);
        shot_read(&second, renderer);
        assert_true(frame < 5000 && brightness(&second) > before - 0.5);
        before = brightness(&second);
    }
    assert_true(frame > 1);
    shot_take_with(&second, renderer, DOWNWARD, &MORNING);
    assert_near(shot_difference(&first, &second), 0, 0.05);
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(dark_ground_is_lifted_but_stays_the_darker),
        gl_test(a_live_view_moves_one_way_to_the_exposure_of_a_still),
    };
    return run_gl_tests(tests);
}
