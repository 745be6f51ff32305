// Reads text that should be UTF-8, such as file names, which may be anything.
#pragma once

#include <stdint.h>

/// Returns the code point at `*text` and moves past it. A byte that is not part of valid UTF-8
/// (RFC 3629) is read as Latin-1.
static inline uint32_t utf8_next(const char **text) {
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    int more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : bytes[0] >= 0xc0;
    uint32_t code = bytes[0] & 0x7fU >> more;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return bytes[0];
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (more == 0 || code < LEAST[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return bytes[0];
    }
    *text += more;
    return code;
}
