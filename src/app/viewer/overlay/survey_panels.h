// Shows what was measured: the crosshair, the marks, and the profile between them or of a track.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/viewer/overlay/survey.h"

enum { PLACE_TEXT_BYTES = 64, AIM_TEXT_BYTES = 160 };

/// Writes a point's latitude and longitude, or its metres if the terrain has none.
void format_place(const scene *world, scarp_vec2 at_m, char text[PLACE_TEXT_BYTES]);

void survey_draw_crosshair(canvas *ui);
void survey_describe_aim(const survey *measured, const scene *world, char text[AIM_TEXT_BYTES]);

/// With both marks it also draws their sight line, and their profile.
/// From when to when the sun is over a skyline: on the look's day, or else today.
void survey_describe_sunlight(const scarp_observer *eye, const scarp_skyline *skyline,
                              const scene *world, char text[AIM_TEXT_BYTES]);

void survey_draw_marks(canvas *ui, const survey *measured, const scarp_view *view);

/// `along_m` is the place on it to point out.
void survey_draw_track_profile(canvas *ui, const profile *ground, double along_m);
