// The names of a track's points, painted into a picture of any size.
#pragma once

#include "app/map/map_sheet.h"
#include "app/overlay/labels.h"
#include "app/picture.h"

/// Lays them out for the scene's view, within the neatline if there is a `sheet`.
void point_labels_place(labels *names, const track *route, const scene *world,
                        const map_sheet *sheet);

void point_labels_paint(const labels *names, const scarp_view *view, picture_strip strip);
