// A chase camera that follows a point along a track.
#pragma once

#include "app/viewer/character.h"
#include "app/viewer/overlay/profile.h"

/// Starts as zeros.
typedef struct track_flight {
    bool is_flying, shows_profile;
    double along_m, speed_m_s;
    profile ground;
    double ground_age_s;
    double eye_y_m; ///< Smoothed; NaN before the first step.
} track_flight;

/// Works out `ground`, unless that is up to date. The track must have a line.
void track_flight_measure(track_flight *self, const track *route, const scene *world);

/// Starts at the beginning, or goes on where it stopped. The track must have a line.
void track_flight_start(track_flight *self, const track *route, const scene *world);

/// Steers by teleporting, so a recording holds the flight. Moving stops it, and running hurries it.
void track_flight_step(track_flight *self, const track *route, const scene *world, double dt_s,
                       tick_input *next);
