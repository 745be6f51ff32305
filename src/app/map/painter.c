#include "app/map/painter.h"

#include "app/utf8.h"
#include "base/angles.h"

#include <SDL_stdinc.h>
#include <stdlib.h>

/// Outlines have 16-bit coordinates, which count in these parts of a pixel.
enum { SUBPIXELS = 32 };

point_px point_turned(point_px from, double angle_deg, double x, double y) {
    double sine = sin(angle_deg * RADIANS_PER_DEGREE);
    double cosine = cos(angle_deg * RADIANS_PER_DEGREE);
    return (point_px){from.x + x * cosine - y * sine, from.y + x * sine + y * cosine};
}

/// The pixel is within the strip.
static void blend(picture_strip strip, int x, int y, uint32_t rgb, int coverage) {
    uint8_t *pixel =
        strip.rgb + 3 * ((size_t)(y - strip.top_px) * (size_t)strip.width_px + (size_t)x);
    for (int i = 0; i < 3; i++) {
        int part = (int)(rgb >> (16 - 8 * i) & 255);
        pixel[i] = (uint8_t)((part * coverage + pixel[i] * (255 - coverage) + 127) / 255);
    }
}

void paint_box(picture_strip strip, point_px min, point_px max, uint32_t rgb) {
    int left = (int)lround(min.x);
    int top = (int)lround(min.y);
    int right = (int)fmin(fmax(round(max.x), left + 1), strip.width_px);
    int bottom = (int)fmin(fmax(round(max.y), top + 1), strip.top_px + strip.height_px);
    for (int y = SDL_max(top, strip.top_px); y < bottom; y++) {
        for (int x = SDL_max(left, 0); x < right; x++) {
            blend(strip, x, y, rgb, 255);
        }
    }
}

static short to_subpixels(double px) {
    return (short)clamp(round(px * SUBPIXELS), INT16_MIN, INT16_MAX);
}

/// Fills an outline that lies within `reach_px` of `origin`, and is in subpixels from there.
static void fill_outline(picture_strip strip, point_px origin, double reach_px,
                         stbtt_vertex *outline, int count, uint32_t rgb) {
    int left = (int)floor(origin.x - reach_px);
    int top = (int)floor(origin.y - reach_px);
    int side = 2 * (int)ceil(reach_px) + 2;
    int end_row = SDL_min(top + side, strip.top_px + strip.height_px);
    if (end_row <= SDL_max(top, strip.top_px)) {
        return;
    }
    stbtt__bitmap coverage = {side, side, side, calloc((size_t)side, (size_t)side)};
    if (!coverage.pixels) {
        return;
    }
    stbtt_Rasterize(&coverage, 0.2F, outline, count, 1.0F / SUBPIXELS, 1.0F / SUBPIXELS,
                    (float)(origin.x - left), (float)(origin.y - top), 0, 0, 0, NULL);
    for (int y = SDL_max(top, strip.top_px); y < end_row; y++) {
        for (int x = SDL_max(left, 0); x < SDL_min(left + side, strip.width_px); x++) {
            blend(strip, x, y, rgb, coverage.pixels[(y - top) * side + x - left]);
        }
    }
    free(coverage.pixels);
}

void paint_triangle(picture_strip strip, const point_px corners[3], uint32_t rgb) {
    stbtt_vertex outline[3];
    double reach_px = 0;
    for (int i = 0; i < 3; i++) {
        point_px off = {corners[i].x - corners[0].x, corners[i].y - corners[0].y};
        outline[i] = (stbtt_vertex){to_subpixels(off.x), to_subpixels(off.y),
                                    .type = i ? STBTT_vline : STBTT_vmove};
        reach_px = fmax(reach_px, hypot(off.x, off.y));
    }
    fill_outline(strip, corners[0], reach_px, outline, 3, rgb);
}

/// From the font's units, in which y is up, to subpixels.
static void transform(short *x, short *y, double px_per_unit, double angle_deg) {
    point_px turned = point_turned((point_px){0}, angle_deg, *x * px_per_unit, -*y * px_per_unit);
    *x = to_subpixels(turned.x);
    *y = to_subpixels(turned.y);
}

static double advance_px(const font *typeface, double capital_px, uint32_t code_point) {
    int advance_units = 0;
    stbtt_GetCodepointHMetrics(&typeface->face, (int)code_point, &advance_units, NULL);
    return advance_units * capital_px * typeface->px_per_unit;
}

double paint_text_width_px(double capital_px, const char *text) {
    font typeface = font_make(1);
    double width_px = 0;
    while (*text) {
        width_px += advance_px(&typeface, capital_px, utf8_next(&text));
    }
    return width_px;
}

void paint_text(picture_strip strip, point_px at, text_style style, const char *text) {
    font typeface = font_make(1);
    double px_per_unit = style.capital_px * typeface.px_per_unit;
    point_px pen = point_turned(at, style.angle_deg,
                                -style.align * paint_text_width_px(style.capital_px, text),
                                style.capital_px / 2);
    pen.y = style.angle_deg == 0 ? round(pen.y) : pen.y; // For a sharp baseline.
    while (*text) {
        uint32_t code_point = utf8_next(&text);
        stbtt_vertex *outline = NULL;
        int count = stbtt_GetCodepointShape(&typeface.face, (int)code_point, &outline);
        for (int i = 0; i < count; i++) {
            transform(&outline[i].x, &outline[i].y, px_per_unit, style.angle_deg);
            transform(&outline[i].cx, &outline[i].cy, px_per_unit, style.angle_deg);
        }
        fill_outline(strip, pen, 2 * style.capital_px, outline, count, style.rgb);
        stbtt_FreeShape(&typeface.face, outline);
        pen = point_turned(pen, style.angle_deg,
                           advance_px(&typeface, style.capital_px, code_point), 0);
    }
}
