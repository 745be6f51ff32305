#include "system/charset.h"

#include "base/wide_windows.h"

#include <stdlib.h>

enum { WESTERN = 1252, LONGEST_CHARACTER_BYTES = 4 };

static UINT code_page_of(const char *encoding) {
    // A number that follows the name is added.
    static const struct {
        const char *name;
        UINT page;
    } NAMES[] = {{"UTF-8", CP_UTF8}, {"windows-", 0},    {"cp", 0},         {"ISO-8859-", 28590},
                 {"Shift_JIS", 932}, {"GB2312", 936},    {"GBK", 936},      {"EUC-KR", 949},
                 {"Big5", 950},      {"GB18030", 54936}, {"KOI8-R", 20866}, {"EUC-JP", 20932}};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        size_t length = strlen(NAMES[i].name);
        if (_strnicmp(encoding, NAMES[i].name, length) == 0) {
            return NAMES[i].page + strtoul(encoding + length, NULL, 10);
        }
    }
    return 0;
}

static bool write_units(const wchar_t *units, int count, char **out) {
    int written =
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count, *out, 3 * count, 0, 0);
    *out += written;
    return written > 0;
}

static int64_t convert_utf_16(const uint8_t *bytes, size_t size, char **out) {
    int high = bytes[0] == 0xff;
    wchar_t units[2];
    int count = 0;
    int64_t strays = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        units[count++] = (wchar_t)((bytes + at)[high] << 8 | (bytes + at)[!high]);
        if (count == 2 || !IS_HIGH_SURROGATE(units[0])) {
            strays += !write_units(units, count, out);
            count = 0;
        }
    }
    return strays + count;
}

/// Returns how many bytes the character has, or 0 if there is none.
static size_t convert_character(UINT page, const char *bytes, size_t size, char **out) {
    for (size_t length = 1; length <= size && length <= LONGEST_CHARACTER_BYTES; length++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, (int)length, units, 2);
        if (count > 0 && write_units(units, count, out)) {
            return length;
        }
    }
    return 0;
}

int64_t charset_to_utf_8(const char *encoding, const char *bytes, size_t size, char **out) {
    if (_stricmp(encoding, "UTF-16") == 0) {
        return convert_utf_16((const uint8_t *)bytes, size, out);
    }
    UINT page = code_page_of(encoding);
    if (!page || !IsValidCodePage(page)) {
        return -1;
    }
    int64_t strays = 0;
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = 1;
        if (!(bytes[at] & 0x80)) {
            *(*out)++ = bytes[at];
        } else if (!(length = convert_character(page, bytes + at, size - at, out))) {
            convert_character(WESTERN, bytes + at, 1, out);
            strays++;
        }
    }
    return strays;
}
