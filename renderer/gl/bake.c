#include "gl/bake.h"

#include "base/box.h"
#include "gl/uniforms.h"

/// One viewport covers any target, so that a change of target is one call.
enum { VIEWPORT_PX = 8192 };

void bake_add(bake_batch *batch, scarp_box rect) {
    if (box_is_empty(rect)) {
        return;
    }
    if (batch->count > 0 && rect.min.x == batch->last.max.x && rect.min.z == batch->last.min.z &&
        rect.max.z == batch->last.max.z) { // It continues a row.
        rect.min.x = batch->last.min.x;
        batch->count--;
    } else if (batch->count == BAKE_RECTS) {
        bake_flush(batch);
    }
    batch->last = rect;
    double scale = 2.0 / VIEWPORT_PX;
    put4(batch->rects[batch->count++], (double)rect.min.x * scale - 1,
         (double)rect.min.z * scale - 1, (double)rect.max.x * scale - 1,
         (double)rect.max.z * scale - 1);
}

void bake_add_wrapped(bake_batch *batch, scarp_box box) {
    int size = batch->size_texels;
    for (int piece = 0; piece < 4; piece++) {
        int64_t x = floor_mod(box.min.x, size) - (piece & 1 ? size : 0);
        int64_t z = floor_mod(box.min.z, size) - (piece & 2 ? size : 0);
        scarp_box moved = {{x, z}, {x + box_width(box), z + box_height(box)}};
        bake_add(batch, box_intersect(moved, (scarp_box){{0, 0}, {size, size}}));
    }
}

void bake_flush(bake_batch *batch) {
    if (batch->count > 0) {
        state_use_target(batch->gl,
                         (draw_target){batch->framebuffer, {0, 0, VIEWPORT_PX, VIEWPORT_PX}});
        state_switch(batch->gl, 0);
        state_use_arrays(batch->gl, batch->gl->no_arrays);
        set_vec4s(batch->gl, "u_rects", batch->count, batch->rects[0]);
        state_draw(batch->gl, GL_TRIANGLES, 0, 6 * batch->count, 1);
        batch->count = 0;
    }
}

void window_of(scarp_box valid, int size_texels, int window[4]) {
    window[0] = (int)floor_mod(valid.min.x, size_texels);
    window[1] = (int)floor_mod(valid.min.z, size_texels);
    window[2] = (int)box_width(valid) - 1;
    window[3] = (int)box_height(valid) - 1;
}
