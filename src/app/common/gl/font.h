// Glyphs of the embedded font, DejaVu Sans, rasterised by stb_truetype. A size is the height of a
// capital, in whole pixels so that the tops of capitals and figures are sharp.
#pragma once

#include <stdint.h>

/// Where a glyph's bitmap lies from the pen, which is on the baseline.
typedef struct glyph_box {
    int left_px, top_px, width_px, height_px;
} glyph_box;

enum { MOST_LINE_GLYPHS = 1024 };

/// Turns a line of UTF-8 into the code points to draw, from left to right, and returns how many.
/// Hebrew and Arabic run the other way, and Arabic letters take their joined forms.
int font_shape(const char *text, uint32_t glyphs[MOST_LINE_GLYPHS]);

/// Each glyph advances by whole pixels.
int font_advance_px(int capital_px, uint32_t code_point);
int font_width_px(int capital_px, const char *text);

/// Returns rows of coverage with an empty border of one pixel, for the caller to free; or NULL.
uint8_t *font_rasterise(int capital_px, uint32_t code_point, glyph_box *box);
