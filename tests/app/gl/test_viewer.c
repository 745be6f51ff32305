// Drives the viewer's frame loop with SDL events, as a user would.
#define _POSIX_C_SOURCE 200809L
#include "app/viewer/frame_loop.h"
#include "app/viewer/view_command.h"
#include "support/gl.h"
#include "support/run.h"

#include <SDL.h>
#include <signal.h>
#include <sys/resource.h>

enum { SIDE = 65, FPS = 10 };

static view_settings settings;
static char notes[4096];

static void keep_note(void *user, const char *line) {
    (void)user;
    SDL_strlcat(notes, line, sizeof notes);
}

/// A plateau 64 m square and 100 m high, with a start in its middle.
static int set_up(void **state) {
    (void)state;
    float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = 100;
    }
    write_bytes("flat.r32", heights_m, sizeof heights_m);
    settings = (view_settings){.start = {2, {32, 32}}, .fps = FPS, .headless = true};
    settings.scene.reading.dataset.spacing_m = (scarp_vec2){1, 1};
    settings.scene.drawing = (drawing_options){.view = {.camera.fov_deg = 60,
                                                        .width_px = 32,
                                                        .height_px = 18,
                                                        .error_px = 2,
                                                        .exaggeration = 1},
                                               .look.shading = SCARP_SHADING_PLAIN};
    notes[0] = '\0';
    return 0;
}

static void run_frames(viewer *app, int count) {
    for (int i = 0; i < count && !app->quitting; i++) {
        scarp_error error;
        if (!viewer_frame(app, &error)) {
            fail_msg("%s", error.message);
        }
    }
    assert_int_equal(gl_test_take_errors(), 0);
}

static viewer *try_to_open(scarp_error *error) {
    return viewer_open(&settings,
                       &(invocation){(const char *[]){"flat.r32"}, 1, .reporter.note = keep_note},
                       error);
}

static viewer *open_viewer(void) {
    scarp_error error;
    viewer *app = try_to_open(&error);
    if (!app) {
        fail_msg("%s", error.message);
    }
    app->input.mouse_captured = true;
    if (!settings.replay) {
        app->input.next.controls.yaw_deg = 0;
    }
    run_frames(app, 1);
    return app;
}

static void key(SDL_Scancode code, bool down) {
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}});
}

static void tap(SDL_Scancode code) {
    key(code, true);
    key(code, false);
}

static void shortcut(SDL_Keycode letter) {
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = letter, .mod = KMOD_LCTRL}}});
}

static void move_mouse(int right_px, int down_px) {
    SDL_PushEvent(
        &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = right_px, .yrel = down_px}});
}

static void click(int x_px, int y_px) {
    SDL_MouseButtonEvent button = {
        .type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = x_px, .y = y_px};
    SDL_PushEvent(&(SDL_Event){.button = button});
    button.type = SDL_MOUSEBUTTONUP;
    SDL_PushEvent(&(SDL_Event){.button = button});
}

/// Raises the ground ahead by one dab, and returns where.
static scarp_vec2 dab(viewer *app) {
    move_mouse(0, 100);
    tap(SDL_SCANCODE_B);
    click(0, 0);
    run_frames(app, 1);
    return app->editor.brush.centre_m;
}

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

static void a_recording_replays_to_the_same_place_at_another_frame_rate(void **state) {
    (void)state;
    settings.record = "walk.csv";
    settings.braking = 1 + SCARP_BRAKING_LINEAR;
    viewer *app = open_viewer();
    const SDL_Scancode keys[] = {SDL_SCANCODE_W, SDL_SCANCODE_D,    SDL_SCANCODE_SPACE,
                                 SDL_SCANCODE_F, SDL_SCANCODE_LEFT, SDL_SCANCODE_LSHIFT};
    uint64_t seed = 5;
    for (int frame = 0; frame < 50; frame++) {
        key(keys[random_int(&seed, 0, 5)], random_int(&seed, 0, 1));
        move_mouse((int)random_int(&seed, -300, 300), (int)random_int(&seed, -30, 30));
        app->input.next.teleports = frame == 20;
        app->input.next.teleport_m = (scarp_vec3){100 / 3.0, NAN, 20};
        run_frames(app, 1);
    }
    app->input.next.controls.fly = true;
    key(SDL_SCANCODE_SPACE, true);
    run_frames(app, 5);
    scarp_vec3 recorded_m = app->character.player.feet_m;
    assert_true(viewer_close(app, NULL));

    settings = (view_settings){settings.scene, .replay = "walk.csv", .fps = 3.7, .headless = true};
    app = open_viewer();
    run_frames(app, 100);
    assert_true(app->quitting);
    assert_true(recorded_m.y > 101);
    assert_memory_equal(&app->character.player.feet_m, &recorded_m, sizeof recorded_m);
    assert_true(viewer_close(app, NULL));
}

