#include "app/viewer/document.h"

#include "app/common/scene/height_grid.h"
#include "app/common/scene/viewpoint.h"
#include "app/viewer/overlay/widgets.h"
#include "base/reporter.h"
#include "system/text_buffer.h"
#include "system/url.h"

#include <stdlib.h>

static void take_note(void *user, const char *line) {
    document *self = user;
    report_note(&self->console, "%s", line);
    SDL_AtomicLock(&self->lock);
    text_copy(self->note, line, sizeof self->note);
    if (strchr(line, '`')) {
        text_append(self->guesses, self->guesses[0] ? "\n" : "", sizeof self->guesses);
        text_append(self->guesses, line, sizeof self->guesses);
    }
    SDL_AtomicUnlock(&self->lock);
}

static bool take_progress(void *user, const char *task, double share) {
    document *self = user;
    SDL_AtomicLock(&self->lock);
    text_copy(self->task, task, sizeof self->task);
    self->share = share;
    SDL_AtomicUnlock(&self->lock);
    const scarp_reporter *console = &self->console;
    return (!console->progress || console->progress(console->user, task, share)) &&
           !self->is_cancelled;
}

document *document_create(const view_settings *settings, const invocation *call,
                          scarp_error *error) {
    document *self = calloc(1, sizeof *self);
    if (!self) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return NULL;
    }
    self->settings = *settings;
    self->call = *call;
    self->console = call->reporter;
    self->call.reporter = (scarp_reporter){take_note, take_progress, self};
    return self;
}

document *document_from_words(path_list *words, const scarp_reporter *console, scarp_error *error) {
    static const view_settings NONE;
    document *self = document_create(&NONE, &(invocation){.reporter = *console}, error);
    if (!self) {
        path_list_free(words);
        return NULL;
    }
    self->words = *words;
    *words = (path_list){0};
    invocation *call = &self->call;
    call->operands = self->operands = calloc((size_t)self->words.count + 1, sizeof *self->operands);
    fail(error, SCARP_BAD_ARGUMENT, "cannot read the options of that view");
    if (!self->operands || options_read(VIEW_COMMAND.groups, self->words.count, self->words.paths,
                                        &self->settings, &call->given, self->operands,
                                        &call->operand_count, console, error) != OPTIONS_READ) {
        document_destroy(self);
        return NULL;
    }
    return self;
}

void document_destroy(document *self) {
    if (self) {
        self->is_cancelled = true;
        document_finish(self);
        track_free(&self->route);
        scene_close(&self->world);
        path_list_free(&self->words);
        path_list_free(&self->dropped);
        free(self->operands);
        free(self);
    }
}

tick_input flight_at(const scarp_camera *camera) {
    return (tick_input){
        .controls = {.yaw_deg = camera->yaw_deg, .pitch_deg = camera->pitch_deg, .fly = true},
        .teleports = true,
        .teleport_m = {camera->eye_m.x, camera->eye_m.y - EYE_HEIGHT_M, camera->eye_m.z}};
}

bool camera_over_all(const scene *world, scarp_camera *camera, scarp_error *error) {
    scene plain = *world; // Or it would be made a block.
    plain.look.shading = SCARP_SHADING_PLAIN;
    return viewpoint_overview(&plain, &(option_numbers){0}, camera, error);
}

/// Finds the place that --start names.
static bool find_given_start(const document *self, scarp_vec2 *at_m, scarp_error *error) {
    const scene *world = &self->world;
    *at_m = (scarp_vec2){self->settings.start.values[0], self->settings.start.values[1]};
    if (isnan(scarp_terrain_height_m(world->terrain, *at_m))) {
        scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
        return failed(
            error, SCARP_BAD_INPUT,
            "there is no data to start on at %.10g,%.10g; the terrain spans 0,0 to %.10g,%.10g",
            at_m->x, at_m->z, size_m.x, size_m.z);
    }
    return true;
}

