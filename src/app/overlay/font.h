// Glyphs of the embedded font, DejaVu Sans, rasterised by stb_truetype.
#pragma once

#include <stb_truetype.h>
#include <stdint.h>

typedef struct font {
    stbtt_fontinfo face;
    float px_per_unit;
    int capital_px; ///< The height of a capital.
    int cell_px;    ///< The side of a square that holds a glyph.
} font;

/// Where a glyph's bitmap lies from the pen, which is on the baseline.
typedef struct glyph_box {
    int left_px, top_px, width_px, height_px;
} glyph_box;

/// `capital_px` is whole, so that the tops of capitals and figures are sharp.
font font_make(int capital_px);

int font_advance_px(const font *self, uint32_t code_point);

/// Writes at most `cell_px` squared bytes of coverage, with no padding between rows.
glyph_box font_rasterise(const font *self, uint32_t code_point, uint8_t *coverage);