static void a_trunk_stops_a_walk_and_its_recording_but_not_a_version_1_replay(void **state) {
    (void)state;
    settings.record = "walk.csv";
    viewer *app = open_viewer();
    app->look = (scarp_look){.quality = SCARP_QUALITY_LOW, .high_m = 2000};
    scarp_scatter_item tree;
    assert_true(scarp_scatter_list(app->scatter, &app->look, (scarp_area){{4, 4}, {60, 60}}, &tree,
                                   1, NULL) > 0);
    assert_true(tree.kind <= SCARP_SCATTER_OAK);
    scarp_vec3 from_m = {tree.foot_m.x, NAN, tree.foot_m.z + 1};
    app->input.next.teleports = true;
    app->input.next.teleport_m = from_m;
    key(SDL_SCANCODE_W, true);
    run_frames(app, FPS);
    scarp_vec3 recorded_m = app->character.player.feet_m;
    assert_near(recorded_m.z, tree.foot_m.z + tree.radius_m + 0.3, 1e-6);
    assert_true(viewer_close(app, NULL));

    char old[200];
    snprintf(old, sizeof old,
             "t,forward,strafe,yaw,pitch,run,jump,x,z,version\n0,1,0,0,0,0,0,%.17g,%.17g,1\n1,1,0,"
             "0,0,0,0,,,\n",
             from_m.x, from_m.z);
    write_text("old.csv", old);
    for (int is_old = 0; is_old < 2; is_old++) {
        settings = (view_settings){settings.scene, .replay = is_old ? "old.csv" : "walk.csv",
                                   .fps = 1, .headless = true};
        app = open_viewer();
        app->look =
            (scarp_look){.quality = SCARP_QUALITY_LOW, .high_m = 2000, .no_scatter = !is_old};
        run_frames(app, 3);
        // 2.5 m, less 0.174 m in gaining speed.
        assert_near(app->character.player.feet_m.z, is_old ? from_m.z - 2.326 : recorded_m.z,
                    is_old ? 0.02 : 0);
        assert_true(viewer_close(app, NULL));
    }
}

static void a_swim_is_recorded_and_replays_with_no_water_drawn(void **state) {
    (void)state;
    character actor = {.player.feet_m = {32, 100, 32}};
    recorder recording;
    assert_true(recorder_open(&recording, "swim.csv", NULL));
    for (; actor.ticks < 24; actor.ticks++) {
        recorder_note(&recording, &actor,
                      &(tick_input){.swims = true, .water_m = actor.ticks < 12 ? 0 : 110});
    }
    assert_true(recorder_close(&recording, &actor, NULL));

    settings.replay = "swim.csv";
    viewer *app = open_viewer();
    run_frames(app, 1);
    assert_near(app->character.player.feet_m.y, 100, 0);
    run_frames(app, 1);
    assert_near(app->character.player.feet_m.y, 109.3, 1e-9);
    assert_true(viewer_close(app, NULL));
}

// The sample walks east from (20, 20) for a second, is put at (30, 5), and rises for half a second.
static void a_stored_version_1_recording_still_plays_and_is_traced(void **state) {
    (void)state;
    settings.start.count = 0;
    settings.replay = SCARP_SOURCE_DIR "/tests/app/samples/recording_v1.csv";
    settings.trace = "trace.csv";
    viewer *app = open_viewer();
    run_frames(app, 100);
    assert_true(viewer_close(app, NULL));
    const table_column columns[] = {{"t", .max = 9},
                                    {"x", .max = 64},
                                    {"y", .max = 999},
                                    {"ground_y", .max = 999},
                                    {"flame_heading_deg", .max = 360},
                                    {0}};
    table trace;
    assert_true(table_read(&trace, "trace.csv", columns, NULL));
    assert_int_equal(trace.row_count, 3 * FPS + 1);
    assert_near(table_row(&trace, 9)[4], 270, 0.01);
    // 2.5 m, less 0.174 m in gaining speed at 18 m/s^2, and 0.313 m in losing it at 10 m/s^2.
    assert_near(table_row(&trace, 19)[1], 22.639, 0.005);
    assert_near(table_row(&trace, 30)[1], 30, 1e-6);
    assert_true(table_row(&trace, 30)[2] > table_row(&trace, 30)[3] + 3);
    table_free(&trace);
}

