#include "app/overlay/font.h"

#include <math.h>
#include <string.h>

// A glyph is strokes with spaces between them. A stroke is points of two hexadecimal digits, x then
// y; a ~ before a point makes it the control of a quadratic curve. Capitals run from y = 0 down to
// the baseline at c, small letters start at 3, and descenders end at f.
// clang-format off
static const char *const STROKES[FONT_GLYPHS] = {
    /*   ! " # */ "", "0008 0c0c", "0003 4043", "302c 706c 0494 0888",
    /* $ % & ' */ "82~7141~0104~0646~8689~8b4b~1b0a 404e", "0ca0 20~0002~0424~4442~4020 88~686a~6c8c~acaa~a888", "9c25~1412~1040~7072~7436~0709~0c4c~8c97", "0003",
    /* ( ) * + */ "30~0307~0b3e", "00~3337~3b0e", "3036 0165 6105", "0686 424a",
    /* , - . / */ "1b1c0e", "0757", "0c0c", "0d60",
    /* 0 1 2 3 */ "40~000507~0c4c~8c8785~8040", "1240 404c 1c7c", "02~1040~8083~85570c8c", "01~2040~8083~8636~8689~8c4c~1c0b",
    /* 4 5 6 7 */ "6c600989", "701005~2545~8588~8c4c~1c0b", "7050~0006~0c4c~8c88~8545~1507", "00803c",
    /* 8 9 : ; */ "46~1513~1040~7073~7546~0609~0c4c~8c89~8646", "1c3c~8c86~8040~0004~0747~7785", "0404 0c0c", "1414 1b1c0e",
    /* < = > ? */ "73077b", "0484 0888", "03770b", "01~1030~7073~7545~3638 3c3c",
    /* @ A B C */ "84~4447~4a6a~8a8489~8aaa~cac6~c060~0007~0e6e8e", "0c50ac 2888", "06000c5c~8c89~860646~7673~704000", "91~8050~0006~0c5c~8c9b",
    /* D E F G */ "000c3c~9c96~903000", "70000c7c 0666", "70000c 0666", "91~8050~0006~0c5c~8c9b9656",
    /* H I J K */ "000c 909c 0696", "000c", "5059~5c2c~1c0b", "000c 8007 358c",
    /* L M N O */ "000c7c", "0c0058b0bc", "0c009c90", "50~0006~0c5c~aca6~a050",
    /* P Q R S */ "0c0040~8083~874707", "50~0006~0c5c~aca6~a050 69ae", "0c0040~8083~864606 468c", "71~6040~0003~0546~8789~8c4c~1c0b",
    /* T U V W */ "0080 404c", "0008~0c4c~9c9890", "005ca0", "003c71bce0",
    /* X Y Z [ */ "009c 900c", "004780 474c", "00800c8c", "30000e3e",
    /* \ ] ^ _ */ "006d", "00303e0e", "053065", "0e8e",
    /* ` a b c */ "0022", "13~3343~73767c 7737~0709~0c3c~6c7a", "000c 05~1343~7377~7c4c~1c0a", "63~5343~0307~0c4c~5c6c",
    /* d e f g */ "707c 75~6333~0307~0c3c~6c7a", "0777~7343~0307~0c4c~6c7b", "50~2022 222c 0353", "737c~7f3f~2f1f 75~6333~0307~0b3b~6b79",
    /* h i j k */ "000c 05~1343~73767c", "030c 0000", "232d~2f0f 2020", "000c 6308 277c",
    /* l m n o */ "000a~0c2c", "030c 05~1333~63666c 65~7393~c3c6cc", "030c 05~1343~73767c", "43~0307~0c4c~8c87~8343",
    /* p q r s */ "030f 05~1343~7377~7c4c~1c0a", "737f 75~6333~0307~0c3c~6c7a", "030c 06~1343", "63~5333~0305~0737~686a~6c3c~1c0c",
    /* t u v w */ "202a~2c5c 0353", "0309~0c3c~6c7a 737c", "034c83", "033c639cc3",
    /* x y z { */ "037c 730c", "034c 833e~2f0f", "03730c7c", "40~202225~2707~27292c~2e4e",
    /* | } ~ and the degree sign */ "000f", "00~202225~2747~27292c~2e0e", "07~2446~6885", "20~0002~0424~4442~4020",
};
// clang-format on

