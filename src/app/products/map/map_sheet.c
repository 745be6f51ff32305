#include "app/products/map/map_sheet.h"

#include "app/common/scene/overlay_key.h"
#include "base/angles.h"
#include "base/look_rules.h"
#include "base/status.h"

#include <string.h>

static const colour PAPER = 0xffffffff, BLACK = 0x222222ff, GREY = 0x555555ff;
/// As in shaders/shading/map.frag and contours.glsl.
static const colour LINE = 0xa98f6fff, HEAVY_LINE = 0x73451fff, SEA = 0x9ec7e0ff;

/// The layout, in units.
enum { LEFT = 34, TOP = 14, BOTTOM = 66, KEY_WIDTH = 116, ARROW_WIDTH = 58, GAP = 18 };
enum { CAPITAL = 9, LABEL_CAPITAL = 8, TICK = 5, RAMP_WIDTH = 16, KEY_HEIGHT = 370 };
enum { CREDIT_CAPITAL = 7, CREDIT_LINE = 12 };

static const scarp_area ENDLESS_AREA_M = {{-8000, -5000}, {8000, 5000}};

static bool choose_area(const scene *world, scarp_area crop_m, const scarp_reporter *reporter,
                        scarp_area *area_m, scarp_error *error) {
    if (!world->dataset) {
        *area_m = crop_m.max.x > crop_m.min.x ? crop_m : ENDLESS_AREA_M;
        return true;
    }
    scarp_box box;
    if (scarp_dataset_crop(world->dataset, crop_m, reporter, &box, error) != SCARP_OK) {
        return false;
    }
    scarp_vec2 spacing_m = scarp_dataset_describe(world->dataset).spacing_m;
    *area_m = samples_area_m(box, spacing_m);
    return (area_m->max.x > area_m->min.x && area_m->max.z > area_m->min.z) ||
           failed(error, SCARP_BAD_INPUT, "a map needs at least 2 by 2 samples");
}

/// Has no colours unless they stand for something.
static scarp_legend legend_of(const scarp_look *look) {
    return look->shading == SCARP_SHADING_FULL ? scarp_look_legend(look) : (scarp_legend){0};
}

/// Paints the data's attribution in lines that fit the picture, and returns the height of those in
/// units. With no canvas it only measures.
static double paint_credit(const map_sheet *self, canvas *on, double top) {
    const scarp_dataset *dataset = self->world->dataset;
    const char *rest = dataset ? scarp_dataset_attribution(dataset) : "";
    double unit = self->unit_px;
    text_style style = {(int)lround(CREDIT_CAPITAL * unit), .align = 0.5, .fill = GREY};
    double middle_px = (on ? on->width_px : (double)self->world->view.width_px) / 2;
    int lines = 0;
    for (; *rest; lines++) {
        char line[SCARP_ATTRIBUTION_BYTES];
        snprintf(line, sizeof line, "%s", rest);
        for (char *space; (space = strrchr(line, ' ')) &&
                          font_width_px(style.capital_px, line) > 2 * (middle_px - TOP * unit);) {
            *space = '\0';
        }
        if (on) {
            canvas_styled_text(
                on, (point_px){middle_px, (top + (lines + 0.3) * CREDIT_LINE) * unit}, style, line);
        }
        rest += strlen(line);
        rest += strspn(rest, " ");
    }
    return lines * CREDIT_LINE;
}

/// Centres the map and its margins in the picture, and returns the metres in a pixel.
static double lay_out(map_sheet *self, scarp_vec2 size_m) {
    double width_px = self->world->view.width_px;
    double height_px = self->world->view.height_px;
    self->unit_px =
        fmin(fmax(sqrt(width_px * height_px) / 960, 1), fmin(width_px / 480, height_px / 360));
    double unit = self->has_margins ? self->unit_px : 0;
    scarp_legend legend = legend_of(&self->world->look);
    self->credit_units = paint_credit(self, NULL, 0);
    double bottom = fmin(BOTTOM + self->credit_units, 3 * BOTTOM);
    point_px room = {
        width_px - (LEFT + (legend.high > legend.low || self->world->look.overlay ? KEY_WIDTH
                                                                                  : ARROW_WIDTH)) *
                       unit,
        height_px - (TOP + bottom) * unit};
    double pixel_m = fmax(size_m.x / room.x, size_m.z / room.y);
    point_px size = {size_m.x / pixel_m, size_m.z / pixel_m};
    self->min = (point_px){LEFT * unit + (room.x - size.x) / 2, TOP * unit + (room.y - size.y) / 2};
    self->max = (point_px){self->min.x + size.x, self->min.y + size.y};
    return pixel_m;
}