static void a_newer_recording_and_a_start_off_the_terrain_are_refused(void **state) {
    (void)state;
    scarp_error error;
    settings.start.values[0] = 65;
    assert_null(try_to_open(&error));
    assert_contains(error.message, "spans 0,0 to 64,64");
    settings.start.count = 0;
    settings.camera.place.given = true;
    assert_null(try_to_open(&error));
    assert_contains(error.message, "not georeferenced");
    write_text("new.csv", "t,forward,strafe,yaw,pitch,run,jump,version\n0,0,0,0,0,0,0,3\n");
    settings.replay = "new.csv";
    assert_null(try_to_open(&error));
    assert_contains(error.message, "version 3");
}

static void edits_undo_and_are_saved_on_quitting_and_come_back(void **state) {
    (void)state;
    settings.scene.drawing.edits_path = "mine.edits";
    viewer *app = open_viewer();
    scarp_vec2 at_m = dab(app);
    double raised_m = scarp_terrain_height_m(app->world.terrain, at_m);
    assert_true(raised_m > 100.02);
    shortcut(SDLK_z);
    run_frames(app, 1);
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), 100, 0);
    shortcut(SDLK_y);
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    run_frames(app, 1);
    assert_true(app->quitting);
    assert_true(viewer_close(app, NULL));
    app = open_viewer();
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), raised_m, 0);
    assert_true(viewer_close(app, NULL));
}

static void a_dragged_road_and_a_lake_are_one_stroke_each_and_show_on_the_minimap(void **state) {
    (void)state;
    settings.scene.drawing.edits_path = "road.edits";
    settings.scene.drawing.view.width_px = 480;
    settings.scene.drawing.view.height_px = 270;
    viewer *app = open_viewer();
    scarp_terrain *terrain = app->world.terrain;
    tap(SDL_SCANCODE_TAB);
    tap(SDL_SCANCODE_J);
    for (int i = 0; i <= SCARP_BRUSH_ROAD; i++) {
        tap(SDL_SCANCODE_B);
    }
    move_mouse(0, 100);
    SDL_PushEvent(&(SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}});
    run_frames(app, 1);
    scarp_vec2 from_m = app->editor.brush.centre_m;
    move_mouse(900, 0);
    run_frames(app, 1);
    scarp_vec2 to_m = app->editor.brush.centre_m;
    scarp_vec2 middle_m = {(from_m.x + to_m.x) / 2, (from_m.z + to_m.z) / 2};
    const uint8_t *shown =
        app->overlay.map.job.rgba[lround(middle_m.z) * COARSE_GRID_SIDE + lround(middle_m.x)];
    int unpainted = shown[1];
    SDL_PushEvent(&(SDL_Event){.button = {.type = SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}});
    run_frames(app, 1);
    assert_int_equal(scarp_terrain_cover(terrain, middle_m).paint, 1);
    assert_int_not_equal(shown[1], unpainted);
    for (int i = SCARP_BRUSH_ROAD; i < SCARP_BRUSH_LAKE; i++) {
        tap(SDL_SCANCODE_B);
    }
    click(0, 0);
    run_frames(app, 2);
    assert_true(scarp_terrain_cover(terrain, to_m).lake_m > scarp_terrain_height_m(terrain, to_m));
    shortcut(SDLK_z);
    shortcut(SDLK_z);
    run_frames(app, 1);
    assert_int_equal(shown[1], unpainted);
    assert_false(scarp_terrain_undo(terrain));
    assert_true(viewer_close(app, NULL));
}

static void edits_with_no_usable_file_go_to_a_new_one_that_is_named(void **state) {
    (void)state;
    write_text("scarp-001.edits", "someone else's");
    settings.scene.drawing.edits_path = "no folder/mine.edits";
    viewer *app = open_viewer();
    dab(app);
    assert_true(viewer_close(app, NULL));
    assert_contains(notes, "--edits scarp-002.edits");
    free(read_bytes("scarp-002.edits", NULL));
}

