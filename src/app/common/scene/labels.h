// Lays out the names of landmarks: those in sight, the most prominent first, and none over another.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/common/scene/landmarks.h"

enum { MOST_LABELS = 256 };

/// A name in a box, on a stem from its point.
typedef struct placed_label {
    const char *name;
    float x_px, y_px;
    rect box;
} placed_label;

/// What was last found out about a landmark.
typedef struct label_sighting {
    scarp_vec2 at_m;
    double height_m;
    double rank; ///< The highest is placed first.
    bool is_in_sight;
    int slot; ///< Where its box was last, counted from 1; or 0 if it had none.
    char text[112];
} label_sighting;

/// Starts as zeros, and is freed when the track or the terrain changes.
typedef struct labels {
    bool has_gathered, has_map;
    scarp_vec2 centre_m; ///< That they were gathered around.
    label_sighting *sightings;
    int sighting_count;
    int next; ///< The one to look at next.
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
    bool with_map;             ///< Names the features too, and not only the track's points.
} labels_desc;

void labels_update(labels *self, const labels_desc *desc);
void labels_free(labels *self);

void labels_draw(const labels *self, canvas *ui);
