// A map as it is printed: a view from above in a neatline, with a graticule's ticks, a legend, a
// scale bar and a north arrow.
#pragma once

#include "app/map/contour_labels.h"

typedef struct map_sheet {
    const scene *world;
    top_view top;
    bool has_margins;
    point_px min, max; ///< Of the neatline.
    double unit_px;    ///< What the layout is measured in: a pixel at 1280 x 720.
    contour_labels contours;
} map_sheet;

/// Fits `crop_m`, or for zeros all of the terrain, to the scene's size, and sets the scene's view.
/// Free the sheet also if this fails.
bool map_sheet_make(map_sheet *self, scene *world, scarp_area crop_m, bool has_margins,
                    const scarp_reporter *reporter, scarp_error *error);
void map_sheet_free(map_sheet *self);

/// Adds all but the terrain to a strip of the view.
void map_sheet_paint(const map_sheet *self, picture_strip strip);

/// Of the whole picture, with its margins.
georef map_sheet_georef(const map_sheet *self);
