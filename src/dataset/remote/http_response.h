// A server's answer, and what its headers say of ranges, caching (RFC 9111) and retries.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HTTP_BODY_LIMIT = 32 << 20, HTTP_VALIDATOR_LIMIT = 128 };

/// Starts as zeros. Times are seconds since 1970, and 0 if they were not given.
typedef struct http_headers {
    int32_t status; ///< 0 if no answer came.
    bool has_max_age, no_store, no_cache, must_revalidate;
    int64_t max_age_s, age_s, retry_after_s;
    int64_t date_s, expires_s, modified_s;
    int64_t first_byte, total_bytes; ///< Of a range.
    char etag[HTTP_VALIDATOR_LIMIT], last_modified[HTTP_VALIDATOR_LIMIT];
} http_headers;

typedef struct http_response {
    http_headers headers;
    uint8_t *body; ///< From malloc, or NULL if it is empty.
    size_t size;
} http_response;

/// Takes in one line of an answer's head. A status line starts afresh, as after a redirect.
void http_headers_add(http_headers *headers, const char *line, size_t length, int64_t now_s);

/// For how long after it arrived an answer may be used without asking again.
int64_t http_headers_lifetime_s(const http_headers *headers, int64_t arrived_s);

/// Whether the answer says that there is no such thing, or is empty.
bool http_is_absent(const http_response *response);
