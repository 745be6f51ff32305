// The list of keys, in the middle of the screen.
#pragma once

#include "app/overlay/canvas.h"

void key_list_draw(canvas *on);
