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
