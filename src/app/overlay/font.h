// A font made of strokes, drawn into an atlas at the size that the screen needs.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// The printable ASCII characters, and a degree sign in place of DEL.
enum { FONT_FIRST = ' ', FONT_GLYPHS = 96, FONT_ATLAS_COLUMNS = 16 };
#define DEGREE_SIGN "\177"

typedef struct font {
    int cell_px;    ///< Of each glyph's square in the atlas.
    int margin_px;  ///< From a cell's corner to the top left of a capital.
    int capital_px; ///< The height of a capital.
    int advance_px[FONT_GLYPHS];
} font;

/// Measures the font at `scale`, where 1 has capitals about 10 pixels high.
font font_measure(float scale);

/// Draws one glyph's coverage into `cell_px` squared bytes.
void font_draw_glyph(float scale, int glyph, uint8_t *coverage);
