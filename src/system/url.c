#include "system/url.h"
#include "system/text_buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/// Where an HTTP address is cut, as offsets.
typedef struct url_parts {
    int user, host, path, query;
} url_parts;

bool url_is_http(const char *text) {
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

bool url_is_template(const char *text) {
    return strstr(text, "{z}") && strstr(text, "{x}") &&
           (strstr(text, "{y}") || strstr(text, "{-y}"));
}

static url_parts split(const char *url) {
    url_parts parts = {.user = (int)strcspn(url, ":") + 3, .query = (int)strcspn(url, "?#")};
    parts.host = parts.user;
    parts.path = parts.user + (int)strcspn(url + parts.user, "/?#");
    for (int i = parts.user; i < parts.path; i++) {
        parts.host = url[i] == '@' ? i + 1 : parts.host;
    }
    return parts;
}

static void copy_without_query(const char *url, char *out, size_t size) {
    if (url_is_http(url)) {
        url_parts parts = split(url);
        snprintf(out, size, "%.*s%.*s", parts.user, url, parts.query - parts.host,
                 url + parts.host);
    } else {
        snprintf(out, size, "%s", url);
    }
}

void url_name(const char *url, char name[URL_NAME_LIMIT]) {
    copy_without_query(url, name, URL_NAME_LIMIT);
    for (char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ') { // A server may have chosen the address.
            *at = '?';
        }
    }
}

static bool is_secret(const char *parameter) {
    static const char *const WORDS[] = {"key",  "token", "sig",        "secret",
                                        "pass", "auth",  "credential", "x-amz-"};
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(parameter, "=&#"), parameter);
    text_lower(name);
    bool secret = false;
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        secret |= strstr(name, WORDS[i]) && strcmp(name, "quadkey") != 0;
    }
    return secret;
}

void url_without_keys(const char *url, char plain[URL_LIMIT]) {
    copy_without_query(url, plain, URL_LIMIT);
    for (const char *at = url + strcspn(url, "?#"); *at && *at != '#';) {
        int length = (int)strcspn(++at, "&#");
        size_t used = strlen(plain);
        if (!is_secret(at)) {
            snprintf(plain + used, URL_LIMIT - used, "&%.*s", length, at);
        }
        at += length;
    }
}

bool url_expand(const char *pattern, int zoom, int64_t col, int64_t row, char url[URL_LIMIT]) {
    static const char *const FIELDS[] = {"{z}", "{x}", "{y}", "{-y}"};
    const int64_t values[] = {zoom, col, row, (INT64_C(1) << zoom) - 1 - row};
    url[0] = 0;
    while (*pattern) {
        bool is_subdomain = strncmp(pattern, "{s}", 3) == 0;
        char text[24] = {(char)(is_subdomain ? 'a' : *pattern)};
        size_t length = is_subdomain ? 3 : 1;
        for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS; i++) {
            if (strncmp(pattern, FIELDS[i], strlen(FIELDS[i])) == 0) {
                snprintf(text, sizeof text, "%" PRId64, values[i]);
                length = strlen(FIELDS[i]);
            }
        }
        if (text_append(url, text, URL_LIMIT) >= URL_LIMIT) {
            return false;
        }
        pattern += length;
    }
    return true;
}
