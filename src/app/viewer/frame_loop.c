#include "app/viewer/frame_loop.h"

#include "app/common/gl/picture.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/viewpoint.h"
#include "app/products/export/mesh_export.h"
#include "app/products/panorama.h"
#include "app/viewer/controls.h"
#include "app/viewer/obstacle.h"
#include "app/viewer/opening.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/panel.h"
#include "app/viewer/unused_name.h"
#include "base/angles.h"
#include "base/clock.h"
#include "base/reporter.h"

#include <SDL.h>

static const double LONGEST_STEP_S = 0.25;
static const double HEADLESS_FPS = 60;

static double refresh_hz(const viewer *app) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(app->world.gl.window), &mode);
    return SDL_GL_GetSwapInterval() != 0 ? mode.refresh_rate : 0;
}

static void adapt(viewer *app, double frame_s) {
    int before = app->governor.step;
    if (app->settings->no_adapt || app->is_fresh || filming_is_running(&app->filming) ||
        !governor_watch(&app->governor, frame_s, app->work_s, refresh_hz(app))) {
        return;
    }
    scarp_view view = app->view;
    scarp_look look = app->look;
    governor_apply(&app->governor, false, &view, &look);
    if (view.height_px != app->world.view.height_px || look.quality != app->world.look.quality) {
        report_note(&app->reporter, "frames are %s, so it now draws %dx%d pixels at %s quality",
                    app->governor.step > before ? "slow" : "fast", view.width_px, view.height_px,
                    look.quality == SCARP_QUALITY_LOW    ? "low"
                    : look.quality == SCARP_QUALITY_HIGH ? "high"
                                                         : "medium");
    }
}

/// Moves `time_s` on by the wall clock, or by a fixed step for --fps. Returns by how much.
static double advance_clock(viewer *app) {
    const view_settings *settings = app->settings;
    double fps = settings->headless && settings->fps == 0 ? HEADLESS_FPS : settings->fps;
    double frame_s = app->frames ? (clock_ms() - app->began_ms) / 1e3 : 0;
    if (SDL_GetWindowFlags(app->world.gl.window) & SDL_WINDOW_MINIMIZED) {
        SDL_Delay(100); // Vsync does not hold back a window that is out of sight.
    } else if (!settings->headless && app->frames) {
        adapt(app, frame_s);
        SDL_Delay(fps > 0 ? (Uint32)fmax(1e3 * (1 / fps - frame_s), 0) : 0);
    }
    overlay_count_frame(&app->overlay, frame_s);
    app->began_ms = clock_ms();
    double before_s = app->time_s;
    app->time_s = fps > 0 ? (double)app->frames / fps : before_s + fmin(frame_s, LONGEST_STEP_S);
    if (settings->replay && app->time_s > replay_end_s(&app->replay) - 1e-6) {
        app->time_s = replay_end_s(&app->replay);
        app->quitting = true;
    }
    app->frames++;
    return app->time_s - before_s;
}

/// The surface of the sea or of a lake at the player's feet, or NaN if none is drawn. A stream is
/// waded.
static double water_level_m(const viewer *app) {
    if (app->look.shading != SCARP_SHADING_FULL) {
        return NAN;
    }
    scarp_vec3 feet_m = app->character.player.feet_m;
    scarp_cover here = scarp_terrain_cover(app->world.terrain, (scarp_vec2){feet_m.x, feet_m.z});
    return fmax(app->look.no_sea || here.is_inland ? NAN : app->look.sea_level_m,
                here.flow_m_s.x == 0 && here.flow_m_s.z == 0 ? here.lake_m : NAN);
}

static void run_ticks(viewer *app) {
    while (character_is_behind(&app->character, app->time_s)) {
        tick_input given = input_take_tick(&app->input);
        given.water_m = water_level_m(app);
        given.swims = !isnan(given.water_m);
        if (app->settings->replay) {
            given = replay_input_at(&app->replay, character_time_s(&app->character));
            app->input.next.controls = given.controls;
        } else if (!given.controls.fly) {
            given.obstacle = obstacle_near(app->scatter, &app->look, app->character.player.feet_m);
        }
        const scarp_controls *now = &given.controls;
        app->is_anchored &= now->forward == 0 && now->strafe == 0 && !now->jump && !now->fly &&
                            !(given.teleports && app->settings->replay);
        given.is_anchored |= app->is_anchored;
        recorder_note(&app->recorder, &app->character, &given);
        character_tick(&app->character, &given);
    }
}

