// Uses the viewer with the mouse alone. The events are pushed into SDL's queue, unless the argument
// is "window": then it opens a real one, and xdotool moves the X server's pointer.
#define _POSIX_C_SOURCE 200809L
#include "app/common/io/notation.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"
#include "app/gl/viewer_driver.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/panel.h"
#include "app/viewer/view_command.h"
#include "support/posix.h"

#include <stb_image_write.h>

enum { WIDTH_PX = 640, HEIGHT_PX = 400 };

static char display[256]; ///< Empty unless there is a window.
static SDL_Point pointer;

static void send_event(viewer *app, SDL_Event event, const char *action, int a, int b) {
    if (display[0]) {
        char line[128];
        snprintf(line, sizeof line, action, a, b);
        assert_int_equal(system(line), 0); // NOLINT(cert-env33-c)
        for (int tries = 0; tries < 400 && (SDL_PumpEvents(), !SDL_HasEvent(event.type)); tries++) {
            SDL_Delay(5);
        }
    } else {
        SDL_PushEvent(&event);
    }
    controls_poll(app, 0);
}

static void move_to(viewer *app, double x_px, double y_px) {
    SDL_Point corner = {0};
    SDL_GetWindowPosition(app->world.gl.window, &corner.x, &corner.y);
    pointer = (SDL_Point){(int)lround(x_px), (int)lround(y_px)};
    send_event(app, (SDL_Event){.motion = {SDL_MOUSEMOTION, .x = pointer.x, .y = pointer.y}},
               "xdotool mousemove %d %d", corner.x + pointer.x, corner.y + pointer.y);
}

static void set_button(viewer *app, Uint8 button, bool down, Uint8 clicks) {
    SDL_MouseButtonEvent event = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = button,
                                  .clicks = clicks, .x = pointer.x, .y = pointer.y};
    send_event(app, (SDL_Event){.button = event},
               down ? "xdotool mousedown %d" : "xdotool mouseup %d", button, 0);
}

static void click_at(viewer *app, double x_px, double y_px, Uint8 button, int count) {
    SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_TIME, "0");
    move_to(app, x_px, y_px);
    for (int clicks = 1; clicks <= count; clicks++) {
        set_button(app, button, true, (Uint8)clicks);
        set_button(app, button, false, (Uint8)clicks);
        SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_TIME, clicks < count ? "60000" : "0");
    }
}

static void drag(viewer *app, Uint8 button, SDL_Point from, SDL_Point to) {
    move_to(app, from.x, from.y);
    set_button(app, button, true, 1);
    for (int step = 1; step <= 4; step++) {
        move_to(app, from.x + (to.x - from.x) * step / 4.0, from.y + (to.y - from.y) * step / 4.0);
    }
    set_button(app, button, false, 1);
}

static void turn_wheel(viewer *app, int way) {
    send_event(app, (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = way}}, "xdotool click %d",
               way > 0 ? 4 : 5, 0);
}

static widget_box locate(viewer *app, const char *label) {
    widgets_locate(label);
    for (int pass = 0; pass < 3; pass++) {
        panel_update(app);
    }
    return widgets_locate(label);
}

/// Scrolls the panel down, and then up, until the widget is in it.
static void press(viewer *app, const char *label) {
    widget_box box = locate(app, label);
    for (int turn = 0; turn < 20 && box.width == 0; turn++) {
        move_to(app, 16 + turn % 2, 60);
        turn_wheel(app, turn < 10 ? -1 : 1);
        box = locate(app, label);
    }
    if (box.width == 0 || box.x + box.width > WIDTH_PX) {
        fail_msg("'%s' is not in the window", label);
    }
    click_at(app, box.x + box.width / 2, box.y + box.height / 2, SDL_BUTTON_LEFT, 1);
    finish_loading(app);
}

/// A frame is a second long, and a glide takes two.
static viewer *open_with_panel(bool is_bare) {
    settings.scene.drawing.view.width_px = WIDTH_PX;
    settings.scene.drawing.view.height_px = HEIGHT_PX;
    settings.scene.drawing.look.quality = SCARP_QUALITY_LOW;
    settings.start.count = is_bare ? 0 : 2;
    settings.fps = 1;
    settings.headless = !display[0];
    if (display[0]) {
        SDL_setenv("DISPLAY", display, true);
    }
    viewer *app = is_bare ? viewer_open(&settings, &(invocation){0}, NULL) : try_to_open(NULL);
    assert_non_null(app);
    app->overlay.hidden = false;
    run_frames(app, 1);
    return app;
}