static void edits_that_another_viewer_saved_meanwhile_are_not_overwritten(void **state) {
    (void)state;
    settings.scene.drawing.edits_path = "shared.edits";
    viewer *app = open_viewer();
    dab(app);
    write_text("shared.edits", "theirs");
    assert_true(viewer_close(app, NULL));
    assert_contains(notes, "--edits scarp-");
    char *kept = read_bytes("shared.edits", NULL);
    assert_string_equal(kept, "theirs");
    free(kept);
}

static void on_a_full_disk_quitting_takes_asking_twice_and_fails(void **state) {
    (void)state;
    setenv("XDG_DATA_HOME", ".", 1);
    viewer *app = open_viewer();
    dab(app);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, before.rlim_max});
    viewer_ask_to_quit(app);
    bool quit_at_once = app->quitting;
    viewer_ask_to_quit(app);
    bool quit_at_last = app->quitting;
    scarp_error error;
    bool closed = viewer_close(app, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_true(!quit_at_once && quit_at_last && !closed);
    assert_contains(error.message, "the edits could not be saved");
}

static void every_panel_draws_and_a_click_on_the_minimap_goes_there(void **state) {
    (void)state;
    settings.scene.drawing.view.width_px = 864;
    settings.scene.drawing.view.height_px = 270;
    viewer *app = open_viewer();
    const SDL_Scancode keys[] = {SDL_SCANCODE_TAB,    SDL_SCANCODE_L, SDL_SCANCODE_B,
                                 SDL_SCANCODE_ESCAPE, SDL_SCANCODE_H, SDL_SCANCODE_V,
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
    settings.camera.place = (place_option){true, {36.5895833, -84.2458333}};
    settings.scene.reading = (reading_options){0};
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

static void a_stroke_is_saved_as_it_ends_and_offered_after_a_crash(void **state) {
    (void)state;
    viewer *app = open_viewer();
    assert_false(app->shows_offer);
    scarp_vec2 at_m = dab(app);
    run_frames(app, 1);
    assert_false(scarp_terrain_has_unsaved_edits(app->world.terrain));
    double raised_m = scarp_terrain_height_m(app->world.terrain, at_m);
    app->recovery = (recovery){0}; // A crash would not reach `recovery_end`.
    assert_true(viewer_close(app, NULL));

    settings.scene.drawing.edits_path = "other.edits";
    app = open_viewer();
    assert_contains(notes, "ended early; Ctrl+R or --edits /");
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), 100, 0);
    move_mouse(900, 0);
    dab(app);
    shortcut(SDLK_r);
    run_frames(app, 1);
    assert_true(raised_m > 100.02);
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), raised_m, 0);
    assert_true(viewer_close(app, NULL));
    assert_true(path_exists("other.edits"));

    app = open_viewer();
    assert_false(app->shows_offer);
    assert_true(viewer_close(app, NULL));
}

static void type(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

static void a_typed_place_is_gone_to_and_its_letters_press_no_keys(void **state) {
    (void)state;
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_RETURN);
    tap(SDL_SCANCODE_F);
    type("10, 50é");
    tap(SDL_SCANCODE_RETURN);
    run_frames(app, 1);
    assert_true(app->is_asking && !app->input.next.controls.fly);
    tap(SDL_SCANCODE_BACKSPACE);
    tap(SDL_SCANCODE_RETURN);
    run_frames(app, 1);
    assert_near(app->character.player.feet_m.x, 10, 0);
    assert_near(app->character.player.feet_m.z, 50, 0);
    assert_true(viewer_close(app, NULL));
}

static void shift_and_space_climb_hundreds_of_metres_in_three_seconds(void **state) {
    (void)state;
    settings.fps = 4;
    viewer *app = open_viewer();
    tap(SDL_SCANCODE_F);
    key(SDL_SCANCODE_LSHIFT, true);
    key(SDL_SCANCODE_SPACE, true);
    run_frames(app, 12);
    assert_in_range(app->character.player.feet_m.y - 100, 150, 500);
    assert_true(viewer_close(app, NULL));
}

static void the_copied_command_draws_the_same_picture_through_a_shell(void **state) {
    (void)state;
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
static void drop(const char *path) {
    SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}});
} // NOLINT(clang-analyzer-unix.Malloc): whoever takes the event frees its name.

