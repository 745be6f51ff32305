// The named points around a place: those of the tracks, and the map's summits, towns and lakes.
#pragma once

#include "app/common/scene/track.h"

/// The kind of a track's point.
#define LANDMARK_OF_TRACK SCARP_FEATURE_KINDS

typedef struct landmark {
    scarp_feature_kind kind;
    scarp_vec2 at_m;
    double height_m; ///< As the map has it, or NaN.
    /// How far around it stands out: for a summit, the distance to the nearest higher one.
    double dominance_m;
    char name[96];
} landmark;

/// Starts as zeros. Its owner frees `items`.
typedef struct landmarks {
    landmark *items;
    int count, capacity;
} landmarks;

/// Starts to load the map around a point, and returns whether `landmarks_add_map` need not wait.
bool landmarks_are_ready(const scene *world, scarp_vec2 centre_m);

/// Adds what the map has within about 250 km: all that is near, and the chief ones further away.
void landmarks_add_map(landmarks *self, const scene *world, scarp_vec2 centre_m);

/// Adds all that a map on disk has of a terrain with an extent; otherwise as the above.
void landmarks_add_whole_map(landmarks *self, const scene *world, scarp_vec2 centre_m);

void landmarks_add_track(landmarks *self, const track *route);
