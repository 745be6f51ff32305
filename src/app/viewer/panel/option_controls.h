// Controls that are made from the tables of options.
#pragma once

#include "app/viewer/viewer.h"

/// A new drawing option goes to the Look tab, and a new reading option to the Map tab.
void option_controls_show(viewer *app, panel_tab tab);

/// "snow-line" becomes "Snow line", and "no-clouds" becomes "Clouds".
void option_label(const option_row *row, char label[OPTION_TEXT_BYTES]);
