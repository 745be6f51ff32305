#include "app/viewer/frame_loop.h"

#include "app/common/gl/picture.h"
#include "app/viewer/controls.h"
#include "app/viewer/keys.h"
#include "app/viewer/obstacle.h"
#include "app/viewer/unused_name.h"
#include "base/angles.h"
#include "base/clock.h"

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
    if (app->settings->no_adapt ||
        !governor_watch(&app->governor, frame_s, app->work_s, refresh_hz(app))) {
        return;
    }
    scarp_view view = app->view;
    scarp_look look = app->look;
    governor_apply(&app->governor, false, &view, &look);
    if (view.height_px != app->world.view.height_px || look.quality != app->world.look.quality) {
        viewer_say(app, "frames are %s, so it now draws %dx%d pixels at %s quality",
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

/// The surface of the sea or of a lake at the player's feet, or NaN if none is drawn.
static double water_level_m(const viewer *app) {
    if (app->look.shading != SCARP_SHADING_FULL) {
        return NAN;
    }
    scarp_vec3 feet_m = app->character.player.feet_m;
    return fmax(app->look.no_sea ? NAN : app->look.sea_level_m,
                scarp_terrain_cover(app->world.terrain, (scarp_vec2){feet_m.x, feet_m.z}).lake_m);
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
    if (!app->settings->headless) {
        int points = 0;
        SDL_GetWindowSize(app->world.gl.window, &points, NULL);
        SDL_GL_GetDrawableSize(app->world.gl.window, &app->view.width_px, &app->view.height_px);
        app->view.width_px = SDL_max(app->view.width_px, 1);
        app->view.height_px = SDL_max(app->view.height_px, 1);
        app->pixels_per_point = (float)app->view.width_px / (float)SDL_max(points, 1);
    }
    app->view.camera.yaw_deg = app->input.next.controls.yaw_deg;
    app->view.camera.pitch_deg = app->input.next.controls.pitch_deg;
    app->look.clock_s = app->time_s;
    character_place_eye(&app->character, app->time_s, &app->view);
    scene_locate(&app->world, &app->view, &app->look);
}

static void use_brush(viewer *app, double dt_s) {
    scarp_error error;
    bool pressed = app->input.button_down || app->input.button_tapped;
    if (!editor_update(&app->editor, &app->view, pressed, dt_s, &error)) {
        overlay_say(&app->overlay, "%s", error.message);
    }
    app->may_drop_edits &= !app->editor.stroking;
    if (editor_is_due_to_save(&app->editor)) {
        viewer_save_edits(app, false);
    }
}

static const char *screenshot_path(const viewer *app, char name[PATH_LIMIT]) {
    if (app->wants_screenshot) {
        unused_name("", "png", name);
        return name;
    }
    return app->quitting ? app->settings->screenshot : NULL;
}

/// With `full_quality` the frame is fully loaded, and has the window's resolution.
static bool draw_scene(viewer *app, bool full_quality, scarp_error *error) {
    scene *world = &app->world;
    scarp_fire torch = app->character.torch;
    torch.brightness = app->torch_out ? 0 : torch.brightness;
    world->view = app->view;
    world->look = app->look;
    world->look.fires = &torch;
    world->look.fire_count = !app->input.next.controls.fly;
    if (!app->settings->headless && !app->settings->no_adapt) {
        governor_apply(&app->governor, full_quality, &world->view, &world->look);
    }
    // The first frame is sharp, unless that would mean waiting for a network.
    bool is_local = !scarp_terrain_source(world->terrain)->request;
    bool waits = full_quality || (app->frames == 1 && is_local);
    bool drawn = scene_draw(world, waits ? FRAME_LOADED : FRAME_LIVE, error);
    world->look.fires = NULL;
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

static void draw_overlay(viewer *app) {
    if (app->measured.shows_crosshair) {
        survey_aim(&app->measured, &app->world, &app->view, app->settings->headless);
    }
    scarp_vec3 velocity = app->character.player.velocity_m_s;
    overlay_draw(
        &app->overlay,
        &(overlay_frame){
            .world = &app->world,
            .view = &app->view,
            .feet_m = app->character.shown_m,
            .speed_m_s =
                app->flight.is_flying ? app->flight.speed_m_s : sqrt(vec3_dot(velocity, velocity)),
            .flying = app->input.next.controls.fly,
            .brush = app->editor.active ? &app->editor.brush : NULL,
            .brush_aimed = app->editor.aimed,
            .road_m = app->editor.road_m,
            .road_count = app->editor.road_count,
            .mouse_free = !app->input.mouse_captured && !app->settings->replay,
            .pixels_per_point = app->pixels_per_point,
            .describe_key = keys_describe,
            .notice =
                app->shows_offer
                    ? "The last run ended early. Ctrl+R brings back its edits, and Esc hides this"
                    : NULL,
            .may_wait = app->settings->headless,
            .route = &app->route,
            .route_profile = app->flight.shows_profile ? &app->flight.ground : NULL,
            .route_along_m = app->flight.along_m,
            .measured = &app->measured,
            .typed = app->is_asking ? app->typed : NULL,
            .is_picture = app->wants_screenshot,
        });
}

/// A screenshot by key that fails is only mentioned: it is no reason to end the walk.
static bool save_screenshot(viewer *app, const char *path, scarp_error *error) {
    bool saved = picture_save_frame(path, app->view.width_px, app->view.height_px, error);
    if (!app->wants_screenshot) {
        return saved;
    }
    viewer_say(app, saved ? "saved %s" : "%s", saved ? path : error->message);
    app->wants_screenshot = false;
    return true;
}

static bool draw(viewer *app, scarp_error *error) {
    char name[PATH_LIMIT];
    const char *screenshot = screenshot_path(app, name);
    bool headless = app->settings->headless;
    if (!headless && app->frames == 1) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        overlay_draw_loading_screen(&app->overlay, &app->view, app->pixels_per_point);
        SDL_GL_SwapWindow(app->world.gl.window);
    }
    if (!draw_scene(app, headless || screenshot, error)) {
        return false;
    }
    if (!headless) {
        measure_work(app);
        copy_to_window(app);
    }
    draw_overlay(app);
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

bool viewer_frame(viewer *app, scarp_error *error) {
    double dt_s = advance_clock(app);
    controls_poll(app, dt_s);
    track_flight_step(&app->flight, &app->route, &app->world, dt_s, &app->input.next);
    run_ticks(app);
    if (!viewer_rebase(app, error)) {
        return false;
    }
    place_camera(app);
    character_carry_torch(&app->character, &app->view, &app->look, dt_s);
    use_brush(app, dt_s);
    if (!draw(app, error)) {
        return false;
    }
    write_trace(app);
    return true;
}