/// The camera turns every frame, without waiting for a tick.
static void place_camera(viewer *app) {
    app->view.camera.yaw_deg = app->input.next.controls.yaw_deg;
    app->view.camera.pitch_deg = app->input.next.controls.pitch_deg;
    app->look.clock_s = app->time_s;
    character_place_eye(&app->character, app->time_s, &app->view);
    if (app->input.next.teleports && !isnan(app->input.next.teleport_m.y)) {
        app->view.camera.eye_m = app->input.next.teleport_m; // No tick fell in this frame.
        app->view.camera.eye_m.y += EYE_HEIGHT_M;
    }
    scene_locate(&app->world, &app->view, &app->look);
}

static const char *screenshot_path(const viewer *app, char name[PATH_LIMIT]) {
    if (app->wants_screenshot) {
        unused_name(app->kept.save_folder, "png", name);
        return name;
    }
    return app->quitting ? app->settings->screenshot : NULL;
}

/// With `full_quality` the frame is fully loaded, and has the window's resolution.
static bool draw_scene(viewer *app, bool full_quality, scarp_error *error) {
    scene *world = &app->world;
    world->view = app->view;
    if (app->answers.shows_sun_path || app->look.overlay == SCARP_OVERLAY_SUN_HOURS) {
        scene_adopt_today(world, &app->look);
    }
    world->look = app->look;
    world->answers = app->answers;
    world->zone_h = app->zone_h;
    bool is_film = filming_is_running(&app->filming);
    world->look.fires = &app->character.torch;
    world->look.fire_count = !app->input.next.controls.fly && !is_film && viewer_torch_is_lit(app);
    if (!app->settings->headless && !app->settings->no_adapt) {
        governor_apply(&app->governor, full_quality || is_film, &world->view, &world->look);
    }
    if (is_film) {
        filming_place(&app->filming, app->zone_h, world);
    }
    // The first frame is sharp, unless that would mean waiting for a network.
    bool is_local = !scarp_terrain_source(world->terrain)->request;
    bool waits = full_quality || (app->is_fresh && is_local);
    bool drawn = scene_draw(world, is_film ? FRAME_FILM : waits ? FRAME_LOADED : FRAME_LIVE, error);
    world->look.fires = NULL;
    world->look.fire_count = 0;
    return drawn;
}

/// Call it before the window is touched: that, like the swap, may wait for the display.
static void measure_work(viewer *app) {
    if (context_is_software()) {
        glFinish(); // Its rasteriser shares the CPU, so the two times add up.
    }
    double gpu_ms = scarp_renderer_stats(app->world.renderer).gpu_ms;
    app->work_s = fmax(clock_ms() - app->began_ms, gpu_ms) / 1e3;
}

