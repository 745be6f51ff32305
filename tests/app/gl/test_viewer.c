// Drives the viewer's frame loop with SDL events, as a user would.
#define _POSIX_C_SOURCE 200809L
#include "app/gl/viewer_driver.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/view_command.h"
#include "support/posix.h"

static void the_mouse_steers_and_a_tap_between_frames_still_jumps(void **state) {
    (void)state;
    viewer *app = open_viewer();
    move_mouse(900, 0);
    key(SDL_SCANCODE_W, true);
    run_frames(app, FPS);
    assert_near(app->character.player.velocity_m_s.x, 2.5, 1e-9);
    assert_near(app->view.camera.eye_m.y, 101.7, 1e-9);
    tap(SDL_SCANCODE_SPACE);
    tap(SDL_SCANCODE_ESCAPE);
    move_mouse(500, 0);
    run_frames(app, 4);
    assert_near(app->view.camera.eye_m.y, 102.6, 0.01);
    assert_near(app->view.camera.yaw_deg, 90, 1e-9);
    assert_true(viewer_close(app, NULL));
}

static void the_gpu_mesh_shows_a_steady_antialiased_landscape(void **state) {
    (void)state;
    settings.scene.drawing.look = (scarp_look){.time_h = 10, .no_clouds = true, .no_scatter = true};
    settings.scene.drawing.mesh = SCARP_MESH_GPU;
    settings.no_overlay = true;
    viewer *app = open_viewer();
    app->input.next.controls.pitch_deg = 0;
    uint8_t frames[2][18][32][4];
    for (int i = 0; i < 2; i++) {
        run_frames(app, 3);
        glReadPixels(0, 0, 32, 18, GL_RGBA, GL_UNSIGNED_BYTE, frames[i]);
    }
    scarp_stats stats = scarp_renderer_stats(app->world.renderer);
    assert_true(stats.mesh == SCARP_MESH_GPU && app->world.view.antialias);
    assert_true(stats.gpu_pass_ms[SCARP_PASS_LIGHT] > 0);
    const uint8_t *sky = frames[1][17][3];
    const uint8_t *ground = frames[1][1][3];
    assert_true(sky[2] > sky[0] + 30 && ground[2] < sky[2] - 40);
    assert_near(ground[1], frames[0][1][3][1], 6);
    assert_true(viewer_close(app, NULL));
}

static void a_gamepad_walks_and_turns_and_may_be_unplugged(void **state) {
    (void)state;
    viewer *app = open_viewer();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(index);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32768);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 3000); // Within the dead zone.
    run_frames(app, 5);
    assert_near(app->character.player.velocity_m_s.z, -2.5, 1e-9);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 32767);
    run_frames(app, 5);
    assert_near(app->view.camera.yaw_deg, 55, 1e-6);
    SDL_JoystickClose(pad);
    SDL_JoystickDetachVirtual(index);
    run_frames(app, FPS + 2);
    assert_near(app->character.player.velocity_m_s.z, 0, 0);
    assert_true(viewer_close(app, NULL));
}

static void every_panel_draws_and_a_click_on_the_minimap_goes_there(void **state) {
    (void)state;
    settings.scene.drawing.view.width_px = 864;
    settings.scene.drawing.view.height_px = 270;
    viewer *app = open_viewer();
    const SDL_Scancode keys[] = {SDL_SCANCODE_TAB, SDL_SCANCODE_F3,     SDL_SCANCODE_L,
                                 SDL_SCANCODE_B,   SDL_SCANCODE_ESCAPE, SDL_SCANCODE_V,
                                 SDL_SCANCODE_X};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        tap(keys[i]);
    }
    run_frames(app, 1);
    uint8_t panel[4];
    glReadPixels(16, 270 - 20, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, panel);
    assert_true(panel[0] < 100 && panel[2] < 100); // Darker than any sky.
    rect map = app->overlay.map.box;
    click((int)(map.x + map.width / 4), (int)(map.y + map.height * 3 / 4));
    tap(SDL_SCANCODE_F12);
    run_frames(app, 1);
    assert_near(app->character.player.feet_m.x, 16, 1);
    assert_near(app->character.player.feet_m.z, 48, 1);
    free(read_bytes("scarp-001.png", NULL));
    assert_true(viewer_close(app, NULL));
}

