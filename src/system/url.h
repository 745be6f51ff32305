// URLs: telling them from paths, filling in tile templates, and showing them without their secrets.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { URL_LIMIT = 4096, URL_NAME_LIMIT = 256 }; ///< Bytes, with the terminator.

/// What is shown in place of a secret.
#define URL_MASK "***"

/// Whether it starts with http:// or https://.
bool url_is_http(const char *text);

/// The one way in which a URL of any scheme is shown. Masks its user and password, the values in
/// its query, and each part of its path that may be a key. A file's path is copied as it is.
void url_redact(const char *url, char *shown, size_t size);

/// The same for every URL in a message.
void url_redact_text(const char *text, char *shown, size_t size);

/// Whether it has fields for a tile's zoom, column and row, or a {quadkey}.
bool url_is_template(const char *text);

/// The first opening brace that starts no known field, or NULL.
const char *url_unknown_field(const char *pattern);

/// Fills in a template's fields. False if the result is too long.
bool url_expand(const char *pattern, int zoom, int64_t col, int64_t row, char url[URL_LIMIT]);
