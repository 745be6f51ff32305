// Lays out the names of a track's points: those in sight, the highest first, and none over another.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/common/scene/track.h"

enum { MOST_LABELS = 256 };

/// A name in a box, on a stem from its point.
typedef struct placed_label {
    const char *name;
    float x_px, y_px;
    rect box;
} placed_label;

/// What was last found out about a point.
typedef struct label_sighting {
    int index;
    double height_m;
    bool is_in_sight;
} label_sighting;

/// Starts as zeros, and is freed when the track changes.
typedef struct labels {
    label_sighting *sightings; ///< One for each point, and then room to sort them.
    int next;                  ///< The point to look at next.
    int count;
    placed_label placed[MOST_LABELS];
} labels;

typedef struct labels_desc {
    const track *route;
    const scene *world;
    const scarp_view *view;
    rect room;        ///< The part of the picture that labels stay within.
    float unit_px;    ///< As the canvas's scale.
    double budget_ms; ///< For sight lines. Points that it does not reach keep their last answer.
    const panel_list *avoided; ///< May be NULL.
} labels_desc;

void labels_update(labels *self, const labels_desc *desc);
void labels_free(labels *self);

void labels_draw(const labels *self, canvas *ui);
