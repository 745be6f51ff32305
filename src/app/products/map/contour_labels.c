#include "app/products/map/contour_labels.h"

#include "base/angles.h"
#include "base/look_rules.h"

#include <stdlib.h>

static const colour LABEL_INK = 0x6b3e18ff, HALO = 0xf4f1e2ff;
enum { HALO_COPIES = 12, LINES_PER_HEAVY = 5 };

/// In heights of a capital: the step of the search, how far a line may stray from its label's axis,
/// and the least distance between labels of one height and of two.
static const double STEP = 0.5, MOST_BEND = 0.45, SAME_APART = 26, OTHER_APART = 10;

typedef struct label_search {
    const top_view *top;
    point_px min, max;
    double capital_px, interval_m, sea_m, unit_m;
    contour_label *found;
    size_t count;
} label_search;

static const char *label_text(double height_m, double unit_m, char text[32]) {
    snprintf(text, 32, "%.8g", height_m / unit_m + 0.0); // The sum is never -0.
    return text;
}

static double height_at(const label_search *search, point_px at) {
    bool is_inside = at.x > search->min.x && at.x < search->max.x && at.y > search->min.y &&
                     at.y < search->max.y;
    return is_inside ? height_grid_height_m(&search->top->grid,
                                            top_view_ground_m(search->top, at.x, at.y))
                     : NAN;
}

/// Keeps a place on a contour if the line runs straight under all of a label there.
static void consider(label_search *search, point_px at, double height_m) {
    double reach_px = search->capital_px / 2;
    point_px rise_m = {height_at(search, (point_px){at.x + reach_px, at.y}) -
                           height_at(search, (point_px){at.x - reach_px, at.y}),
                       height_at(search, (point_px){at.x, at.y + reach_px}) -
                           height_at(search, (point_px){at.x, at.y - reach_px})};
    double capital_m = hypot(rise_m.x, rise_m.y); // The rise over a capital's height.
    // Along the line, and never upside down.
    double angle_deg = remainder(atan2(rise_m.y, rise_m.x) / RADIANS_PER_DEGREE + 90, 180);
    char text[32];
    double half_px =
        font_width_px((int)search->capital_px, label_text(height_m, search->unit_m, text)) / 2.0;
    double bend = 0;
    for (int i = -3; i <= 3; i++) {
        point_px on = point_turned(at, angle_deg, i * (half_px + reach_px) / 3, 0);
        double off = fabs(height_at(search, on) - height_m) / capital_m;
        double sides_m = height_at(search, point_turned(on, angle_deg, 0, 2 * reach_px)) +
                         height_at(search, point_turned(on, angle_deg, 0, -2 * reach_px));
        if (!(off <= MOST_BEND) || isnan(sides_m)) {
            return;
        }
        bend = fmax(bend, off);
    }
    // A label that is taller than the gap between labelled lines could belong to either.
    double crowding = capital_m / search->interval_m;
    if (crowding < 1.2) {
        search->found[search->count++] =
            (contour_label){at, angle_deg, height_m, bend + crowding / 2 + fabs(angle_deg) / 600};
    }
}

static void consider_crossing(label_search *search, point_px from, point_px to) {
    double from_m = height_at(search, from);
    double to_m = height_at(search, to);
    double line_m = floor(fmax(from_m, to_m) / search->interval_m) * search->interval_m;
    double share = (line_m - from_m) / (to_m - from_m);
    if (share >= 0 && share <= 1 && line_m > search->sea_m) {
        consider(search,
                 (point_px){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)},
                 line_m);
    }
}

static int compare_costs(const void *a, const void *b) {
    return compare_doubles(&((const contour_label *)a)->cost, &((const contour_label *)b)->cost);
}

static bool has_room(const contour_labels *self, const contour_label *label) {
    for (const contour_label *other = self->labels; other < self->labels + self->count; other++) {
        double least = other->height_m == label->height_m ? SAME_APART : OTHER_APART;
        if (hypot(other->at.x - label->at.x, other->at.y - label->at.y) <
            least * self->capital_px) {
            return false;
        }
    }
    return true;
}

bool contour_labels_place(contour_labels *self, const top_view *top, const scarp_look *look,
                          point_px min, point_px max, int capital_px) {
    self->capital_px = capital_px;
    self->unit_m = look_unit_m(look);
    self->count = 0;
    scarp_legend legend = scarp_look_legend(look);
    if (legend.contour_m == 0) {
        return true;
    }
    double heavy_m = LINES_PER_HEAVY * legend.contour_m;
    double step_px = fmax(STEP * capital_px, 2);
    size_t cols = (size_t)((max.x - min.x) / step_px) + 1;
    size_t rows = (size_t)((max.y - min.y) / step_px) + 1;
    label_search search = {top,
                           min,
                           max,
                           capital_px,
                           look->high_m - look->low_m >= 2 * heavy_m ? heavy_m : legend.contour_m,
                           look->no_sea ? -INFINITY : look->sea_level_m,
                           self->unit_m,
                           .found = calloc(2 * cols * rows, sizeof(contour_label))};
    if (!search.found) {
        return false;
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t col = 0; col < cols; col++) {
            point_px at = {min.x + (double)col * step_px, min.y + (double)row * step_px};
            consider_crossing(&search, at, (point_px){at.x + step_px, at.y});
            consider_crossing(&search, at, (point_px){at.x, at.y + step_px});
        }
    }
    qsort(search.found, search.count, sizeof *search.found, compare_costs);
    for (size_t i = 0; i < search.count && self->count < MAX_CONTOUR_LABELS; i++) {
        if (has_room(self, &search.found[i])) {
            self->labels[self->count++] = search.found[i];
        }
    }
    free(search.found);
    return true;
}

void contour_labels_draw(const contour_labels *self, canvas *ui) {
    for (const contour_label *label = self->labels; label < self->labels + self->count; label++) {
        char text[32];
        label_text(label->height_m, self->unit_m, text);
        text_style style = {self->capital_px, label->angle_deg, 0.5, HALO};
        for (int i = 0; i < HALO_COPIES; i++) {
            canvas_styled_text(
                ui, point_turned(label->at, 360.0 * i / HALO_COPIES, self->capital_px / 5.0, 0),
                style, text);
        }
        style.fill = LABEL_INK;
        canvas_styled_text(ui, label->at, style, text);
    }
}