static void assert_shown_at(const viewer *app, scarp_vec3 at_m, double x_px, double y_px) {
    screen_point seen = screen_point_of(&app->view, at_m);
    assert_near(seen.x_px, x_px, 1);
    assert_near(seen.y_px, y_px, 1);
}

static double distance_m(const viewer *app, scarp_vec3 to_m) {
    scarp_vec3 way_m = vec3_step(to_m, app->view.camera.eye_m, -1);
    return sqrt(vec3_dot(way_m, way_m));
}

static void the_ground_stays_under_the_pointer_and_the_camera_above_it(void **state) {
    (void)state;
    viewer *app = open_with_panel(false);
    press(app, "Place");
    press(app, "See it all");
    run_frames(app, 2);
    scarp_vec3 at_m = {40, 100, 30};
    screen_point seen = screen_point_of(&app->view, at_m);
    SDL_Point to = {450, 260};
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){(int)lround(seen.x_px), (int)lround(seen.y_px)}, to);
    assert_near(hypot(app->camera.grip_m.x - 40, app->camera.grip_m.z - 30), 0, 0.5);
    at_m = app->camera.grip_m;
    assert_shown_at(app, at_m, to.x, to.y);

    double before_m = distance_m(app, at_m);
    drag(app, SDL_BUTTON_RIGHT, to, (SDL_Point){to.x + 100, to.y + 40});
    assert_near(app->view.camera.yaw_deg, 30, 1e-6);
    assert_shown_at(app, at_m, to.x, to.y);
    move_to(app, to.x, to.y);
    turn_wheel(app, 1);
    run_frames(app, 1);
    assert_near(distance_m(app, at_m), 0.75 * before_m, 0.1);
    assert_shown_at(app, at_m, to.x, to.y);
    click_at(app, to.x + 1, to.y, SDL_BUTTON_LEFT, 2);
    run_frames(app, 2);
    assert_shown_at(app, app->camera.grip_m, WIDTH_PX / 2.0, HEIGHT_PX / 2.0);

    press(app, "Home");
    run_frames(app, 2);
    assert_near(distance_m(app, (scarp_vec3){32, 101.7, 32}), 0, 1e-6);
    assert_false(app->input.next.controls.fly);
    drag(app, SDL_BUTTON_RIGHT, (SDL_Point){400, 300}, (SDL_Point){400, 10});
    assert_true(app->view.camera.eye_m.y > 101.69);
    assert_true(viewer_close(app, NULL));
}

static void a_raw_file_is_asked_about_and_a_failure_keeps_the_terrain(void **state) {
    (void)state;
    settings.preferences_path = "raw.json";
    write_text("raw.json", "{\"text_size\": 99, \"recent\": [[], 7, [\"view\", 3");
    write_bytes("oblong.r32", (float[5 * 3]){0}, sizeof(float[5 * 3]));
    viewer *app = open_with_panel(false);
    drop("oblong.r32");
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
    finish_loading(app);
    assert_int_equal(scarp_dataset_describe(app->world.dataset).cols, SIDE);
    press(app, "Raw size");
    type("5x3");
    press(app, "Spacing");
    type("7");
    press(app, "Open with these");
    assert_int_equal(scarp_dataset_describe(app->world.dataset).cols, 5);
    assert_near(scarp_dataset_describe(app->world.dataset).spacing_m.x, 7, 0);

    drop("flat.r32");
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
    controls_poll(app, 0);
    press(app, "Cancel");
    assert_int_equal(scarp_dataset_describe(app->world.dataset).cols, 5);

    const uint8_t red[2 * 2][3] = {{255}, {255}, {255}, {255}};
    stbi_write_png("photo.png", 2, 2, 3, red, 0);
    drop("photo.png");
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
    finish_loading(app);
    assert_non_null(scarp_dataset_imagery(app->world.dataset));
    assert_true(viewer_close(app, NULL));
}

