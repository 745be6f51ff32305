// One terrain with its options, tracks and first view, and its loading on a thread.
#pragma once

#include "app/common/scene/camera_options.h"
#include "app/common/scene/track.h"
#include "app/viewer/character.h"

#include <SDL_atomic.h>
#include <SDL_thread.h>
#include <stdatomic.h>

typedef struct view_settings {
    scene_options scene;
    camera_options camera;
    option_numbers start;
    int braking; ///< 0 if not given, or else a `scarp_braking` plus 1.
    const char *replay, *record, *trace, *screenshot, *keyframes;
    option_paths tracks;
    double fps;
    bool headless, fullscreen, no_vsync, no_adapt, no_overlay, no_torch, torch, as_dropped;
    const char *preferences_path; ///< NULL to remember nothing.
} view_settings;

extern const command VIEW_COMMAND;

enum { NOTE_BYTES = 600, NAME_BYTES = 256 };

typedef struct document {
    view_settings settings;
    invocation call;
    path_list words; ///< What those two point into, unless they are the command line's.
    const char **operands;
    path_list dropped; ///< The files that the words were made from, if they were.
    bool is_new;       ///< The user has just chosen it, so it starts in the air and may ask.

    /// These are the thread's until `is_done`.
    scene_options options;
    scene world; ///< Has no GL.
    track route;
    tick_input start;
    bool is_loaded;
    scarp_error error;

    SDL_Thread *thread;
    atomic_bool is_done, is_cancelled;
    scarp_reporter console;
    SDL_SpinLock lock; ///< For the rest.
    char task[64];
    double share;
    char note[NOTE_BYTES];        ///< The last one, until it is taken.
    char guesses[2 * NOTE_BYTES]; ///< The notes that name an option for reading.
} document;

/// Both return NULL on failure. What the settings and the call point to must outlive the document.
document *document_create(const view_settings *settings, const invocation *call,
                          scarp_error *error);

/// Takes over the words, which follow `scarp` as on a command line, from "view" on.
document *document_from_words(path_list *words, const scarp_reporter *console, scarp_error *error);

/// Cancels the loading and waits for it. NULL is left alone.
void document_destroy(document *self);

/// Starts to load, for a window of this size.
void document_load(document *self, int width_px, int height_px);

/// Waits for that to end, and returns `is_loaded`.
bool document_finish(document *self);

/// Moves the last note into `text`, if there is one.
bool document_take_note(document *self, char text[NOTE_BYTES]);

/// Adds the widgets that show the progress and can cancel it.
void document_show_progress(document *self);

/// A terrain's short name: its file's, or its address without secrets. `path` may be NULL.
void terrain_name(const char *path, char *name, size_t size);

/// What puts the player's eye at a camera, in flight.
tick_input flight_at(const scarp_camera *camera);

/// The camera that shows a whole terrain from the air.
bool camera_over_all(const scene *world, scarp_camera *camera, scarp_error *error);
