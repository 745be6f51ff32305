// Opens other terrains and files in a running viewer, and remembers what it showed.
#pragma once

#include "app/viewer/viewer.h"

/// Takes over the words of a view command, and starts to load it. `is_new` is as in a document.
void opening_start(viewer *app, path_list *words, bool is_new);

/// Opens the words that a dialog offers. Options that cannot be read leave it open.
void opening_retry(viewer *app);

/// Opens the present view again with one option changed. A NULL value leaves the option out.
void opening_change(viewer *app, const option_row *row, const char *value);

/// Opens terrains, tracks, imagery and edits, each as what it is, and frees the list.
void opening_drop(viewer *app, path_list *paths);

/// Offers the last view of the terrain that is shown, if there is one.
void opening_offer(viewer *app);
void opening_take_offer(viewer *app);

/// Shows a terrain that has loaded, or says why it did not. False only if the viewer cannot go on.
bool opening_poll(viewer *app, scarp_error *error);

/// Saves the edits, and then the view, the window and the settings for the next run.
void opening_remember(viewer *app);
