// Viewports, tiles, projections and linear light.
#include "support/gl.h"
#include "support/grounds.h"
#include "support/shot.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = SHOT_WIDTH_PX, HEIGHT = SHOT_HEIGHT_PX };

static const scarp_look EVENING = {.time_h = 17, .no_scatter = true, .no_clouds = true};
static const scarp_look PLAIN = {.shading = SCARP_SHADING_PLAIN};
/// Toward the sun, over hills and sea.
static const scarp_view WESTWARD = {
    .camera = {{900, 420, 700}, .yaw_deg = 270}, .width_px = WIDTH, .height_px = HEIGHT};

static hills land = {.spacing_m = 10, .height_m = 300, .filtered = true};
static scarp_renderer *renderer;
static shot first;
static shot second;

static int open_all(void **state) {
    int failed = gl_tests_open(state);
    scarp_source source = hills_source(&land);
    renderer = failed ? NULL : shot_renderer(&source, 128);
    return failed;
}

static int close_all(void **state) {
    scarp_renderer_destroy(renderer);
    return gl_tests_close(state);
}

static void draw(scarp_renderer *own, const scarp_view *view, const scarp_look *look) {
    scarp_error error = {0};
    if (scarp_renderer_load(own, view, look, &error) != SCARP_OK) {
        fail_msg("%s", error.message);
    }
    scarp_renderer_draw(own);
}

static void read_colours(shot *taken) {
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, taken->colours);
}

static void clear_to_red(double depth) {
    glDepthMask(GL_TRUE);
    glClearColor(1, 0, 0, 1);
    glClearDepth(depth);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/// Counts the pixels of `second` within `rect` that differ by more than the dither from those of
/// `first` that are `shift_px` to their left.
static int count_differences(scarp_rect rect, int shift_px) {
    int count = 0;
    for (int i = 0; i < rect.width_px * rect.height_px; i++) {
        int pixel = (rect.y_px + i / rect.width_px) * WIDTH + rect.x_px + i % rect.width_px;
        const uint8_t *a = first.colours[pixel - shift_px];
        const uint8_t *b = second.colours[pixel];
        count += abs(a[0] - b[0]) > 3 || abs(a[1] - b[1]) > 3 || abs(a[2] - b[2]) > 3;
    }
    return count;
}

static void assert_tiles_make_the_picture(scarp_view view, const scarp_look *look) {
    // Zink 22 can lose a scissored clear that a timer query follows. The split screen tests those.
    view.no_clear = true;
    clear_to_red(0);
    shot_take_with(&first, renderer, view, look);
    clear_to_red(0);
    for (int i = 0; i < 6; i++) { // Those at the top and the right overhang.
        view.tile = (scarp_rect){i % 3 * 110, i / 3 * 100, 110, 100};
        view.x_px = view.tile.x_px;
        view.y_px = view.tile.y_px;
        draw(renderer, &view, look);
    }
    read_colours(&second);
    // The CPU mesh finds less hidden ground in a tile, which changes some antialiased edges.
    assert_in_range(count_differences((scarp_rect){0, 0, WIDTH, HEIGHT}, 0), 0, SHOT_PIXELS / 300);
}

static scarp_view from_above(double metres_per_px) {
    double distance_m = 0.5 * HEIGHT * metres_per_px / tan(2.5 * GLM_PI / 180);
    return (scarp_view){.camera = {{900, distance_m, 700}, .pitch_deg = -90, .fov_deg = 5},
                        .orthographic_m = distance_m,
                        .width_px = WIDTH,
                        .height_px = HEIGHT};
}

static void tiles_join_into_the_whole_picture(void **state) {
    (void)state;
    assert_tiles_make_the_picture(WESTWARD, &EVENING);
    assert_tiles_make_the_picture(from_above(3), &EVENING);
}

static void an_orthographic_view_shows_the_data_straight_below_each_pixel(void **state) {
    (void)state;
    scarp_view view = from_above(2);
    view.error_px = 0.1;
    shot_take_with(&first, renderer, view, &PLAIN);
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel += 7) {
        int row = pixel / WIDTH;
        double ground_m = hills_surface_m(&land, 900 + 2 * (pixel % WIDTH + 0.5 - 0.5 * WIDTH),
                                          700 - 2 * (row + 0.5 - 0.5 * HEIGHT));
        assert_near(view.camera.eye_m.y - first.depth_m[pixel], ground_m, 2);
    }
}

