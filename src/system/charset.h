// Converts text with the system's own tables.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Writes UTF-8 at `*out`, which needs three bytes for each one given, and advances it. A byte that
/// is not in the encoding is read as Windows-1252. Returns how many were, or -1 if the encoding is
/// unknown. "UTF-16" starts with its byte order mark.
int64_t charset_to_utf_8(const char *encoding, const char *bytes, size_t size, char **out);
