// A map as it is printed: a view from above in a neatline, with a graticule's ticks, a legend, a
// scale bar and a north arrow.
#pragma once

#include "app/products/map/contour_labels.h"

typedef struct map_sheet {
    const scene *world;
    top_view top;
    bool has_margins;
    point_px min, max;    ///< Of the neatline.
    double unit_px;       ///< What the layout is measured in: a pixel at 1280 x 720.
    double credit_units;  ///< The height of the data's attribution.
    double true_pixel_m;  ///< On the ground, at the map's middle.
    double north_yaw_deg; ///< There too.
    contour_labels contours;
} map_sheet;

/// Fits `crop_m`, or for zeros all of the terrain, to the scene's size, and sets the scene's view.
/// Free the sheet also if this fails.
bool map_sheet_make(map_sheet *self, scene *world, scarp_area crop_m, bool has_margins,
                    const scarp_reporter *reporter, scarp_error *error);
void map_sheet_free(map_sheet *self);

/// Draws all but the terrain, on a canvas whose scale is `unit_px`.
void map_sheet_draw(const map_sheet *self, canvas *ui);

/// Of the whole picture, with its margins.
scarp_georef map_sheet_georef(const map_sheet *self);
