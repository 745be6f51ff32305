#include "dataset/remote/url_echoes.h"

#include "system/url.h"

#include <ctype.h>
#include <string.h>

/// A hidden word is this byte, which UTF-8 never has, and then six bits of its position in each of
/// two more.
enum { MARK = 0xff, MARK_BYTES = 3 };
_Static_assert(URL_LIMIT <= 1 << 12, "a position must fit a mark");

/// Words are runs of letters and digits, since a server may escape the rest in any way.
static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length])) {
        length++;
    }
    return length;
}

/// The length of the longest word of the URL that the text starts with.
static size_t find_word(const char *url, const uint8_t *text, size_t size, size_t *position) {
    size_t longest = 0;
    for (size_t at = 0; url[at];) {
        size_t length = word_length(url + at);
        if (length > longest && length <= size && memcmp(text, url + at, length) == 0) {
            longest = length;
            *position = at;
        }
        at += length ? length : url[at] == '%' && word_length(url + at + 1) >= 2 ? 3 : 1;
    }
    return longest;
}

bool url_echoes_hide(const char *url, uint8_t *text, size_t size) {
    bool found = false;
    bool is_text = size > 0 && !memchr(text, MARK, size) && !memchr(text, 0, size);
    for (size_t at = 0; is_text && at < size; at++) {
        size_t position = 0;
        size_t length = find_word(url, text + at, size - at, &position);
        if (length >= MARK_BYTES) {
            memset(text + at, '*', length);
            text[at] = MARK;
            text[at + 1] = (uint8_t)(0x80 | position >> 6);
            text[at + 2] = (uint8_t)(0x80 | position % 64);
            found = true;
        }
    }
    return found;
}

void url_echoes_restore(const char *url, uint8_t *text, size_t size) {
    for (size_t at = 0; at + MARK_BYTES <= size; at++) {
        size_t position = (size_t)(text[at + 1] % 64) << 6 | text[at + 2] % 64;
        size_t length =
            text[at] == MARK && position < strlen(url) ? word_length(url + position) : 0;
        for (size_t i = 0; i < length && at + i < size; i++) {
            text[at + i] = (uint8_t)url[position + i];
        }
    }
}