static void every_tab_fits_and_an_option_changes_the_view_and_its_command(void **state) {
    (void)state;
    viewer *app = open_with_panel(false);
    const char *tabs[] = {"Place", "Time", "Look", "Tracks", "Measure", "Edit", "Window", "Save"};
    for (size_t i = 0; i < SDL_arraysize(tabs); i++) {
        press(app, tabs[i]);
        assert_true(app->overlay.widgets_box.y + app->overlay.widgets_box.height < HEIGHT_PX);
    }
    press(app, "Solid as STL");
    run_frames(app, 1);
    assert_true(path_stamp("scarp-001.stl").size_bytes > 84); // Its header's.
    press(app, "Look");
    press(app, "Clouds");
    press(app, "Map");
    press(app, "Curvature"); // This is not of the look, and so opens the terrain again.
    press(app, "off");
    assert_int_equal(app->world.curvature, TRISTATE_OFF);
    char *line = view_command(app);
    assert_contains(line, " --curvature off");
    assert_contains(line, " --no-clouds");
    free(line);
    assert_true(viewer_close(app, NULL));
}

static void keyframes_are_filmed_and_a_cancelled_film_leaves_no_file(void **state) {
    (void)state;
    skip_on_windows(); // Wine has no ffmpeg.
    viewer *app = open_with_panel(false);
    press(app, "Save");
    press(app, "Film an orbit");
    run_frames(app, 1);
    press(app, "Cancel");
    assert_false(path_exists("scarp-001.mp4"));
    press(app, "Add a keyframe");
    write_text("scarp-001.csv", "t,x,y,z,yaw,pitch\n0,32,110,32,0,-9\n0.1,32,120,32,9,-9\n");
    press(app, "Film the keyframes");
    run_frames(app, 4);
    assert_true(viewer_close(app, NULL));
    // NOLINTNEXTLINE(cert-env33-c)
    assert_int_equal(system("ffmpeg -v error -i scarp-001.mp4 -pix_fmt gray frames.yuv"), 0);
    assert_int_equal(path_stamp("frames.yuv").size_bytes, 4 * WIDTH_PX * HEIGHT_PX);
}

#ifdef SCARP_GDAL_LIBRARY
/// A plain at 1000 m, with a cone that rises to 1600 m at 42.62 N, 1.54 E; and a track south of it.
static void write_inputs(void) {
    FILE *out = fopen("hills.asc", "w");
    assert_non_null(out);
    fputs("ncols 81\nnrows 81\nxllcenter 1.5\nyllcenter 42.56\ncellsize 0.001\n", out);
    for (int row = 0; row < 81; row++) {
        for (int col = 0; col < 81; col++) {
            fprintf(out, "%.1f\n", 1000 + fmax(600 - 60 * hypot(col - 40, row - 20), 0));
        }
    }
    fclose(out);
    write_text("hills.prj", "EPSG:4326");
    write_text("hike.gpx", "<gpx><trk><trkseg><trkpt lat='42.59' lon='1.53'/>"
                           "<trkpt lat='42.59' lon='1.55'/></trkseg></trk></gpx>");
}

static scarp_vec3 ground_at(const viewer *app, double latitude_deg, double longitude_deg) {
    scarp_vec2 at_m;
    assert_true(scarp_dataset_from_degrees(app->world.dataset,
                                           (scarp_degrees){latitude_deg, longitude_deg}, &at_m));
    return (scarp_vec3){at_m.x, scarp_terrain_height_m(app->world.data, at_m), at_m.z};
}

static void stand_at_dusk(viewer *app) {
    screen_point seen = screen_point_of(&app->view, ground_at(app, 42.59, 1.545));
    click_at(app, seen.x_px, seen.y_px, SDL_BUTTON_RIGHT, 1);
    press(app, "Stand here");
    run_frames(app, 2);
    assert_false(app->input.next.controls.fly);
    assert_near(distance_m(app, ground_at(app, 42.59, 1.545)), 0, 10);
    press(app, "Time");
    press(app, "Month");
    press(app, "December");
    press(app, "Dusk");
    char moment[OPTION_TEXT_BYTES];
    print_moment(&app->look.utc_s, moment);
    assert_contains(moment, "-12-");
    // In December the sun sets there between 16:20 and 16:32 UTC.
    assert_near(look_hour(&app->look, 0), 16.45, 0.15);
}

static void measure_to_the_summit(viewer *app) {
    press(app, "Measure");
    press(app, "Start from where I stand");
    screen_point seen = screen_point_of(&app->view, ground_at(app, 42.6199, 1.54));
    click_at(app, seen.x_px, seen.y_px + 1, SDL_BUTTON_LEFT, 1);
    assert_int_equal(app->measured.mark_count, 2);
    assert_near(app->measured.between.distance_m, 3358, 80); // By PROJ's geod, to the very top.
    assert_near(app->measured.marks_m[1].y, 1600, 40);
}