static void an_off_centre_projection_shifts_the_picture(void **state) {
    (void)state;
    shot_take_with(&first, renderer, WESTWARD, &PLAIN);
    float px = (float)(1 / SHOT_FOCAL_PX);
    mat4 shifted;
    glm_frustum(-200 * px, 120 * px, -90 * px, 90 * px, 1, 2, shifted);
    scarp_view view = WESTWARD;
    view.projection = shifted[0];
    shot_take_with(&second, renderer, view, &PLAIN);
    assert_in_range(count_differences((scarp_rect){40, 0, WIDTH - 40, HEIGHT}, 40), 0,
                    SHOT_PIXELS / 50);
    assert_true(second.depth_m[0] > 0);

    glm_ortho(-1, 1, -1, 1, 1, 2, shifted);
    scarp_error error;
    assert_int_equal(scarp_renderer_update(renderer, &view, NULL, &error), SCARP_BAD_ARGUMENT);
    assert_non_null(strstr(error.message, "orthographic_m"));
    view = WESTWARD;
    view.tile = (scarp_rect){WIDTH, 0, 8, 8};
    assert_int_equal(scarp_renderer_update(renderer, &view, NULL, &error), SCARP_BAD_ARGUMENT);
    assert_non_null(strstr(error.message, "tile"));
}

static GLuint next_program_name(void) {
    GLuint name = glCreateProgram();
    glDeleteProgram(name);
    return name;
}

static void two_distant_eyes_split_the_screen_and_share_their_programs(void **state) {
    (void)state;
    scarp_view left = WESTWARD;
    left.width_px = WIDTH / 2;
    scarp_view right = left;
    right.x_px = WIDTH / 2;
    right.camera.eye_m.x += 1000.0 * HILLS_PERIOD * land.spacing_m; // The same hills again.
    draw(renderer, &right, &EVENING);
    read_colours(&first);
    draw(renderer, &left, &EVENING);
    shot_read(&second, renderer);
    scarp_rect right_half = {WIDTH / 2, 0, WIDTH / 2, HEIGHT};
    assert_int_equal(count_differences(right_half, 0), 0);

    first = second;
    GLuint name = next_program_name();
    scarp_source source = hills_source(&land);
    scarp_renderer *other = gl_test_renderer(
        (scarp_renderer_desc){.heights = &source, .size_texels = 128, .share = renderer}, NULL);
    clear_to_red(1);
    draw(other, &right, &EVENING);
    scarp_renderer_draw(renderer);
    assert_in_range(next_program_name(), name, name + 1);
    shot_read(&second, other);
    assert_int_equal(count_differences((scarp_rect){0, 0, WIDTH, HEIGHT}, 0), 0);
    assert_near(second.depth_m[40], first.depth_m[40], 0.01 * first.depth_m[40]);
    scarp_renderer_destroy(other);
}

static void with_no_clear_what_is_nearer_stays(void **state) {
    (void)state;
    scarp_view view = WESTWARD;
    shot_take_with(&first, renderer, view, &EVENING);
    view.no_clear = true;
    clear_to_red(1);
    shot_take_with(&second, renderer, view, &EVENING);
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        assert_memory_equal(second.colours[pixel], ((uint8_t[]){255, 0, 0}), 3);
    }
    clear_to_red(0);
    shot_take_with(&second, renderer, view, &EVENING);
    // On a GPU, water is then blended over sRGB colours and not over linear light.
    assert_near(shot_difference(&first, &second), 0, 0.5);
}

static void linear_light_passes_one_and_gives_the_picture_through_the_tone_curve(void **state) {
    (void)state;
    scarp_view view = WESTWARD;
    shot_take_with(&first, renderer, view, &EVENING);
    GLint colour = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &colour);
    glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA16F, WIDTH, HEIGHT);
    view.linear = true;
    draw(renderer, &view, &EVENING);
    static float light[SHOT_PIXELS][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, light);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    double brightest = 0;
    for (int i = 0; i < 4 * SHOT_PIXELS; i++) {
        double x = light[i / 4][i % 4];
        brightest = fmax(brightest, x);
        double shown = x * (6.5 * x + 0.47) / (x * (6.2 * x + 1.6) + 0.06);
        second.colours[i / 4][i % 4] = (uint8_t)lround(255 * fmin(shown, 1));
    }
    assert_true(brightest > 3);
    // Ridges and shores are blended, which differs in linear light.
    assert_in_range(count_differences((scarp_rect){0, 0, WIDTH, HEIGHT}, 0), 0, SHOT_PIXELS / 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(tiles_join_into_the_whole_picture),
        gl_test(an_orthographic_view_shows_the_data_straight_below_each_pixel),
        gl_test(an_off_centre_projection_shifts_the_picture),
        gl_test(two_distant_eyes_split_the_screen_and_share_their_programs),
        gl_test(with_no_clear_what_is_nearer_stays),
        gl_test(linear_light_passes_one_and_gives_the_picture_through_the_tone_curve),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
