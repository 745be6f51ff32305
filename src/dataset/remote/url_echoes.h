// Takes the words of a URL out of the text that it answers with, and puts them back. A TileJSON
// repeats the caller's key, and this lets it be cached without it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Overwrites each word of the URL in the text with its position in the URL. Returns whether there
/// was any. What is not text is left alone.
bool url_echoes_hide(const char *url, uint8_t *text, size_t size);

/// Only for text in which some were hidden.
void url_echoes_restore(const char *url, uint8_t *text, size_t size);
