// The command line that opens the viewer on what it shows now.
#pragma once

#include "app/viewer/viewer.h"

/// Its words, from "view" on. With `is_absolute`, they work from any folder.
path_list view_words(const viewer *app, bool is_absolute);

/// It is quoted for this system's shell. The caller frees it; NULL if there is no memory.
char *view_command(const viewer *app);

/// The drawing options as they are now.
drawing_options view_drawing(const viewer *app);

/// Writes an option's value as it would be typed: "" for one that is not set, and for a flag.
void view_option_text(const option_row *row, const void *field, const option_list *given,
                      char text[PATH_LIMIT]);

/// Adds an option, and its value unless that is NULL.
void words_add_option(path_list *words, const char *name, const char *value);