#ifdef SCARP_GDAL_LIBRARY
// gdalinfo puts the middle of the file's 403 by 344 samples at this latitude and longitude.
static void a_start_in_degrees_lands_on_the_sample_that_gdal_names(void **state) {
    (void)state;
    settings.camera.place = (place_option){true, .degrees = {36.5895833, -84.2458333}};
    settings.scene.reading = (scarp_dataset_desc){0};
    const char *path = SCARP_SOURCE_DIR "/data/jacksboro.tif";
    viewer *app =
        viewer_open(&settings, &(invocation){.operands = &path, .operand_count = 1}, NULL);
    assert_non_null(app);
    scarp_vec2 spacing_m = scarp_dataset_describe(app->world.dataset).spacing_m;
    assert_near(app->character.player.feet_m.x / spacing_m.x, 201, 0.001);
    assert_near(app->character.player.feet_m.z / spacing_m.z, 171.5, 0.001);
    assert_true(viewer_close(app, NULL));
}
#endif

static void a_typed_place_is_gone_to_and_its_letters_press_no_keys(void **state) {
    (void)state;
    settings.scene.drawing.view.width_px = 480;
    settings.scene.drawing.view.height_px = 270;
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_F);
    type("10, 50é");
    tap(SDL_SCANCODE_RETURN);
    run_frames(app, 1);
    assert_true(widgets_have_keys() && !app->input.next.controls.fly);
    tap(SDL_SCANCODE_END);
    tap(SDL_SCANCODE_BACKSPACE);
    tap(SDL_SCANCODE_RETURN);
    run_frames(app, 1);
    assert_near(app->character.player.feet_m.x, 10, 0);
    assert_near(app->character.player.feet_m.z, 50, 0);
    assert_true(viewer_close(app, NULL));
}

static void shift_and_space_climb_hundreds_of_metres_and_f_lands_again(void **state) {
    (void)state;
    settings.fps = 4;
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_F);
    key(SDL_SCANCODE_LSHIFT, true);
    key(SDL_SCANCODE_SPACE, true);
    run_frames(app, 12);
    assert_in_range(app->character.player.feet_m.y - 100, 150, 500);
    key(SDL_SCANCODE_SPACE, false);
    tap(SDL_SCANCODE_F);
    run_frames(app, 6); // A fall would take over 5 seconds.
    assert_true(app->character.player.on_ground && !app->input.next.controls.fly);
    assert_true(viewer_close(app, NULL));
}

static void the_copied_command_draws_the_same_picture_through_a_shell(void **state) {
    (void)state;
    skip_on_windows(); // The shell is bash.
    const char *name = "it's $(a) \033[2J.r32";
    assert_int_equal(rename("flat.r32", name), 0);
    settings.screenshot = "seen.png";
    settings.no_overlay = true;
    settings.scene.drawing.look.haze = 1;
    viewer *app =
        viewer_open(&settings, &(invocation){.operands = &name, .operand_count = 1}, NULL);
    assert_non_null(app);
    app->input.mouse_captured = true;
    app->look.time_h = 9 + 1 / 7.0;
    tap(SDL_SCANCODE_EQUALS);
    move_mouse(333, 37);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 9}});
    run_frames(app, 1);
    assert_near(app->view.camera.fov_deg, 8.862, 0.001); // 2 atan(tan 30° / 1.25^9)
    shortcut(SDLK_q);
    run_frames(app, 1);
    char *line = view_command(app);
    assert_true(viewer_close(app, NULL));
    assert_null(strchr(line, '\033'));
    assert_contains(line, " --time 9:8.571428571429");
    char script[2048];
    snprintf(script, sizeof script, "%s render %s -o drawn.png", SCARP_PROGRAM,
             line + strlen("scarp view"));
    free(line);
    write_text("copied.sh", script);
    assert_int_equal(system("bash copied.sh && cmp seen.png drawn.png"), 0); // NOLINT(cert-env33-c)
}