static void a_dropped_track_is_flown_to_its_end_and_a_bad_file_keeps_it(void **state) {
    (void)state;
    settings.start.count = 0;
    settings.camera.place = (place_option){true, {36.6, -84.25}};
    settings.camera.look_deg.count = 1;
    settings.scene.reading = (reading_options){0};
    settings.fps = 1;
    const char *path = SCARP_SOURCE_DIR "/data/jacksboro.tif";
    viewer *app =
        viewer_open(&settings, &(invocation){.operands = &path, .operand_count = 1}, NULL);
    assert_non_null(app);
    write_text("east.geojson",
               "{\"type\": \"LineString\", \"coordinates\": [[-84.3, 36.6], [-84.297, 36.6]]}");
    drop("east.geojson");
    drop("flat.r32");
    tap(SDL_SCANCODE_R);
    key(SDL_SCANCODE_LSHIFT, true);
    run_frames(app, 6);
    assert_false(app->flight.is_flying);
    assert_near(app->flight.along_m, 268.4, 0.1); // By PROJ's geod.
    assert_near(app->view.camera.yaw_deg, 90, 1);
    assert_true(viewer_close(app, NULL));
}
#endif

#define viewer_test(test) cmocka_unit_test_setup(test, set_up)

static void a_start_on_a_cliff_holds_until_the_first_move_and_replays_so(void **state) {
    (void)state;
    float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = (float)(2 * (i % SIDE));
    }
    write_bytes("flat.r32", heights_m, sizeof heights_m);
    settings.record = "cliff.csv";
    viewer *app = open_viewer();
    app->is_anchored = true; // As by --lat-lon.
    run_frames(app, 3);
    assert_near(app->character.player.feet_m.x, 32, 0);
    tap(SDL_SCANCODE_SPACE);
    run_frames(app, 3);
    scarp_vec3 slid_m = app->character.player.feet_m;
    assert_true(slid_m.x < 31.9);
    assert_true(viewer_close(app, NULL));

    settings.record = NULL;
    settings.replay = "cliff.csv";
    app = open_viewer();
    run_frames(app, 100);
    assert_memory_equal(&app->character.player.feet_m, &slid_m, sizeof slid_m);
    assert_true(viewer_close(app, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        viewer_test(the_mouse_steers_and_a_tap_between_frames_still_jumps),
        viewer_test(a_gamepad_walks_and_turns_and_may_be_unplugged),
        viewer_test(a_recording_replays_to_the_same_place_at_another_frame_rate),
        viewer_test(a_trunk_stops_a_walk_and_its_recording_but_not_a_version_1_replay),
        viewer_test(a_swim_is_recorded_and_replays_with_no_water_drawn),
        viewer_test(a_stored_version_1_recording_still_plays_and_is_traced),
        viewer_test(a_newer_recording_and_a_start_off_the_terrain_are_refused),
#ifdef SCARP_GDAL_LIBRARY
        viewer_test(a_start_in_degrees_lands_on_the_sample_that_gdal_names),
#endif
        viewer_test(edits_undo_and_are_saved_on_quitting_and_come_back),
        viewer_test(a_dragged_road_and_a_lake_are_one_stroke_each_and_show_on_the_minimap),
        viewer_test(edits_with_no_usable_file_go_to_a_new_one_that_is_named),
        viewer_test(edits_that_another_viewer_saved_meanwhile_are_not_overwritten),
        viewer_test(on_a_full_disk_quitting_takes_asking_twice_and_fails),
        viewer_test(a_typed_place_is_gone_to_and_its_letters_press_no_keys),
        viewer_test(shift_and_space_climb_hundreds_of_metres_in_three_seconds),
        viewer_test(the_copied_command_draws_the_same_picture_through_a_shell),
        viewer_test(each_press_of_y_adds_a_keyframe),
#ifdef SCARP_GDAL_LIBRARY
        viewer_test(a_dropped_track_is_flown_to_its_end_and_a_bad_file_keeps_it),
#endif
        viewer_test(every_panel_draws_and_a_click_on_the_minimap_goes_there),
        viewer_test(a_stroke_is_saved_as_it_ends_and_offered_after_a_crash),
        viewer_test(a_start_on_a_cliff_holds_until_the_first_move_and_replays_so),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
