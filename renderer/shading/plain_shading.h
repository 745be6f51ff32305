// Plain shading, and the debug views that are built on it.
#pragma once

#include "shading/plain_bake.h"

void plain_start_programs(gl_state *gl);

/// Draws straight into the bound target.
void plain_draw(const plain_bake *light, const frame *frm);
