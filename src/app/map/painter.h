// Paints shapes and text into a strip of a picture, on the CPU. Unlike the overlay's canvas it
// takes text of any size and at any angle. Places are in pixels from the whole picture's top left
// corner.
#pragma once

#include "app/overlay/font.h"
#include "app/picture.h"

typedef struct point_px {
    double x, y;
} point_px;

typedef struct text_style {
    double capital_px;
    double angle_deg; ///< Clockwise.
    double align;     ///< The share of the text's width that comes before its place.
    uint32_t rgb;     ///< 0xRRGGBB.
} text_style;

/// Its edges are rounded to whole pixels, and it covers at least one.
void paint_box(picture_strip strip, point_px min, point_px max, uint32_t rgb);

void paint_triangle(picture_strip strip, const point_px corners[3], uint32_t rgb);

/// One line of UTF-8, whose capitals are centred on `at`.
void paint_text(picture_strip strip, point_px at, text_style style, const char *text);
double paint_text_width_px(double capital_px, const char *text);

/// The point that is `x` along and `y` below a line through `from`, which is turned clockwise.
point_px point_turned(point_px from, double angle_deg, double x, double y);
