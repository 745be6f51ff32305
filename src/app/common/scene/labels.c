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

static const double MOST_COVERED = 0.08;
static const double STEP_M = 700;
static const double LEAST_RANK = 0.025; ///< A landmark is named up to 40 times its dominance away.
static const double FARTHEST_M = 400e3; ///< From the ground; no sight line on Earth is much longer.

static screen_point project(const scarp_view *view, const label_sighting *point) {
    return screen_point_of(view, (scarp_vec3){point->at_m.x, point->height_m, point->at_m.z});
}

static void look_at(label_sighting *point, const labels_desc *desc, const scarp_observer *eye) {
    double away_m = hypot(point->at_m.x - eye->eye_m.x, point->at_m.z - eye->eye_m.z);
    point->is_in_sight = false;
    if (desc->view->orthographic_m > 0) {
        point->height_m = scene_data_surface_m(desc->world, point->at_m);
        point->is_in_sight = !isnan(point->height_m);
    } else if (away_m <= FARTHEST_M + 2 * eye->eye_m.y) {
        scarp_sighting seen = scarp_sight_landmark(eye, point->at_m);
        point->height_m = seen.height_m;
        point->is_in_sight = isnan(seen.blocked_m);
    }
}

/// Sight lines follow the world as it is drawn, which may be flat.
static scarp_observer observer_of(const labels_desc *desc) {
    scarp_observer eye =
        scene_observer(desc->world, scene_data_eye_m(desc->world, desc->view->camera.eye_m));
    eye.location.globe = desc->view->globe;
    return eye;
}

static int highest_first(const void *one, const void *other) {
    const label_sighting *a = one;
    const label_sighting *b = other;
    return a->rank == b->rank ? strcmp(a->text, b->text) : a->rank > b->rank ? -1 : 1;
}

/// A track's points come first, the highest of them first. A landmark that was known keeps its
/// place, so that no label blinks.
static label_sighting sighting_of(const labels *former, const landmark *point,
                                  const labels_desc *desc, const scarp_observer *eye) {
    scarp_vec3 eye_m = desc->view->camera.eye_m;
    double apart_m = desc->view->orthographic_m > 0
                         ? 0
                         : hypot(point->at_m.x - eye_m.x, point->at_m.z - eye_m.z);
    label_sighting made = {point->at_m, .rank = point->dominance_m / (apart_m + 2000)};
    if (point->kind == LANDMARK_OF_TRACK) {
        look_at(&made, desc, eye);
        made.rank = 1e9 + fmax(made.height_m, -1e5);
    }
    snprintf(made.text, sizeof made.text, isnan(point->height_m) ? "%s" : "%s %.0f m", point->name,
             point->height_m);
    for (int i = 0; i < former->sighting_count; i++) {
        const label_sighting *had = &former->sightings[i];
        if (had->slot && fabs(had->at_m.x - made.at_m.x) < 200 &&
            strcmp(had->text, made.text) == 0) {
            made.is_in_sight = had->is_in_sight;
            made.height_m = had->height_m;
            made.slot = had->slot;
        }
    }
    return made;
}

/// Lists the landmarks anew if the eye has left them behind, and the map there has come.
static void gather(labels *self, const labels_desc *desc, const scarp_observer *eye) {
    scarp_vec2 centre_m = {desc->view->camera.eye_m.x, desc->view->camera.eye_m.z};
    bool is_due = desc->with_map &&
                  (!self->has_map ||
                   hypot(centre_m.x - self->centre_m.x, centre_m.z - self->centre_m.z) > STEP_M);
    bool with_map =
        is_due && (isinf(desc->budget_ms) || landmarks_are_ready(desc->world, centre_m));
    if (self->has_gathered && !with_map && (desc->with_map || !self->has_map)) {
        return;
    }
    landmarks all = {0};
    landmarks_add_track(&all, desc->route);
    if (with_map) {
        landmarks_add_map(&all, desc->world, centre_m);
    }
    label_sighting *kept = calloc((size_t)all.count + 1, sizeof *kept);
    int count = 0;
    for (int i = 0; i < all.count && kept; i++) {
        kept[count] = sighting_of(self, &all.items[i], desc, eye);
        count += kept[count].rank >= LEAST_RANK;
    }
    if (kept) {
        qsort(kept, (size_t)count, sizeof *kept, highest_first);
    }
    free(all.items);
    free(self->sightings);
    self->sightings = kept;
    self->sighting_count = count;
    self->has_gathered = true;
    self->has_map = with_map;
    self->centre_m = centre_m;
    self->next = 0;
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

/// Tries the last slot, and then each tier from the lowest and below the point, with the box
/// centred on the stem and then to either side. Returns the slot, or 0.
static int place(labels *self, const label_sighting *point, screen_point seen,
                 const labels_desc *desc) {
    enum { ALIGN_COUNT = 3 };
    static const double ALIGNS[ALIGN_COUNT] = {0.5, 0.05, 0.95};
    float unit_px = desc->unit_px;
    rect room = desc->room;
    placed_label wanted = {point->text,
                           (float)seen.x_px,
                           (float)seen.y_px,
                           {.width = 2 * PADDING * unit_px, .height = HEIGHT * unit_px}};
    rect *box = &wanted.box;
    box->width += (float)font_width_px((int)lroundf(CAPITAL_UNITS * unit_px), point->text);
    int tiers = desc->view->orthographic_m > 0 ? MAP_TIERS : TIERS;
    for (int turn = point->slot ? 0 : 1; turn <= (tiers + 1) * ALIGN_COUNT; turn++) {
        int slot = turn ? turn : point->slot;
        int tier = (slot - 1) / ALIGN_COUNT;
        float rise = tier < tiers ? STEM + HEIGHT + (float)tier * (HEIGHT + GAP + 1) : -STEM;
        box->y = wanted.y_px - rise * unit_px;
        box->x = (float)clamp(seen.x_px - ALIGNS[(slot - 1) % ALIGN_COUNT] * box->width, room.x,
                              room.x + room.width - box->width);
        if (box->y >= room.y && box->y + box->height <= room.y + room.height &&
            is_free(self, &wanted, desc)) {
            self->placed[self->count++] = wanted;
            return slot;
        }
    }
    return 0;
}

void labels_update(labels *self, const labels_desc *desc) {
    scarp_observer eye = observer_of(desc);
    gather(self, desc, &eye);
    self->count = 0;
    double end_ms = clock_ms() + desc->budget_ms;
    for (int i = 0; i < self->sighting_count && clock_ms() < end_ms; i++) {
        look_at(&self->sightings[self->next], desc, &eye);
        self->next = (self->next + 1) % self->sighting_count;
    }
    // A map's names leave most of the picture free.
    double box_px2 = 150 * HEIGHT * desc->unit_px * desc->unit_px;
    double most_mapped = MOST_COVERED * desc->room.width * desc->room.height / box_px2;
    for (label_sighting *point = self->sightings;
         point && point < self->sightings + self->sighting_count; point++) {
        screen_point seen = project(desc->view, point);
        bool has_room = self->count < MOST_LABELS &&
                        (point->rank > 1e8 || self->count < most_mapped + (point->slot ? 3 : 0));
        bool is_shown = point->is_in_sight && has_room && seen.depth_m > 0 &&
                        overlap(desc->room, (rect){(float)seen.x_px, (float)seen.y_px, 0, 0}, 1);
        point->slot = is_shown ? place(self, point, seen, desc) : 0;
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
