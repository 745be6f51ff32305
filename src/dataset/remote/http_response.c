#include "dataset/remote/http_response.h"

#include "base/box.h"
#include "dataset/remote/libcurl.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>

enum { DAY_S = 86400 };

/// Reads the next run of digits, or 0, and steps past it. The limit keeps sums from overflowing.
static int64_t next_number(const char **text) {
    char *end = NULL;
    int64_t number = strtoll(*text + strcspn(*text, "0123456789"), &end, 10);
    *text = end;
    return min_i64(number, INT64_C(1) << 56);
}

/// What is not a date counts as long ago.
static int64_t parse_date_s(const char *text) {
    return max_i64(libcurl()->getdate(text, NULL), 1);
}

static void read_cache_control(http_headers *headers, const char *directives) {
    const char *max_age = strstr(directives, "max-age=");
    if (max_age) {
        headers->has_max_age = true;
        headers->max_age_s = next_number(&max_age);
    }
    headers->no_store |= strstr(directives, "no-store") != NULL;
    headers->no_cache |= strstr(directives, "no-cache") != NULL;
    headers->must_revalidate |= strstr(directives, "must-revalidate") != NULL;
}

/// One that is too long is dropped, as a part of it would never match.
static void keep_validator(char kept[HTTP_VALIDATOR_LIMIT], const char *value) {
    text_copy(kept, strlen(value) < HTTP_VALIDATOR_LIMIT ? value : "", HTTP_VALIDATOR_LIMIT);
}

void http_headers_add(http_headers *headers, const char *line, size_t length, int64_t now_s) {
    char name[512] = "";
    memcpy(name, line, length < sizeof name ? length : sizeof name - 1);
    name[strcspn(name, "\r\n")] = 0;
    char *colon = name + strcspn(name, ": ");
    const char *value = colon + strspn(colon, ": \t");
    *colon = 0;
    text_lower(name);
    if (strncmp(name, "http/", 5) == 0) {
        *headers = (http_headers){.status = (int32_t)min_i64(next_number(&value), 999)};
    } else if (strcmp(name, "cache-control") == 0) {
        read_cache_control(headers, text_lower(name + (value - name)));
    } else if (strcmp(name, "age") == 0) {
        headers->age_s = next_number(&value);
    } else if (strcmp(name, "date") == 0) {
        headers->date_s = parse_date_s(value);
    } else if (strcmp(name, "expires") == 0) {
        headers->expires_s = parse_date_s(value);
    } else if (strcmp(name, "last-modified") == 0) {
        headers->modified_s = parse_date_s(value);
        keep_validator(headers->last_modified, value);
    } else if (strcmp(name, "etag") == 0) {
        keep_validator(headers->etag, value);
    } else if (strcmp(name, "retry-after") == 0) {
        headers->retry_after_s = isdigit((unsigned char)*value)
                                     ? next_number(&value)
                                     : max_i64(parse_date_s(value) - now_s, 0);
    } else if (strcmp(name, "content-range") == 0 && strchr(value, '/')) {
        headers->total_bytes = next_number(&(const char *){strchr(value, '/')});
        headers->first_byte = next_number(&value);
    }
}

int64_t http_headers_lifetime_s(const http_headers *headers, int64_t arrived_s) {
    int64_t date_s = headers->date_s > 1 ? headers->date_s : arrived_s;
    int64_t lifetime_s = DAY_S;
    if (headers->no_cache) {
        lifetime_s = 0;
    } else if (headers->has_max_age) {
        lifetime_s = headers->max_age_s;
    } else if (headers->expires_s) {
        lifetime_s = headers->expires_s - date_s;
    } else if (headers->modified_s) {
        // The usual heuristic (RFC 9111, 4.2.2).
        lifetime_s = min_i64((date_s - headers->modified_s) / 10, INT64_C(7) * DAY_S);
    }
    return lifetime_s - headers->age_s;
}

bool http_is_absent(const http_response *response) {
    int status = response->headers.status;
    return status == 204 || status == 404 || status == 410 || (status == 200 && !response->size);
}
