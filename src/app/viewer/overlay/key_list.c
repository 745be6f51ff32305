#include "app/viewer/overlay/key_list.h"

#include <math.h>
#include <string.h>

enum { ROWS = 20 };

/// In units of layout.
static const float COLUMN = 350;
static const float KEYS_WIDTH = 128;
static const float LINE = 21;
static const float PADDING = 22;
static const float HEADING_GAP = 8;

static void draw_key_caps(canvas *ui, float x, float y, char *keys) {
    float unit = ui->scale;
    while (keys) {
        char *gap = strstr(keys, "  ");
        if (gap) {
            *gap = '\0';
        }
        float width_px = fmaxf(canvas_text_width_px(ui, keys) + 8 * unit, 19 * unit);
        canvas_box(ui, (rect){x, y - 9 * unit, width_px, 19 * unit}, 3 * unit, 0xffffff26U);
        canvas_text(ui, x + width_px / 2 + unit, y, 0.5F, INK, keys);
        x += width_px + 3 * unit;
        keys = gap ? gap + 2 : NULL;
    }
}

void key_list_draw(canvas *ui, key_describer *describe) {
    float unit = ui->scale;
    float margins = 3 * HEADING_GAP + 2 * PADDING;
    float pitch = fmaxf(fminf(LINE, (ui->height_px / unit - margins) / (ROWS - 1)), 15);
    rect panel = {.width = (2 * COLUMN + PADDING) * unit,
                  .height = (pitch * (ROWS - 1) + margins) * unit};
    panel.x = fmaxf(ui->width_px - panel.width, 0) / 2;
    panel.y = fmaxf(ui->height_px - panel.height, 0) / 2;
    canvas_box(ui, panel, 6 * unit, PANEL | 0xe8);
    key_help help;
    float y = 0;
    for (int line = 0; describe(line, &help); line++) {
        float x = panel.x + (PADDING + (line >= ROWS ? COLUMN : 0)) * unit;
        y += (pitch + (help.keys[0] ? 0 : HEADING_GAP)) * unit;
        y = line % ROWS == 0 ? panel.y + PADDING * unit : y;
        if (help.keys[0]) {
            draw_key_caps(ui, x, y, help.keys);
            canvas_text(ui, x + KEYS_WIDTH * unit, y, 0, FAINT_INK, help.text);
        } else {
            canvas_text(ui, x, y, 0, ACCENT, help.text);
        }
    }
}