/// Stretches the scene over the window, so that the overlay is sharp at any resolution.
static void copy_to_window(const viewer *app) {
    const target *frame = &app->world.frame;
    const scarp_view *view = &app->view;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, frame->width_px, frame->height_px, 0, 0, view->width_px,
                      view->height_px, GL_COLOR_BUFFER_BIT,
                      frame->width_px == view->width_px ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_overlay(viewer *app, const scarp_view *view, bool is_picture) {
    if (app->measured.shows_crosshair && !is_picture) {
        survey_aim(&app->measured, &app->world, view, viewer_aim(app), app->settings->headless);
    }
    overlay_draw(&app->overlay,
                 &(overlay_frame){
                     .world = &app->world,
                     .view = view,
                     .scale = viewer_scale(app),
                     .flying = app->input.next.controls.fly,
                     .brush = app->editor.active ? &app->editor.brush : NULL,
                     .brush_aimed = app->editor.aimed,
                     .road_m = app->editor.road_m,
                     .road_count = app->editor.road_count,
                     .mouse_captured = app->input.mouse_captured,
                     .is_pointing = input_is_pointing(&app->input),
                     .may_wait = app->settings->headless,
                     .route = &app->route,
                     .route_profile = app->flight.shows_profile ? &app->flight.ground : NULL,
                     .route_along_m = app->flight.along_m,
                     .measured = &app->measured,
                     .is_picture = is_picture,
                 });
}

static void draw_panel(viewer *app) {
    double began_ms = clock_ms();
    panel_update(app);
    widgets_draw();
    app->overlay.totals.panel_ms += clock_ms() - began_ms;
}

static void say_saved(viewer *app, bool is_saved, const char *path, const scarp_error *error) {
    char absolute[PATH_LIMIT];
    viewer_say(app, is_saved ? "saved %s" : "%s",
               !is_saved                      ? error->message
               : path_resolve(path, absolute) ? absolute
                                              : path);
}

static void add_to_film(viewer *app) {
    filming *shot = &app->filming;
    scarp_error error;
    draw_overlay(app, &app->world.view, true);
    if (!filming_take(shot, &error) || !filming_is_running(shot)) {
        say_saved(app, filming_end(shot, &error), shot->name, &error);
    }
}

/// Of the ground that the minimap shows.
static void save_mesh(viewer *app) {
    const minimap *map = &app->overlay.map;
    scarp_vec2 spacing_m = scarp_dataset_describe(app->world.dataset).spacing_m;
    char name[PATH_LIMIT];
    unused_name(app->kept.save_folder, app->wanted_mesh, name);
    mesh_export_desc desc = {name, .max_error_m = fmin(spacing_m.x, spacing_m.z) / 10,
                             .texture_px = 2048, .base_m = NAN};
    if (path_has_extension(name, "stl")) {
        desc.print_width_mm = app->panel.print_width_mm;
        desc.max_error_m = NAN;
        desc.route = &app->route;
    }
    if (map->zoom > 0) {
        desc.crop_m = map->area_m;
    }
    scarp_error error;
    say_saved(app, mesh_export(&app->world, &desc, &app->reporter, &error), name, &error);
    app->wanted_mesh = NULL;
}

static bool write_strip(void *file, picture_strip strip, scarp_error *error) {
    return picture_write(file, strip, error);
}

static void save_panorama(viewer *app) {
    scene *world = &app->world;
    world->view = app->view;
    world->look = app->look;
    world->view.width_px = PANORAMA_WIDTH_PX;
    world->view.height_px = PANORAMA_WIDTH_PX / 2;
    world->view.camera.fov_deg = PANORAMA_FOV_DEG;
    char name[PATH_LIMIT];
    char xmp[PANORAMA_XMP_BYTES];
    unused_name(app->kept.save_folder, "jpg", name);
    picture_file file;
    scarp_error error;
    bool drawn =
        picture_begin(&file, name, world->view.width_px, world->view.height_px,
                      (picture_tags){.xmp = panorama_xmp(world, xmp)}, &error) &&
        panorama_draw(world, &(tiled_frame_desc){1, .take_strip = write_strip, .user = &file},
                      &error);
    say_saved(app, picture_end(&file, drawn, &error), name, &error);
    world->view = app->view;
    app->wants_panorama = false;
}

/// A screenshot by key that fails is only mentioned: it is no reason to end the walk.
static bool save_screenshot(viewer *app, const char *path, scarp_error *error) {
    bool saved = picture_save_frame(path, app->view.width_px, app->view.height_px, error);
    if (!app->wants_screenshot) {
        return saved;
    }
    say_saved(app, saved, path, error);
    app->wants_screenshot = false;
    return true;
}

static bool draw(viewer *app, scarp_error *error) {
    char name[PATH_LIMIT];
    const char *screenshot = screenshot_path(app, name);
    bool headless = app->settings->headless;
    if (!headless && app->is_fresh) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        overlay_draw_loading_screen(&app->overlay, &app->view, viewer_scale(app));
        SDL_GL_SwapWindow(app->world.gl.window);
    }
    if (!draw_scene(app, headless || screenshot, error)) {
        return false;
    }
    app->is_fresh = false;
    bool is_film = filming_is_running(&app->filming);
    if (is_film) {
        add_to_film(app);
    }
    if (!headless) {
        measure_work(app);
        copy_to_window(app);
    }
    if (!is_film) {
        draw_overlay(app, &app->view, app->wants_screenshot);
    }
    if (!app->wants_screenshot) {
        draw_panel(app);
    }
    if (screenshot && !save_screenshot(app, screenshot, error)) {
        return false;
    }
    if (!headless) {
        SDL_GL_SwapWindow(app->world.gl.window);
    }
    return true;
}

