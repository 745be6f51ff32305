// Reads text that should be UTF-8, such as file names, which may be anything.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/// Returns the code point at `*text` and moves past it. A byte that is not part of valid UTF-8
/// (RFC 3629) is read as Latin-1.
uint32_t utf8_next(const char **text);

/// Whether a terminal may take it for a command.
static inline bool utf8_is_control(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

/// Reads the same way, and writes the character as valid UTF-8.
void utf8_copy_next(const char **text, FILE *out);
