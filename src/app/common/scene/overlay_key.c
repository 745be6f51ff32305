#include "app/common/scene/overlay_key.h"

#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"
#include "base/look_rules.h"

#include <time.h>

/// In units of layout.
static const float ROW = 15, SWATCH = 16, PANEL_WIDTH = 124, PADDING = 8;

static bool has_subtitle(const scarp_look *look) {
    return look->overlay == SCARP_OVERLAY_VIEWSHED || look->overlay == SCARP_OVERLAY_SUN_HOURS;
}

float overlay_key_height(const scarp_look *look) {
    int count = scarp_look_overlay_legend(look).class_count;
    return count > 0 ? ROW * (float)(count + 1 + has_subtitle(look)) : 0;
}

static const char *subtitle(const scene *world, char text[32]) {
    const scarp_look *look = &world->look;
    time_t local_s = (time_t)(look->utc_s + 3600 * look_zone_h(look, world->zone_h));
    const struct tm *day = gmtime(&local_s);
    if (look->overlay == SCARP_OVERLAY_VIEWSHED) {
        snprintf(text, 32, "from %.4g m up", world->answers.eye_m);
    } else if (look->utc_s == 0 || !day || !strftime(text, 32, "on %Y-%m-%d", day)) {
        return "in April at 40° N";
    }
    return text;
}

void overlay_key_draw(canvas *ui, const scene *world, float x, float y, colour ink, colour paper) {
    scarp_overlay_legend legend = scarp_look_overlay_legend(&world->look);
    float row = ROW * ui->scale;
    y += row / 2;
    canvas_text(ui, x, y, 0, ink, legend.title);
    if (has_subtitle(&world->look)) {
        char text[32];
        y += row;
        canvas_text(ui, x, y, 0, ink, subtitle(world, text));
    }
    for (const scarp_overlay_class *own = legend.classes; own < legend.classes + legend.class_count;
         own++) {
        y += row;
        rect swatch = {x, y - 0.4F * row, SWATCH * ui->scale, 0.8F * row};
        canvas_box(ui, swatch, 0, paper);
        canvas_box(ui, swatch, 0,
                   (colour)own->rgba[0] << 24 | (colour)own->rgba[1] << 16 |
                       (colour)own->rgba[2] << 8 | own->rgba[3]);
        canvas_text(ui, x + (SWATCH + 6) * ui->scale, y, 0, ink, own->label);
    }
}

void overlay_key_draw_panel(canvas *ui, const scene *world, float right, float bottom) {
    const scarp_look *look = &world->look;
    double contour_m = scarp_look_legend(look).contour_m;
    float unit = ui->scale;
    float key_height = overlay_key_height(look);
    float height = (key_height + (contour_m > 0 ? ROW : 0) + 2 * PADDING) * unit;
    rect panel = {right - PANEL_WIDTH * unit, bottom - height, PANEL_WIDTH * unit, height};
    canvas_panel(ui, panel);
    float x = panel.x + PADDING * unit;
    if (key_height > 0) {
        overlay_key_draw(ui, world, x, panel.y + PADDING * unit, INK, 0xb0b0b0ff);
    }
    if (contour_m > 0) {
        char text[48];
        snprintf(text, sizeof text, "Contours: %.4g %s", contour_m / look_unit_m(look),
                 look_unit_name(look));
        canvas_text(ui, x, bottom - (PADDING + ROW / 2) * unit, 0, INK, text);
    }
}

void overlay_pin_draw(canvas *ui, const scene *world, const scarp_view *view) {
    screen_point at = screen_point_of(view, world->observer_m);
    if (world->look.overlay == SCARP_OVERLAY_VIEWSHED && screen_point_is_seen(view, at, 0)) {
        canvas_pin(ui, (float)at.x_px, (float)at.y_px, (float)at.y_px - 18 * ui->scale, ACCENT);
    }
}
