// Addresses: telling them from paths, filling in tile templates, and leaving out their secrets.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { URL_LIMIT = 4096, URL_NAME_LIMIT = 256 }; ///< Bytes, with the terminator.

/// Whether it starts with http:// or https://.
bool url_is_http(const char *text);

/// Whether it has {z}, {x}, and {y} or {-y}.
bool url_is_template(const char *text);

/// What messages call it: an address without its user, password, query and fragment, or a path.
void url_name(const char *url, char name[URL_NAME_LIMIT]);

/// The address without its user, its password and the parameters that are named like secrets. The
/// others may choose the data, so they stay.
void url_without_keys(const char *url, char plain[URL_LIMIT]);

/// {-y} counts rows from the south, and {s} is a subdomain. False if the result is too long.
bool url_expand(const char *pattern, int zoom, int64_t col, int64_t row, char url[URL_LIMIT]);
