// Reads text that should be UTF-8, such as file names, which may be anything.
#pragma once

#include <stdint.h>
#include <stdio.h>

/// Returns the code point at `*text` and moves past it. A byte that is not part of valid UTF-8
/// (RFC 3629) is read as Latin-1.
uint32_t utf8_next(const char **text);

/// Reads the same way, and writes the character as valid UTF-8.
void utf8_copy_next(const char **text, FILE *out);
