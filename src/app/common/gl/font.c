#include "app/common/gl/font.h"

#include "app/common/io/utf8.h"

#include <fribidi.h>
#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char overlay_font[]; // Embedded by CMakeLists.txt.

static stbtt_fontinfo face;
static float capital_units;

__attribute__((constructor)) static void open_face(void) {
    stbtt_InitFont(&face, overlay_font, 0);
    int top_units = 0;
    stbtt_GetCodepointBox(&face, 'H', NULL, NULL, NULL, &top_units);
    capital_units = (float)top_units;
}

int font_shape(const char *text, uint32_t glyphs[MOST_LINE_GLYPHS]) {
    int count = 0;
    bool has_right_to_left = false;
    for (; *text && count < MOST_LINE_GLYPHS; count++) {
        glyphs[count] = utf8_next(&text);
        has_right_to_left |= FRIBIDI_IS_RTL(fribidi_get_bidi_type(glyphs[count]));
    }
    if (has_right_to_left) { // FriBidi allocates, which the overlay's own text is spared.
        uint32_t logical[MOST_LINE_GLYPHS];
        memcpy(logical, glyphs, (size_t)count * sizeof *glyphs);
        fribidi_log2vis(logical, count, &(FriBidiParType){FRIBIDI_PAR_ON}, glyphs, NULL, NULL,
                        NULL);
        count = fribidi_remove_bidi_marks(glyphs, count, NULL, NULL, NULL);
    }
    return count;
}

int font_advance_px(int capital_px, uint32_t code_point) {
    int advance_units = 0;
    stbtt_GetCodepointHMetrics(&face, (int)code_point, &advance_units, NULL);
    return (int)lroundf((float)advance_units * ((float)capital_px / capital_units));
}

int font_width_px(int capital_px, const char *text) {
    int width_px = 0;
    uint32_t glyphs[MOST_LINE_GLYPHS];
    for (int i = 0, count = font_shape(text, glyphs); i < count; i++) {
        width_px += font_advance_px(capital_px, glyphs[i]);
    }
    return width_px;
}

uint8_t *font_rasterise(int capital_px, uint32_t code_point, glyph_box *box) {
    float scale = (float)capital_px / capital_units;
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetCodepointBitmapBox(&face, (int)code_point, scale, scale, &left, &top, &right, &bottom);
    *box = (glyph_box){left - 1, top - 1, right - left + 2, bottom - top + 2};
    uint8_t *coverage = calloc((size_t)box->width_px, (size_t)box->height_px);
    if (coverage) {
        stbtt_MakeCodepointBitmap(&face, coverage + box->width_px + 1, right - left, bottom - top,
                                  box->width_px, scale, scale, (int)code_point);
    }
    return coverage;
}
