// Measures the ground under the crosshair, and between two marks. Distances, bearings and sight
// lines are those of the round world, also while a map style is drawn flat.
#pragma once

#include "app/viewer/overlay/profile.h"

/// From one point of the map to another.
typedef struct survey_leg {
    double distance_m;  ///< Horizontal.
    double bearing_deg; ///< From true north, or from the grid's if the terrain has no other.
    double drop_m;      ///< Of the far end, by curvature less refraction.
} survey_leg;

/// Starts as zeros.
typedef struct survey {
    bool shows_crosshair;
    bool is_aimed; ///< At the ground, at `aim_m`.
    scarp_vec3 aim_m;
    survey_leg to_aim;
    double rest_until_ms;

    int mark_count;
    scarp_vec3 marks_m[2];
    /// These need both marks. The sight line joins two eyes, one standing on each.
    survey_leg between;
    profile ground;
    double blocked_at_m; ///< How far from the first mark the line meets the ground; NaN if clear.
} survey;

/// Finds the ground along `aim` from the eye, in at most a tenth of the time unless it is needed
/// `now`.
void survey_aim(survey *self, const scene *world, const scarp_view *view, scarp_vec3 aim, bool now);

/// Sets the first or the second mark, or else starts again with the first.
void survey_mark(survey *self, const scene *world, scarp_vec3 at_m);

/// The sight line's height over the map, at a share of its way.
double survey_sight_line_m(const survey *self, double share);