static void a_whole_visit_needs_only_the_mouse_and_is_there_the_next_time(void **state) {
    (void)state;
    write_inputs();
    settings.preferences_path = "visit.json";
    viewer *app = open_with_panel(true);
    press(app, "A file or a folder…");
    press(app, "hills.asc");
    press(app, "Tracks");
    press(app, "Add…");
    press(app, "hike.gpx");
    run_frames(app, 2);
    assert_near(app->route.length_m, 1642, 1); // By PROJ's geod.
    drag(app, SDL_BUTTON_RIGHT, (SDL_Point){420, 200}, (SDL_Point){360, 200});
    assert_near(app->view.camera.yaw_deg, 342, 1e-6);
    stand_at_dusk(app);
    measure_to_the_summit(app);

    press(app, "Edit");
    press(app, "Brush");
    press(app, "road");
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){500, 390}, (SDL_Point){400, 230});
    scarp_vec2 road_m = app->editor.last_dab_m;
    assert_true(scarp_terrain_cover(app->world.terrain, road_m).paint_share > 0.9);
    press(app, "Save");
    press(app, "Picture");
    run_frames(app, 1);
    assert_true(path_stamp("scarp-001.png").size_bytes > 10000);
    press(app, "Window");
    press(app, "Quit");
    assert_true(app->quitting && viewer_frame(app, NULL));
    scarp_camera left = app->view.camera;
    double utc_s = app->look.utc_s;
    assert_true(viewer_close(app, NULL));

    app = open_with_panel(true);
    press(app, "hills.asc");
    assert_near(distance_m(app, left.eye_m), 0, 0.01);
    assert_near(app->view.camera.yaw_deg, left.yaw_deg, 1e-9);
    assert_near(app->look.utc_s, utc_s, 0.001);
    assert_near(app->route.length_m, 1642, 1);
    assert_true(scarp_terrain_cover(app->world.terrain, road_m).paint_share > 0.9);
    assert_true(viewer_close(app, NULL));
}

static void
the_pin_of_a_viewshed_is_dragged_and_the_sun_and_a_print_are_a_click_away(void **state) {
    (void)state;
    write_inputs();
    viewer *app = open_with_panel(true);
    press(app, "A file or a folder…");
    press(app, "hills.asc");
    app->look.shading = SCARP_SHADING_FULL;
    run_frames(app, 1);
    screen_point from = screen_point_of(&app->view, ground_at(app, 42.59, 1.55));
    screen_point to = screen_point_of(&app->view, ground_at(app, 42.6, 1.56));
    click_at(app, from.x_px, from.y_px, SDL_BUTTON_RIGHT, 1);
    press(app, "What is seen from here");
    run_frames(app, 1);
    assert_non_null(app->world.look.overlay_source);
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){(int)from.x_px, (int)from.y_px},
         (SDL_Point){(int)to.x_px, (int)to.y_px});
    run_frames(app, 1);
    assert_shown_at(app, app->world.observer_m, (int)to.x_px, (int)to.y_px);
    assert_near(app->world.analysed.observer.eye_m.x, ground_at(app, 42.6, 1.56).x, 60);

    press(app, "Time");
    press(app, "Paths of the sun and the moon");
    run_frames(app, 1);
    char *line = view_command(app);
    assert_contains(line, " --sun-path ");
    assert_contains(line, " --overlay viewshed --seen-from 42.60");
    assert_contains(line, " --when ");
    free(line);

    app->reporter.note = keep_note;
    press(app, "Save");
    press(app, "Solid as STL");
    run_frames(app, 1);
    assert_contains(notes, ".stl: 150.0 x 20");
    assert_true(viewer_close(app, NULL));
}
#endif

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "window") == 0) {
        SDL_strlcpy(display, SDL_getenv("DISPLAY") ? SDL_getenv("DISPLAY") : "none",
                    sizeof display);
    }
    const struct CMUnitTest tests[] = {
        viewer_test(the_ground_stays_under_the_pointer_and_the_camera_above_it),
        viewer_test(a_raw_file_is_asked_about_and_a_failure_keeps_the_terrain),
        viewer_test(every_tab_fits_and_an_option_changes_the_view_and_its_command),
        viewer_test(keyframes_are_filmed_and_a_cancelled_film_leaves_no_file),
#ifdef SCARP_GDAL_LIBRARY
        viewer_test(a_whole_visit_needs_only_the_mouse_and_is_there_the_next_time),
        viewer_test(the_pin_of_a_viewshed_is_dragged_and_the_sun_and_a_print_are_a_click_away),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
