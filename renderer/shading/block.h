// Draws the cut sides of a terrain that is shown as a block, and the floor that it stands on.
#pragma once

#include "shading/shading_context.h"

typedef struct block {
    GLuint arrays, sides, shade;
    int side_count;
    int level_index; ///< With the next two, what the sides and the shade were made for.
    double floor_m;
    scarp_vec2 shadow_run;
    bool is_current;
    scarp_area floor_area_m;
} block;

/// Start from all zeros. Clear `is_current` in an update that does not call it.
bool block_prepare(block *self, shading_context *ctx, const frame *frm, scarp_error *error);

/// In place of the sky.
int block_draw(const block *self, shading_context *ctx, const frame *frm);
void block_free(block *self);
