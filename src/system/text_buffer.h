// Strings in buffers of a fixed size. What does not fit is cut off.
#pragma once

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static inline void text_copy(char *to, const char *from, size_t size) {
    snprintf(to, size, "%.*s", (int)size - 1, from);
}

/// Returns the length that the whole would have.
static inline size_t text_append(char *to, const char *from, size_t size) {
    size_t used = strlen(to);
    text_copy(to + used, from, size - used);
    return used + strlen(from);
}

static inline char *text_lower(char *text) {
    for (char *at = text; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return text;
}

/// Copies UTF-8 as one line, with single spaces and none at its ends. It is cut between characters.
static inline size_t text_copy_line(char *line, const char *text, size_t size) {
    size_t length = 0;
    for (; *text && length + 1 < size; text++) {
        int is_space = (unsigned char)*text <= ' ';
        if (!is_space || (length > 0 && line[length - 1] != ' ')) {
            line[length++] = (char)(is_space ? ' ' : *text);
        }
    }
    for (; length > 0 && (*text & 0xc0) == 0x80; text--) {
        length--;
    }
    length -= length > 0 && line[length - 1] == ' ';
    line[length] = '\0';
    return length;
}
