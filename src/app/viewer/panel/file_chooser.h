// Chooses a file or a folder.
#pragma once

#include "app/viewer/panel_state.h"

/// Adds its widgets to a dialog. It starts in `folder`, and leaves there the one that it shows.
/// Returns true with the choice in `chosen`, which may also be an address that was typed.
bool file_chooser_show(panel_state *panel, char folder[PATH_LIMIT], bool has_files,
                       float list_height, char chosen[PATH_LIMIT]);