/// The ground's metres in one of the terrain's, eastward and southward. On a grid of degrees or of
/// Mercator they are 1 only at the terrain's middle.
static scarp_vec2 true_scale(const scarp_globe *globe) {
    const scarp_vec2 *terms = globe->terms;
    scarp_vec2 scale = {hypot(1 + terms[0].x, terms[0].z), hypot(terms[1].x, 1 + terms[1].z)};
    bool is_conformal = fabs(scale.x / scale.z - 1) < 1e-3; // Then a GeoTIFF's pixels stay square.
    return (scarp_vec2){is_conformal ? scale.z : scale.x, scale.z};
}

bool map_sheet_make(map_sheet *self, scene *world, scarp_area crop_m, bool has_margins,
                    const scarp_reporter *reporter, scarp_error *error) {
    *self = (map_sheet){.world = world, .has_margins = has_margins};
    scarp_area area_m;
    if (!choose_area(world, crop_m, reporter, &area_m, error)) {
        return false;
    }
    scarp_vec2 size_m = {area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z};
    scarp_location middle = {0};
    if (world->dataset) {
        scarp_vec2 middle_m = {area_m.min.x + size_m.x / 2, area_m.min.z + size_m.z / 2};
        scarp_dataset_locate(world->dataset, middle_m, &middle);
    }
    scarp_vec2 scale = world->is_rescaled ? (scarp_vec2){1, 1} : true_scale(&middle.globe);
    self->north_yaw_deg = middle.north_yaw_deg;
    self->true_pixel_m = lay_out(self, (scarp_vec2){size_m.x * scale.x, size_m.z * scale.z});
    scarp_vec2 pixel_m = {self->true_pixel_m / scale.x, self->true_pixel_m / scale.z};
    scarp_vec2 corner_m = {area_m.min.x - self->min.x * pixel_m.x,
                           area_m.min.z - self->min.y * pixel_m.z};
    return top_view_place(&self->top, world, area_m, corner_m, pixel_m, error) &&
           (legend_of(&world->look).contour_m == 0 ||
            contour_labels_place(&self->contours, &self->top, &world->look, self->min, self->max,
                                 (int)lround(LABEL_CAPITAL * self->unit_px)) ||
            failed(error, SCARP_NO_MEMORY, "out of memory for the contours' labels"));
}

void map_sheet_free(map_sheet *self) {
    top_view_free(&self->top);
}

scarp_georef map_sheet_georef(const map_sheet *self) {
    scarp_vec2 pixel_m = self->top.pixel_m;
    scarp_vec2 corner_m = self->top.corner_m;
    return self->world->dataset
               ? scarp_dataset_georef(self->world->dataset, top_view_ground_m(&self->top, 0.5, 0.5),
                                      pixel_m)
               : (scarp_georef){true, {corner_m.x, pixel_m.x, 0, -corner_m.z, 0, -pixel_m.z}, NULL};
}

/// From here on, places are in units. A box covers at least one pixel.
static void box(canvas *on, double left, double top, double right, double bottom, colour fill) {
    rect px = {(float)round(left * on->scale), (float)round(top * on->scale), 0, 0};
    px.width = (float)fmax(round(right * on->scale) - px.x, 1);
    px.height = (float)fmax(round(bottom * on->scale) - px.y, 1);
    canvas_box(on, px, 0, fill);
}

/// Lies outside the box.
static void outline(canvas *on, double left, double top, double right, double bottom) {
    box(on, left - 1, top - 1, right + 1, top, BLACK);
    box(on, left - 1, bottom, right + 1, bottom + 1, BLACK);
    box(on, left - 1, top, left, bottom, BLACK);
    box(on, right, top, right + 1, bottom, BLACK);
}

static void turned_text(canvas *on, point_px at, int capital, double align, double angle_deg,
                        const char *words) {
    canvas_styled_text(
        on, (point_px){at.x * on->scale, at.y * on->scale},
        (text_style){(int)lroundf((float)capital * on->scale), angle_deg, align, BLACK}, words);
}

static void text(canvas *on, double x, double y, double align, const char *words) {
    turned_text(on, (point_px){x, y}, CAPITAL, align, 0, words);
}

