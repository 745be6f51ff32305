// Keeps the daylight and the tables of the sky and the haze up with the sun and the eye's height.
// Small changes are worked out by a worker, and show one update later.
#pragma once

#include "gl/frame.h"
#include "shading/biome.h"
#include "shading/daylight.h"
#include "shading/ephemeris.h"

/// The first four decide the rest.
typedef struct sky_state {
    ephemeris heavens;
    weather conditions;

    double relief_m; ///< How far the highest ground is above the lowest that is dry.
    double height_m; ///< Of the eye, above that.
    time_of_day day;
    sky_tables tables;
} sky_state;

/// Starts as zeros.
typedef struct sky_light {
    atmosphere air;
    double base_m; ///< The lowest dry ground.
    sky_state now, next;
    enum { NEXT_UNUSED, NEXT_WANTED, NEXT_READY } progress;
    GLuint sky_table, haze_table;
} sky_light;

void sky_light_update(sky_light *self, const frame *frm, const biome *land);

/// For a worker, between updates.
void sky_light_plan(sky_light *self);

void sky_light_free(sky_light *self);
