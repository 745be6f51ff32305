// Editing in the viewer, and keeping the edits safe.
#define _POSIX_C_SOURCE 200809L
#include "app/gl/viewer_driver.h"
#include "support/posix.h"

/// Raises the ground ahead by one dab, and returns where.
static scarp_vec2 dab(viewer *app) {
    move_mouse(0, 100);
    tap(SDL_SCANCODE_B);
    click(0, 0);
    run_frames(app, 1);
    return app->editor.brush.centre_m;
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
    skip_on_windows(); // Before there is a viewer to leave open.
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

static void a_stroke_is_saved_as_it_ends_and_offered_after_a_crash(void **state) {
    (void)state;
    settings.preferences_path = "crash.json";
    viewer *app = open_viewer();
    assert_false(app->panel.shows_offer);
    scarp_vec2 at_m = dab(app);
    run_frames(app, 1);
    assert_false(scarp_terrain_has_unsaved_edits(app->world.terrain));
    double raised_m = scarp_terrain_height_m(app->world.terrain, at_m);
    assert_true(viewer_close(app, NULL)); // Like a crash, this skips the last frame.

    settings.scene.drawing.edits_path = "other.edits";
    app = open_viewer();
    assert_true(app->panel.shows_offer);
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), 100, 0);
    move_mouse(900, 0);
    dab(app);
    shortcut(SDLK_r);
    finish_loading(app);
    assert_true(raised_m > 100.02);
    assert_near(scarp_terrain_height_m(app->world.terrain, at_m), raised_m, 0);
    assert_true(viewer_close(app, NULL));
    assert_true(path_exists("other.edits"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        viewer_test(edits_undo_and_are_saved_on_quitting_and_come_back),
        viewer_test(a_dragged_road_and_a_lake_are_one_stroke_each_and_show_on_the_minimap),
        viewer_test(edits_with_no_usable_file_go_to_a_new_one_that_is_named),
        viewer_test(edits_that_another_viewer_saved_meanwhile_are_not_overwritten),
        viewer_test(on_a_full_disk_quitting_takes_asking_twice_and_fails),
        viewer_test(a_stroke_is_saved_as_it_ends_and_offered_after_a_crash),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
