#include "app/viewer/overlay/level_textures.h"

#include <math.h>
#include <stdio.h>

/// A strip has a colour, and its regions take turns at being lighter.
static const colour REGION_COLOURS[2][2] = {{0xff5a3cffU, 0xffb454ffU}, {0x2f9bffffU, 0x7fe8ffffU}};

/// Marks a box of the texture, at least `least_px` thick so that a thin strip shows.
static void mark(canvas *ui, rect tile, int size_texels, scarp_box box, float least_px,
                 colour fill) {
    float px_per_texel = tile.width / (float)size_texels;
    canvas_box(ui,
               (rect){tile.x + (float)box.min.x * px_per_texel,
                      tile.y + (float)box.min.z * px_per_texel,
                      fmaxf((float)(box.max.x - box.min.x) * px_per_texel, least_px),
                      fmaxf((float)(box.max.z - box.min.z) * px_per_texel, least_px)},
               0, fill);
}

static void draw_level(canvas *ui, rect tile, const scarp_level_info *level) {
    const scarp_bounds *bounds = &level->bounds;
    int size = bounds->size_texels;
    canvas_hillshade(ui, tile, level->texture, (float)bounds->metres_per_texel);

    // The window's corner is where its opposite edges meet in the texture.
    scarp_texel corner = scarp_bounds_window(bounds).min;
    scarp_box at = scarp_bounds_wrap(bounds, (scarp_box){corner, {corner.x + 1, corner.z + 1}})
                       .regions[0]
                       .texture;
    mark(ui, tile, size, (scarp_box){{at.min.x, 0}, {at.min.x, size}}, 1, 0xffffff90U);
    mark(ui, tile, size, (scarp_box){{0, at.min.z}, {size, at.min.z}}, 1, 0xffffff90U);
    for (int strip = 0; strip < 2 && strip < level->strips.count; strip++) {
        scarp_regions wrapped = scarp_bounds_wrap(bounds, level->strips.boxes[strip]);
        for (int i = 0; i < wrapped.count; i++) {
            mark(ui, tile, size, wrapped.regions[i].texture, 2 * ui->scale,
                 REGION_COLOURS[strip][i % 2]);
        }
    }
    char label[40];
    snprintf(label, sizeof label, "%d: %.4g m", level->level, bounds->metres_per_texel);
    canvas_text(ui, tile.x, tile.y + tile.height + 10 * ui->scale, 0, INK, label);
}

void level_textures_draw(canvas *ui, const scarp_renderer *renderer) {
    scarp_level_info level;
    int count = 0;
    for (int i = 0; scarp_renderer_level(renderer, i, &level); i++) {
        count += level.active && level.texture;
    }
    if (count == 0) {
        return;
    }
    float gap = 6 * ui->scale;
    float label_px = 20 * ui->scale;
    int rows = (ui->width_px - 4 * gap) / (float)count < 110 * ui->scale ? 2 : 1;
    int columns = (count + rows - 1) / rows;
    float side = floorf(fminf((ui->width_px - 5 * gap) / (float)columns - gap, ui->height_px / 5));
    rect panel = {2 * gap, 0, (side + gap) * (float)columns + gap,
                  (side + label_px) * (float)rows + gap};
    panel.y = ui->height_px - 2 * gap - panel.height;
    canvas_box(ui, panel, gap, PANEL);
    for (int i = 0, shown = 0; scarp_renderer_level(renderer, i, &level); i++) {
        if (level.active && level.texture) {
            int row = shown / columns;
            draw_level(ui,
                       (rect){panel.x + gap + (side + gap) * (float)(shown % columns),
                              panel.y + gap + (side + label_px) * (float)row, side, side},
                       &level);
            shown++;
        }
    }
}