enum { CURVE_PIECES = 6, SPACE_UNITS = 3 };

typedef struct point {
    float x, y;
} point;

/// The pen, and the glyph that it draws on.
typedef struct pen {
    float unit_px, radius_px;
    font sizes;
    uint8_t *coverage;
} pen;

static int digit_value(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static float unit_px(float scale) {
    return 0.75F * scale;
}

static float stroke_px(float scale) {
    return fmaxf(1, roundf(1.15F * scale));
}

font font_measure(float scale) {
    int stroke = (int)stroke_px(scale);
    font sizes = {.margin_px = 1, .capital_px = (int)lroundf(12 * unit_px(scale)) + stroke};
    sizes.cell_px = (int)lroundf(15 * unit_px(scale)) + stroke + 2 * sizes.margin_px;
    for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        int units = glyph == 0 ? SPACE_UNITS : 0;
        for (const char *at = STROKES[glyph]; *at; at += 2) {
            at += strspn(at, " ~");
            units = digit_value(*at) > units ? digit_value(*at) : units;
        }
        // Figures share one width, so that a changing number stands still.
        units = glyph + FONT_FIRST >= '0' && glyph + FONT_FIRST <= '9' ? 8 : units;
        sizes.advance_px[glyph] =
            (int)lroundf((float)units * unit_px(scale)) + stroke + (int)lroundf(1.7F * scale);
    }
    return sizes;
}

/// Rounding to whole pixels is what keeps stems and bars sharp.
static point take_point(const pen *with, const char **at) {
    float offset_px = (float)with->sizes.margin_px + with->radius_px;
    point taken = {roundf((float)digit_value((*at)[0]) * with->unit_px) + offset_px,
                   roundf((float)digit_value((*at)[1]) * with->unit_px) + offset_px};
    *at += 2;
    return taken;
}

static void draw_line(const pen *with, point from, point to) {
    point along = {to.x - from.x, to.y - from.y};
    float length2 = along.x * along.x + along.y * along.y;
    float radius_px = with->radius_px * (length2 > 0 ? 1.15F : 1.5F); // A dot needs more weight.
    int side = with->sizes.cell_px;
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        point off = {(float)(i % side) + 0.5F - from.x, (float)row + 0.5F - from.y};
        float share = fminf(fmaxf((off.x * along.x + off.y * along.y) / length2, 0), 1);
        float away_px = hypotf(off.x - along.x * share, off.y - along.y * share);
        float covered = 255 * fminf(radius_px + 0.5F - away_px, 1);
        with->coverage[i] = (uint8_t)fmaxf(covered, with->coverage[i]);
    }
}

static void draw_curve(const pen *with, point from, point control, point to) {
    point last = from;
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        float t = (float)piece / CURVE_PIECES;
        float u = 1 - t;
        point next = {u * u * from.x + 2 * u * t * control.x + t * t * to.x,
                      u * u * from.y + 2 * u * t * control.y + t * t * to.y};
        draw_line(with, last, next);
        last = next;
    }
}

void font_draw_glyph(float scale, int glyph, uint8_t *coverage) {
    pen with = {unit_px(scale), stroke_px(scale) / 2, font_measure(scale), coverage};
    memset(coverage, 0, (size_t)with.sizes.cell_px * (size_t)with.sizes.cell_px);
    for (const char *at = STROKES[glyph]; *at; at += *at == ' ') {
        point from = take_point(&with, &at);
        while (*at && *at != ' ') {
            bool curves = *at == '~';
            at += curves;
            point next = take_point(&with, &at);
            point to = curves ? take_point(&with, &at) : next;
            if (curves) {
                draw_curve(&with, from, next, to);
            } else {
                draw_line(&with, from, to);
            }
            from = to;
        }
    }
}
