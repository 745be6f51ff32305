// The viewer's recordings and replays.
#define _POSIX_C_SOURCE 200809L
#include "app/gl/viewer_driver.h"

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
    assert_true(recorder_open(&recording, "swim.csv", 0, NULL));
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
static void check_stored_recording(const char *path) {
    settings.start.count = 0;
    settings.replay = path;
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

static void a_stored_recording_of_each_version_still_plays_and_is_traced(void **state) {
    (void)state;
    check_stored_recording(SCARP_SOURCE_DIR "/tests/app/samples/recording_v1.csv");
    check_stored_recording(SCARP_SOURCE_DIR "/tests/app/samples/recording_v2.csv");
    check_stored_recording(SCARP_SOURCE_DIR "/tests/app/samples/recording_v3.csv");
}

static void a_replay_opens_in_the_world_that_it_was_recorded_in(void **state) {
    (void)state;
    settings.start.count = 0;
    settings.record = "new.csv";
    const char *const replays[] = {NULL, "new.csv",
                                   SCARP_SOURCE_DIR "/tests/app/samples/recording_v2.csv"};
    for (int i = 0; i < 3; i++) {
        settings.replay = replays[i];
        viewer *app = viewer_open(&settings, &(invocation){0}, NULL);
        assert_non_null(app);
        run_frames(app, 1);
        assert_int_equal(app->world.version, i < 2 ? 2 : 1);
        assert_true(viewer_close(app, NULL));
        settings.record = NULL;
    }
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
    write_text("new.csv", "t,forward,strafe,yaw,pitch,run,jump,version\n0,0,0,0,0,0,0,4\n");
    settings.replay = "new.csv";
    assert_null(try_to_open(&error));
    assert_contains(error.message, "version 4");
}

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
        viewer_test(a_recording_replays_to_the_same_place_at_another_frame_rate),
        viewer_test(a_trunk_stops_a_walk_and_its_recording_but_not_a_version_1_replay),
        viewer_test(a_swim_is_recorded_and_replays_with_no_water_drawn),
        viewer_test(a_stored_recording_of_each_version_still_plays_and_is_traced),
        viewer_test(a_replay_opens_in_the_world_that_it_was_recorded_in),
        viewer_test(a_newer_recording_and_a_start_off_the_terrain_are_refused),
        viewer_test(a_start_on_a_cliff_holds_until_the_first_move_and_replays_so),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