/// The greatest of 1, 2 and 5 times a power of ten that is at most `most`.
static double round_down(double most) {
    double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

static void paint_scale_bar(canvas *on, double x, double y, double most_units, double unit_m) {
    double length_m = round_down(most_units * unit_m);
    double per_label_m = length_m >= 2000 ? 1000 : 1;
    int parts = round_down(length_m * 0.99) < 0.45 * length_m ? 5 : 4;
    double part = length_m / parts / unit_m;
    char words[32];
    for (int i = 0; i <= parts; i++) {
        if (i < parts && i % 2 == 0) {
            box(on, x + i * part, y, x + (i + 1) * part, y + 4, BLACK);
        }
        snprintf(words, sizeof words, "%g", length_m * i / parts / per_label_m);
        if (i == 0 || i == parts || (parts == 5 ? part > 30 : i == 2)) {
            text(on, x + i * part, y + 15, 0.5, words);
        }
    }
    outline(on, x, y, x + parts * part, y + 4);
    text(on, x + parts * part + font_width_px(CAPITAL, words) / 2.0 + 4, y + 15, 0,
         per_label_m > 1 ? "km" : "m");
}

/// Points to true north. It is 52 units tall.
static void paint_north_arrow(canvas *on, double x, double y, double yaw_deg) {
    point_px middle = {x, y + 28};
    turned_text(on, point_turned(middle, yaw_deg, 0, 6), 32, 0.5, yaw_deg - 90, "➢");
    turned_text(on, point_turned(middle, yaw_deg, 0, -22), CAPITAL, 0.5, yaw_deg, "N");
}

static void paint_ramp(canvas *on, double x, double top, double bottom, const scarp_legend *legend,
                       double sea_level) {
    double range = legend->high - legend->low;
    for (int row = (int)lround(top * on->scale); row < lround(bottom * on->scale); row++) {
        double y = (double)row / on->scale;
        double share = (bottom - y - 0.5 / on->scale) / (bottom - top);
        box(on, x, y, x + RAMP_WIDTH, y,
            legend->low + share * range <= sea_level ? SEA : legend_colour(legend, share));
    }
    outline(on, x, top, x + RAMP_WIDTH, bottom);
    double step = round_down(range * fmin(50 / (bottom - top), 0.5));
    double first = ceil(legend->low / step);
    for (int i = 0; (first + i) * step <= legend->high; i++) {
        double y = bottom - (bottom - top) * ((first + i) * step - legend->low) / range;
        char words[32];
        snprintf(words, sizeof words, "%.8g", (first + i) * step);
        box(on, x + RAMP_WIDTH, y - 0.5, x + RAMP_WIDTH + TICK, y + 0.5, BLACK);
        text(on, x + RAMP_WIDTH + TICK + 4, y, 0, words);
    }
}

static void paint_contour_key(canvas *on, double x, double y, double contour_m,
                              const scarp_look *look) {
    text(on, x, y, 0, "Contours");
    for (int heavy = 0; heavy < 2; heavy++) {
        char words[32];
        snprintf(words, sizeof words, "%g %s", (heavy ? 5 : 1) * contour_m / look_unit_m(look),
                 look_unit_name(look));
        y += 17;
        box(on, x, y - 0.5, x + RAMP_WIDTH + 1, y + 0.5 + heavy, heavy ? HEAVY_LINE : LINE);
        text(on, x + RAMP_WIDTH + TICK + 4, y, 0, words);
    }
}

/// The column beside the map, from `top` to `bottom`.
static void paint_key(canvas *on, const map_sheet *self, double x, double top, double bottom) {
    const scarp_look *look = &self->world->look;
    scarp_legend legend = legend_of(look);
    paint_north_arrow(on, x + RAMP_WIDTH / 2.0, top, self->north_yaw_deg);
    if (legend.contour_m > 0) {
        paint_contour_key(on, x, bottom - 39, legend.contour_m, look);
        bottom -= 66;
    }
    float key_height = overlay_key_height(look);
    if (key_height > 0) {
        overlay_key_draw(on, self->world, (float)x * on->scale,
                         (float)(bottom - key_height) * on->scale, BLACK, 0xe4e4e4ff);
        bottom -= key_height + GAP;
    }
    double ramp_top = fmax(bottom - 220, top + 96);
    if (legend.high > legend.low && (key_height == 0 || bottom > ramp_top + 40)) {
        bool is_slope = look->map == SCARP_MAP_SLOPE;
        double unit_m = is_slope ? 1 : look_unit_m(look);
        legend.low /= unit_m;
        legend.high /= unit_m;
        text(on, x, ramp_top - 18, 0,
             is_slope        ? "Slope (°)"
             : look->in_feet ? "Elevation (ft)"
                             : "Elevation (m)");
        paint_ramp(on, x, ramp_top, bottom, &legend,
                   is_slope || look->no_sea ? -INFINITY : look->sea_level_m / unit_m);
    }
}

/// Latitude along the neatline's left side, or longitude along its bottom, in seconds of arc. NaN
/// if the terrain is not georeferenced.
static double seconds_at(const map_sheet *self, bool is_latitude, double along) {
    double along_px = along * self->unit_px;
    scarp_vec2 at_m = is_latitude ? top_view_ground_m(&self->top, self->min.x, along_px)
                                  : top_view_ground_m(&self->top, along_px, self->max.y);
    scarp_degrees place;
    bool found =
        self->world->dataset && scarp_dataset_to_degrees(self->world->dataset, at_m, &place);
    return found ? 3600 * (is_latitude ? place.latitude_deg : place.longitude_deg) : NAN;
}

static void format_angle(char words[48], long seconds, long step, const char *hemispheres) {
    long size = labs(seconds);
    int used = snprintf(words, 16, "%ld°", size / 3600);
    if (step < 3600) {
        used += snprintf(words + used, 8, "%02ld′", size / 60 % 60);
    }
    if (step < 60) {
        used += snprintf(words + used, 8, "%02ld″", size % 60);
    }
    snprintf(words + used, 2, "%.*s", size % (180L * 3600) != 0, hemispheres + (seconds < 0));
}

static void paint_graticule_ticks(canvas *on, const map_sheet *self, bool is_latitude) {
    static const long STEPS[] = {1,   2,   5,    10,   15,   30,    60,    120,    300,
                                 600, 900, 1800, 3600, 7200, 18000, 36000, 108000, 324000};
    const double apart = 110;
    const double turn = 360.0 * 3600;
    double from = (is_latitude ? self->min.y : self->min.x) / on->scale;
    double to = (is_latitude ? self->max.y : self->max.x) / on->scale;
    double middle = (from + to) / 2;
    double per_unit = fabs(remainder(
        seconds_at(self, is_latitude, middle + 1) - seconds_at(self, is_latitude, middle), turn));
    const long *step = STEPS;
    while (step < STEPS + SDL_arraysize(STEPS) - 1 && (double)*step < apart * per_unit) {
        step++;
    }
    double free_from = from;
    for (int i = 0; from + i + 1 <= to; i++) {
        double here = seconds_at(self, is_latitude, from + i);
        double line = round(here / (double)*step) * (double)*step;
        double share =
            (line - here) / remainder(seconds_at(self, is_latitude, from + i + 1) - here, turn);
        double along = from + i + share;
        if (!(share >= 0 && share < 1 && along >= free_from)) {
            continue;
        }
        free_from = along + 0.7 * apart;
        char words[48];
        format_angle(words, lround(line), *step, is_latitude ? "NS" : "EW");
        double align = clamp(0.5, 1 - (to - along + TOP) / (double)font_width_px(CAPITAL, words),
                             (along - from + TOP) / font_width_px(CAPITAL, words));
        if (is_latitude) {
            double x = self->min.x / on->scale;
            box(on, x - TICK, along - 0.5, x, along + 0.5, BLACK);
            turned_text(on, (point_px){x - TICK - 9, along}, CAPITAL, 1 - align, -90, words);
        } else {
            double y = self->max.y / on->scale;
            box(on, along - 0.5, y, along + 0.5, y + TICK, BLACK);
            text(on, along, y + TICK + 9, align, words);
        }
    }
}

static void paint_margins(const map_sheet *self, canvas *on) {
    double unit = self->unit_px;
    point_px min = {ceil(self->min.x - 0.01) / unit, ceil(self->min.y - 0.01) / unit};
    point_px max = {floor(self->max.x + 0.01) / unit, floor(self->max.y + 0.01) / unit};
    point_px size = {on->width_px / unit, on->height_px / unit};
    box(on, 0, 0, size.x, min.y, PAPER);
    box(on, 0, max.y, size.x, size.y, PAPER);
    box(on, 0, min.y, min.x, max.y, PAPER);
    box(on, max.x, min.y, size.x, max.y, PAPER);
    outline(on, min.x, min.y, max.x, max.y);
    paint_graticule_ticks(on, self, false);
    paint_graticule_ticks(on, self, true);
    paint_scale_bar(on, min.x, max.y + 36, clamp(0.5 * (max.x - min.x), 120, 300),
                    self->true_pixel_m * unit);
    paint_credit(self, on, size.y - self->credit_units);
    // The key reaches above and below a map that is too low for it.
    double overhang = fmax(fmin(KEY_HEIGHT, size.y - TOP - BOTTOM) - (max.y - min.y), 0) / 2;
    paint_key(on, self, max.x + GAP, min.y - overhang, max.y + overhang);
}

void map_sheet_draw(const map_sheet *self, canvas *ui) {
    contour_labels_draw(&self->contours, ui);
    if (self->has_margins) {
        paint_margins(self, ui);
    }
}
