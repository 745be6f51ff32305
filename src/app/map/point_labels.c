#include "app/map/point_labels.h"

#include "app/map/painter.h"
#include "app/screen_point.h"

static double unit_of(const scarp_view *view) {
    return fmax(picture_unit_px(view), 1);
}

void point_labels_place(labels *names, const track *route, const scene *world,
                        const map_sheet *sheet) {
    scarp_view view = world->view;
    scarp_look look = world->look;
    scene_locate(world, &view, &look);
    point_px min = sheet ? sheet->min : (point_px){0};
    point_px max = sheet ? sheet->max : (point_px){view.width_px, view.height_px};
    rect room = {(float)min.x, (float)min.y, (float)(max.x - min.x), (float)(max.y - min.y)};
    labels_update(names,
                  &(labels_desc){route, world, &view, room, (float)unit_of(&view), INFINITY, NULL});
}

static void paint_pin(picture_strip strip, const placed_label *pin, double stem_px, double dot_px,
                      uint32_t rgb) {
    point_px at = {floorf(pin->x_px) + 0.5, floorf(pin->y_px) + 0.5};
    paint_box(strip, (point_px){at.x - stem_px / 2, pin->box.y + pin->box.height},
              (point_px){at.x + stem_px / 2, at.y}, rgb);
    paint_box(strip, (point_px){at.x - dot_px / 2, at.y - dot_px / 2},
              (point_px){at.x + dot_px / 2, at.y + dot_px / 2}, rgb);
}

void point_labels_paint(const labels *names, const scarp_view *view, picture_strip strip) {
    double unit = unit_of(view);
    const placed_label *end = names->placed + names->count;
    for (const placed_label *each = names->placed; each < end; each++) {
        paint_pin(strip, each, 3 * unit, 5 * unit, PANEL >> 8);
        paint_pin(strip, each, unit, 3 * unit, INK >> 8);
    }
    for (const placed_label *each = names->placed; each < end; each++) {
        rect box = each->box;
        paint_box(strip, (point_px){box.x, box.y},
                  (point_px){box.x + box.width, box.y + box.height}, PANEL >> 8);
        paint_text(strip, (point_px){box.x + box.width / 2, box.y + box.height / 2},
                   (text_style){round(CAPITAL_UNITS * unit), .align = 0.5, .rgb = INK >> 8},
                   each->name);
    }
}
