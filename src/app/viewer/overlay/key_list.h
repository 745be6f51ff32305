// The list of keys, in the middle of the screen.
#pragma once

#include "app/common/gl/canvas.h"

typedef struct key_help {
    char keys[48]; ///< As the layout names them, two spaces apart. Empty for a heading.
    const char *text;
} key_help;

/// Describes one line of the list. Returns false past the last.
typedef bool key_describer(int line, key_help *help);

void key_list_draw(canvas *ui, key_describer *describe);
