// Puts questions to a scene's data: on the round world, also while a map style is drawn flat.
#pragma once

#include "app/common/scene/scene.h"

/// An eye over the data. It waits for remote ground if the scene's queries do.
scarp_observer scene_observer(const scene *world, scarp_vec3 eye_m);

/// `eye_m` is for a viewshed. Hours of sun are those of the look's day.
scarp_analysis_desc scene_analysis_desc(scene *world, scarp_analysis_kind kind, scarp_vec3 eye_m);

/// Moves a look that is on Earth and has no date to today, at the same solar time.
void scene_adopt_today(scene *world);

/// From midnight to midnight by the clock, for a located look that has a date.
scarp_period look_day(const scarp_look *look, double zone_h);

/// Whether a bearing leaves the data so soon that ground as high as the data's would show there.
bool skyline_is_open(const scene *world, const scarp_observer *observer, scarp_skyline_point point);
