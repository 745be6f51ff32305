// What the viewer remembers from one run to the next: its window, its settings and recent views.
#pragma once

#include "system/folders.h"

enum { RECENT_LIMIT = 12 };

/// All zeros are the defaults.
typedef struct preferences {
    int x, y, width, height, is_maximised; ///< Of the window, in points.
    int text_size, minimap, quality, no_vsync, is_developer;
    char open_folder[PATH_LIMIT], save_folder[PATH_LIMIT];
    /// The words of the commands that open them, the newest first.
    path_list recent[RECENT_LIMIT];
    int recent_count;
} preferences;

/// A missing or damaged file, or a NULL path, gives the defaults.
void preferences_read(preferences *self, const char *path);
void preferences_free(preferences *self);

/// Takes over `view`, unless it is empty, as the newest, and writes the file. The recent views of
/// other viewers that are running stay in it, and so does an older view of this terrain if it has
/// other edits. A view whose address may hold a key is not kept.
bool preferences_write(preferences *self, const char *path, path_list *view, scarp_error *error);

/// The recent view of the same terrain: the newest with edits, or else the newest, or else NULL.
const path_list *preferences_find(const preferences *self, const path_list *view);

/// The word after an option, such as "--edits"; or NULL.
const char *words_value(const path_list *words, const char *option);

/// The first word that names the terrain, or NULL for the endless world.
const char *words_terrain(const path_list *words);

/// Adds the words of another list, from `first` on.
void words_add_all(path_list *words, const path_list *from, int first);
