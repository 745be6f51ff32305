#include "app/overlay/font.h"

#include <SDL_stdinc.h>
#include <math.h>

extern const unsigned char overlay_font[]; // Embedded by CMakeLists.txt.

font font_make(int capital_px) {
    font self = {.capital_px = capital_px, .cell_px = 2 * capital_px};
    stbtt_InitFont(&self.face, overlay_font, 0);
    int capital_units = 0;
    stbtt_GetCodepointBox(&self.face, 'H', NULL, NULL, NULL, &capital_units);
    self.px_per_unit = (float)capital_px / (float)capital_units;
    return self;
}

int font_advance_px(const font *self, uint32_t code_point) {
    int advance_units = 0;
    stbtt_GetCodepointHMetrics(&self->face, (int)code_point, &advance_units, NULL);
    return (int)lroundf((float)advance_units * self->px_per_unit);
}

glyph_box font_rasterise(const font *self, uint32_t code_point, uint8_t *coverage) {
    float scale = self->px_per_unit;
    glyph_box box;
    int right_px = 0;
    int bottom_px = 0;
    stbtt_GetCodepointBitmapBox(&self->face, (int)code_point, scale, scale, &box.left_px,
                                &box.top_px, &right_px, &bottom_px);
    box.width_px = SDL_min(right_px - box.left_px, self->cell_px);
    box.height_px = SDL_min(bottom_px - box.top_px, self->cell_px);
    stbtt_MakeCodepointBitmap(&self->face, coverage, box.width_px, box.height_px, box.width_px,
                              scale, scale, (int)code_point);
    return box;
}
