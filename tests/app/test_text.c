#include "app/common/gl/font.h"
#include "app/common/io/utf8.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static void utf8_is_decoded_and_any_other_byte_is_latin_1(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t codes[5];
    } cases[] = {
        {"aü€😀", {'a', 0xfc, 0x20ac, 0x1f600}},
        {"Z\xfcr", {'Z', 0xfc, 'r'}},
        {"\xc0\xaf", {0xc0, 0xaf}},                     // Overlong.
        {"\xed\xa0\x80", {0xed, 0xa0, 0x80}},           // A surrogate.
        {"\xf4\x90\x80\x80", {0xf4, 0x90, 0x80, 0x80}}, // Past U+10FFFF.
        {"\xe2\x82", {0xe2, 0x82}},                     // Cut short.
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = cases[i].text;
        for (const uint32_t *code = cases[i].codes; *code; code++) {
            assert_int_equal(utf8_next(&text), *code);
        }
        assert_int_equal(*text, 0);
    }
}

static void an_accent_rises_above_its_letter_and_figures_share_one_width(void **state) {
    (void)state;
    glyph_box plain;
    glyph_box accented;
    free(font_rasterise(18, 'E', &plain));
    uint8_t *coverage = font_rasterise(18, 0xc9, &accented);
    assert_near(plain.top_px, -18, 1);
    assert_true(accented.top_px < plain.top_px - 2);
    assert_int_equal(accented.width_px, plain.width_px);
    assert_non_null(memchr(coverage, 255, (size_t)accented.width_px * (size_t)accented.height_px));
    free(coverage);
    assert_int_equal(font_advance_px(18, '1'), font_advance_px(18, '8'));
}

static void hebrew_and_arabic_run_from_right_to_left(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t glyphs[8];
    } cases[] = {
        {"Az 1", {'A', 'z', ' ', '1'}},
        {"\u05d4\u05e8 (12)", {'(', '1', '2', ')', ' ', 0x5e8, 0x5d4}},
        {"A \u05d4\u05e8", {'A', ' ', 0x5e8, 0x5d4}},
        // Jeem, beh and lam in their initial, medial and final forms; and lam with alef as one.
        {"\u062c\u0628\u0644", {0xfede, 0xfe92, 0xfe9f}},
        {"\u0644\u0627", {0xfefb}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t glyphs[MOST_LINE_GLYPHS];
        int count = font_shape(cases[i].text, glyphs);
        assert_memory_equal(glyphs, cases[i].glyphs, (size_t)count * sizeof *glyphs);
        assert_int_equal(cases[i].glyphs[count], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_is_decoded_and_any_other_byte_is_latin_1),
        cmocka_unit_test(an_accent_rises_above_its_letter_and_figures_share_one_width),
        cmocka_unit_test(hebrew_and_arabic_run_from_right_to_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