static void debug_keys_need_the_developer_view_and_the_torch_needs_the_dark(void **state) {
    (void)state;
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_X);
    run_frames(app, 1);
    assert_false(app->view.frozen || viewer_torch_is_lit(app));
    tap(SDL_SCANCODE_F3);
    tap(SDL_SCANCODE_X);
    app->look.time_h = 22;
    run_frames(app, 1);
    assert_true(app->view.frozen && viewer_torch_is_lit(app));
    assert_true(viewer_close(app, NULL));
}

static void each_press_of_y_adds_a_keyframe(void **state) {
    (void)state;
    settings.keyframes = "keys.csv";
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_Y);
    tap(SDL_SCANCODE_Y);
    run_frames(app, 1);
    assert_true(viewer_close(app, NULL));
    char *keys = read_bytes("keys.csv", NULL);
    assert_contains(keys, "\n4,32.000,101.700,32.000,");
    free(keys);
}

#ifdef SCARP_GDAL_LIBRARY
static void dropped_tracks_are_flown_and_copied_and_a_bad_file_keeps_them(void **state) {
    (void)state;
    settings.start.count = 0;
    settings.camera.place = (place_option){true, .degrees = {36.6, -84.25}};
    settings.camera.look_deg.count = 1;
    settings.scene.reading = (scarp_dataset_desc){0};
    settings.fps = 1;
    const char *path = SCARP_SOURCE_DIR "/data/jacksboro.tif";
    viewer *app =
        viewer_open(&settings, &(invocation){.operands = &path, .operand_count = 1}, NULL);
    assert_non_null(app);
    write_text("east.geojson",
               "{\"type\": \"LineString\", \"coordinates\": [[-84.3, 36.6], [-84.297, 36.6]]}");
    write_text("hut.csv", "name,lat,lon\nHut,36.6,-84.3\n");
    drop("east.geojson");
    drop("hut.csv");
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
    finish_loading(app);
    drop("missing.gpx");
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
    tap(SDL_SCANCODE_R);
    key(SDL_SCANCODE_LSHIFT, true);
    run_frames(app, 6);
    assert_false(app->flight.is_flying);
    assert_near(app->flight.along_m, 268.4, 0.1); // By PROJ's geod.
    assert_near(app->view.camera.yaw_deg, 90, 1);
    assert_int_equal(app->route.point_count, 1);
    char *line = view_command(app);
    assert_contains(line, " --track east.geojson --track hut.csv ");
    free(line);
    assert_true(viewer_close(app, NULL));
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        viewer_test(the_mouse_steers_and_a_tap_between_frames_still_jumps),
        viewer_test(the_gpu_mesh_shows_a_steady_antialiased_landscape),
        viewer_test(a_gamepad_walks_and_turns_and_may_be_unplugged),
#ifdef SCARP_GDAL_LIBRARY
        viewer_test(a_start_in_degrees_lands_on_the_sample_that_gdal_names),
#endif
        viewer_test(a_typed_place_is_gone_to_and_its_letters_press_no_keys),
        viewer_test(shift_and_space_climb_hundreds_of_metres_and_f_lands_again),
        viewer_test(the_copied_command_draws_the_same_picture_through_a_shell),
        viewer_test(debug_keys_need_the_developer_view_and_the_torch_needs_the_dark),
        viewer_test(each_press_of_y_adds_a_keyframe),
#ifdef SCARP_GDAL_LIBRARY
        viewer_test(dropped_tracks_are_flown_and_copied_and_a_bad_file_keeps_them),
#endif
        viewer_test(every_panel_draws_and_a_click_on_the_minimap_goes_there),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
