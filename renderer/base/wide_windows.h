// Between Scarp's UTF-8 and `errno`, and the UTF-16 and error codes of Windows. Every function that
// returns false has set `errno`.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

enum { WIDE_LIMIT = 4096 + 8 }; ///< Characters of the longest path, with a prefix.

bool wide_text(const char *text, wchar_t wide[WIDE_LIMIT]);

/// Makes the path absolute, and lifts the limit of 260 characters from it.
bool wide_path(const char *path, wchar_t wide[WIDE_LIMIT]);

/// The way back, with forward slashes.
bool narrow_path(const wchar_t *wide, char *path, int capacity);

/// Returns whether a call's result means success, and otherwise sets `errno` from its error.
bool succeeded(BOOL result);
