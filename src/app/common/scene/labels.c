#include "app/common/scene/labels.h"

#include "app/common/scene/screen_point.h"
#include "base/clock.h"

#include <stdlib.h>

enum { TIERS = 4, MAP_TIERS = 1 }; ///< Above a point. One more lies below it.

/// In units of layout.
static const float HEIGHT = 18;
static const float PADDING = 6;
static const float STEM = 12;
static const float GAP = 3;

static const double FARTHEST_M = 400e3; ///< From the ground; no sight line on Earth is much longer.

/// A summit's coordinates seldom fall on the data's highest sample, so the sight line aims a
/// little high and stops a little short.
static bool is_in_sight(const scene *world, const scarp_view *view, screen_point seen) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(scarp_terrain_source(world->terrain), 0);
    double distance_m = sqrt(vec3_dot(seen.drawn_m, seen.drawn_m));
    double short_m = fmin(2 * fmax(spacing_m.x, spacing_m.z), distance_m / 4);
    scarp_vec3 eye_m = scene_data_eye_m(world, view->camera.eye_m);
    seen.drawn_m.y += 2 + 0.001 * distance_m + view->camera.eye_m.y - eye_m.y;
    return view->orthographic_m > 0 ||
           !scarp_terrain_pick(world->data, &view->globe, eye_m, seen.drawn_m, distance_m - short_m,
                               NULL);
}

static screen_point project(const scarp_view *view, const track_point *point, double height_m) {
    return screen_point_of(view, (scarp_vec3){point->at_m.x, height_m, point->at_m.z});
}

static label_sighting look_at(const track *route, int index, const scene *world,
                              const scarp_view *view) {
    const track_point *point = &route->points[index];
    scarp_vec3 eye_m = view->camera.eye_m;
    if (hypot(point->at_m.x - eye_m.x, point->at_m.z - eye_m.z) > FARTHEST_M + 2 * eye_m.y) {
        return (label_sighting){0};
    }
    double height_m = scene_surface_m(world, point->at_m);
    screen_point seen = project(view, point, height_m);
    return (label_sighting){index, height_m,
                            screen_point_is_seen(view, seen, view->width_px / 8.0) &&
                                is_in_sight(world, view, seen)};
}

static int highest_first(const void *one, const void *other) {
    const label_sighting *a = one;
    const label_sighting *b = other;
    return a->height_m == b->height_m ? a->index - b->index : a->height_m > b->height_m ? -1 : 1;
}

static bool overlap(rect a, rect b, float gap_px) {
    return a.x < b.x + b.width + gap_px && b.x < a.x + a.width + gap_px &&
           a.y < b.y + b.height + gap_px && b.y < a.y + a.height + gap_px;
}

/// Where the stem meets the box.
static float stem_end_px(const placed_label *label) {
    return (float)clamp(label->y_px, label->box.y, label->box.y + label->box.height);
}

static rect stem_of(const placed_label *label) {
    float end_px = stem_end_px(label);
    return (rect){label->x_px, fminf(end_px, label->y_px), 0, fabsf(end_px - label->y_px)};
}

/// A stem that ran behind another name would seem to be that one's.
static bool is_free(const labels *self, const placed_label *wanted, const labels_desc *desc) {
    float gap_px = GAP * desc->unit_px;
    for (int i = 0; desc->avoided && i < desc->avoided->count; i++) {
        rect panel = desc->avoided->boxes[i];
        if (overlap(wanted->box, panel, gap_px) || overlap(stem_of(wanted), panel, gap_px)) {
            return false;
        }
    }
    for (const placed_label *other = self->placed; other < self->placed + self->count; other++) {
        if (overlap(wanted->box, other->box, gap_px) ||
            overlap(wanted->box, stem_of(other), gap_px) ||
            overlap(stem_of(wanted), other->box, gap_px)) {
            return false;
        }
    }
    return true;
}

/// Tries each tier from the lowest and then below the point, with the box centred on the stem and
/// then to either side.
static void place(labels *self, const char *name, screen_point seen, const labels_desc *desc) {
    static const double ALIGNS[] = {0.5, 0.05, 0.95};
    float unit_px = desc->unit_px;
    rect room = desc->room;
    placed_label wanted = {name,
                           (float)seen.x_px,
                           (float)seen.y_px,
                           {.width = 2 * PADDING * unit_px, .height = HEIGHT * unit_px}};
    rect *box = &wanted.box;
    box->width += (float)font_width_px((int)lroundf(CAPITAL_UNITS * unit_px), name);
    int tiers = desc->view->orthographic_m > 0 ? MAP_TIERS : TIERS;
    for (int tier = 0; tier <= tiers; tier++) {
        float rise = tier < tiers ? STEM + HEIGHT + (float)tier * (HEIGHT + GAP + 1) : -STEM;
        box->y = wanted.y_px - rise * unit_px;
        bool fits = box->y >= room.y && box->y + box->height <= room.y + room.height;
        for (size_t i = 0; i < SDL_arraysize(ALIGNS) && fits; i++) {
            box->x = (float)clamp(seen.x_px - ALIGNS[i] * box->width, room.x,
                                  room.x + room.width - box->width);
            if (is_free(self, &wanted, desc)) {
                self->placed[self->count++] = wanted;
                return;
            }
        }
    }
}

void labels_update(labels *self, const labels_desc *desc) {
    const track *route = desc->route;
    const scarp_view *view = desc->view;
    int count = route->point_count;
    self->count = 0;
    if (!self->sightings && count > 0) {
        self->sightings = calloc(2 * (size_t)count, sizeof *self->sightings);
    }
    if (!self->sightings) {
        return;
    }
    double end_ms = clock_ms() + desc->budget_ms;
    for (int i = 0; i < count && clock_ms() < end_ms; i++) {
        self->sightings[self->next] = look_at(route, self->next, desc->world, view);
        self->next = (self->next + 1) % count;
    }
    label_sighting *sorted = self->sightings + count;
    size_t in_sight = 0;
    for (int i = 0; i < count; i++) {
        sorted[in_sight] = self->sightings[i];
        in_sight += self->sightings[i].is_in_sight;
    }
    qsort(sorted, in_sight, sizeof *sorted, highest_first);
    for (size_t i = 0; i < in_sight && self->count < MOST_LABELS; i++) {
        const track_point *point = &route->points[sorted[i].index];
        screen_point seen = project(view, point, sorted[i].height_m);
        if (seen.depth_m > 0 &&
            overlap(desc->room, (rect){(float)seen.x_px, (float)seen.y_px, 0, 0}, 1)) {
            place(self, point->name, seen, desc);
        }
    }
}

void labels_free(labels *self) {
    free(self->sightings);
    *self = (labels){0};
}

void labels_draw(const labels *self, canvas *ui) {
    for (const placed_label *each = self->placed; each < self->placed + self->count; each++) {
        canvas_pin(ui, each->x_px, each->y_px, stem_end_px(each), INK);
    }
    for (const placed_label *each = self->placed; each < self->placed + self->count; each++) {
        rect box = each->box;
        canvas_box(ui, box, 3 * ui->scale, PANEL | 0xe0);
        canvas_text(ui, box.x + box.width / 2, box.y + box.height / 2, 0.5F, INK, each->name);
    }
}