/// The options come first, then a replay's first row, then a track, then a spot with a view.
static bool find_start(document *self, scarp_error *error) {
    const view_settings *settings = &self->settings;
    const camera_options *given = &settings->camera;
    scene *world = &self->world;
    scarp_camera *camera = &world->view.camera;
    tick_input *start = &self->start;
    bool has_start = settings->start.count;
    bool has_place = has_start || camera_options_have_place(given);
    scarp_vec2 at_m = {0};
    if (start->teleports && !has_place) {
        return true;
    }
    bool shows_track = self->route.length_m > 0 && !has_place && !settings->replay;
    bool shows_all = self->is_new && !has_place && !scene_is_endless(world);
    bool is_placed = true;
    if (shows_track) {
        track_frame(&self->route, world);
    } else if (shows_all) {
        is_placed = camera_over_all(world, camera, error);
    } else if (!camera_options_have_place(given)) {
        is_placed = (!has_start || find_given_start(self, &at_m, error)) &&
                    viewpoint_on_foot(world, has_start ? &at_m : NULL, camera, error);
    }
    if (!is_placed ||
        !camera_options_apply(given, world, &self->route, &self->call.reporter, error)) {
        return false;
    }
    tick_input flying = flight_at(camera);
    start->teleport_m = flying.teleport_m;
    if (!camera_options_have_height(given) && !shows_track && !shows_all) {
        start->teleport_m.y = NAN;
    }
    if (!settings->replay) {
        double ground_m =
            scarp_terrain_height_m(world->terrain, (scarp_vec2){camera->eye_m.x, camera->eye_m.z});
        start->controls = flying.controls;
        start->controls.fly = start->teleport_m.y > ground_m + 0.5 || isnan(ground_m);
    }
    if (self->words.count > 0 && given->pose.count && !start->controls.fly) {
        viewpoint_clear_view(world, camera); // As landing there did.
    }
    return true;
}

static bool open_all(document *self, scarp_error *error) {
    const view_settings *settings = &self->settings;
    scene_options *options = &self->options;
    *options = camera_options_start(&settings->camera, settings->scene);
    options->without_gl = options->is_drawn_later = true;
    if (options->drawing.edits_path && !path_exists(options->drawing.edits_path)) {
        options->drawing.edits_path = NULL; // The viewer will make it.
    }
    if (!track_read(&self->route, settings->tracks.paths, settings->tracks.count,
                    &self->call.reporter, error)) {
        return false;
    }
    track_choose_start(&self->route, &options->reading);
    if (!scene_open(&self->world, options, &self->call, NULL, error) ||
        (settings->tracks.count && !track_place(&self->route, &self->world, error))) {
        return false;
    }
    camera_options_set_lens(&settings->camera, &self->world.view);
    return find_start(self, error);
}

static int load(void *user) {
    document *self = user;
    self->is_loaded = open_all(self, &self->error);
    self->is_done = true;
    return 0;
}

void document_load(document *self, int width_px, int height_px) {
    self->settings.scene.drawing.view.width_px = width_px;
    self->settings.scene.drawing.view.height_px = height_px;
    self->thread = SDL_CreateThread(load, "load", self);
    if (!self->thread) {
        load(self);
    }
}

bool document_finish(document *self) {
    SDL_WaitThread(self->thread, NULL);
    self->thread = NULL;
    return self->is_loaded;
}

bool document_take_note(document *self, char text[NOTE_BYTES]) {
    SDL_AtomicLock(&self->lock);
    memcpy(text, self->note, NOTE_BYTES);
    self->note[0] = '\0';
    SDL_AtomicUnlock(&self->lock);
    return text[0];
}

void terrain_name(const char *path, char *name, size_t size) {
    if (path && url_is_http(path)) {
        url_redact(path, name, size);
    } else {
        text_copy(name,
                  !path                ? "The endless world"
                  : path_name(path)[0] ? path_name(path)
                                       : path,
                  size);
    }
}

void document_show_progress(document *self) {
    char text[NAME_BYTES];
    terrain_name(self->call.operand_count ? self->call.operands[0] : NULL, text, sizeof text);
    widgets_text(TONE_ACCENT, text);
    SDL_AtomicLock(&self->lock);
    snprintf(text, sizeof text, "%s…", self->task[0] && self->share < 1 ? self->task : "opening");
    double share = self->share;
    SDL_AtomicUnlock(&self->lock);
    text[0] = (char)SDL_toupper(text[0]);
    widgets_text(TONE_PLAIN, text);
    widgets_progress(share);
    if (widgets_button("Cancel", "Esc", false)) {
        self->is_cancelled = true;
    }
}