static void write_trace(viewer *app) {
    if (!app->trace.file) {
        return;
    }
    if (app->frames == 1) {
        fprintf(app->trace.file,
                "t,x,y,z,vx,vy,vz,ground_y,flame_tilt_deg,flame_heading_deg,uploaded_texels\n");
    }
    const character *actor = &app->character;
    scarp_vec3 feet_m = actor->shown_m;
    scarp_vec3 velocity = actor->player.velocity_m_s;
    double ground_m = scarp_terrain_height_m(actor->terrain, (scarp_vec2){feet_m.x, feet_m.z});
    fprintf(app->trace.file, "%.6f,%.6f,%.6f,%.6f,%.6f,%.6f,%.6f,", app->time_s, feet_m.x, feet_m.y,
            feet_m.z, velocity.x, velocity.y, velocity.z);
    if (!isnan(ground_m)) {
        fprintf(app->trace.file, "%.6f", ground_m);
    }
    fprintf(app->trace.file, ",%.4f,%.4f,%lld\n", actor->torch.tilt_deg, actor->torch.heading_deg,
            (long long)scarp_renderer_stats(app->world.renderer).uploaded_texels);
    // A window goes on without its trace, but a headless replay has no other purpose.
    app->quitting |= !output_check(&app->trace) && app->settings->headless;
}

/// With nothing asked for, the viewer starts with what it can open.
static void greet(viewer *app) {
    const invocation *call = &app->opened->call;
    bool is_bare = call->operand_count == 0;
    for (int i = 0; i < call->given.count; i++) {
        const char *name = call->given.rows[i]->name;
        is_bare &= !call->given.texts[i] || !strcmp(name, "as-dropped") || !strcmp(name, "size");
    }
    opening_offer(app);
    if (app->dropped.count) {
        app->panel.shows_offer = false;
        opening_drop(app, &app->dropped);
    } else if (is_bare) {
        app->panel.shows_offer = false;
        panel_show(&app->panel, DIALOG_START);
    }
}

bool viewer_frame(viewer *app, scarp_error *error) {
    double dt_s = advance_clock(app);
    viewer_fit_window(app);
    if (app->frames == 1) {
        greet(app);
    }
    controls_poll(app, dt_s);
    if (!opening_poll(app, error)) {
        return false;
    }
    track_flight_step(&app->flight, &app->route, &app->world, dt_s, &app->input.next);
    if (map_camera_step(&app->camera, dt_s)) { // It has landed, perhaps on a cliff or in a wood.
        app->is_anchored = true;
        viewpoint_clear_view(&app->world, &app->view.camera);
        app->look.glade_m = app->world.look.glade_m;
    }
    run_ticks(app);
    if (!viewer_rebase(app, error)) {
        return false;
    }
    place_camera(app);
    character_carry_torch(&app->character, &app->view, &app->look, dt_s);
    viewer_use_brush(app, app->input.button_down || app->input.button_tapped, dt_s);
    char note[NOTE_BYTES];
    if (document_take_note(app->opened, note) && !app->settings->replay && !app->overlay.hidden &&
        !strchr(note, '`') && !strstr(note, " --")) { // Advice on options is for the terminal.
        overlay_say(&app->overlay, "%s", note);
    }
    if (!draw(app, error)) {
        return false;
    }
    write_trace(app);
    if (app->wanted_mesh) {
        save_mesh(app);
    }
    if (app->wants_panorama) {
        save_panorama(app);
    }
    if (app->quitting || app->wants_remembering) {
        opening_remember(app);
    }
    return true;
}
