#include "system/url.h"
#include "system/text_buffer.h"

#include <inttypes.h>

/// The length of `prefix`, which is in lower case, if the text starts with it in any case; or 0.
static size_t match_prefix(const char *text, const char *prefix) {
    size_t length = 0;
    while (prefix[length] && tolower((unsigned char)text[length]) == prefix[length]) {
        length++;
    }
    return prefix[length] ? 0 : length;
}

bool url_is_http(const char *text) {
    return match_prefix(text, "http://") || match_prefix(text, "https://");
}

typedef enum template_field {
    FIELD_NONE,
    FIELD_ZOOM,
    FIELD_COL,
    FIELD_ROW,
    FIELD_ROW_FROM_SOUTH,
    FIELD_QUADKEY,
    FIELD_SUBDOMAIN,
    FIELD_RATIO,
    FIELD_PREFIX,
} template_field;

/// The field that `text` starts with, by the names that Leaflet, MapLibre, QGIS and WMTS give it.
static template_field field_at(const char *text, size_t *length) {
    static const char *const NAMES[][4] = {
        [FIELD_ZOOM] = {"{z}", "{zoom}", "{tilematrix}"},
        [FIELD_COL] = {"{x}", "{tilecol}"},
        [FIELD_ROW] = {"{y}", "{tilerow}"},
        [FIELD_ROW_FROM_SOUTH] = {"{-y}"},
        [FIELD_QUADKEY] = {"{quadkey}", "{q}"},
        [FIELD_SUBDOMAIN] = {"{s}"},
        [FIELD_RATIO] = {"{ratio}", "{r}"},
        [FIELD_PREFIX] = {"{prefix}"},
    };
    for (template_field field = FIELD_ZOOM; *text == '{' && field <= FIELD_PREFIX; field++) {
        for (const char *const *name = NAMES[field]; *name; name++) {
            if ((*length = match_prefix(text, *name))) {
                return field;
            }
        }
    }
    *length = 1;
    return FIELD_NONE;
}

bool url_is_template(const char *text) {
    bool has[FIELD_PREFIX + 1] = {0};
    for (size_t length = 0; *text; text += length) {
        has[field_at(text, &length)] = true;
    }
    return has[FIELD_QUADKEY] ||
           (has[FIELD_ZOOM] && has[FIELD_COL] && (has[FIELD_ROW] || has[FIELD_ROW_FROM_SOUTH]));
}

const char *url_unknown_field(const char *pattern) {
    const char *brace = strchr(pattern, '{');
    while (brace && field_at(brace, &(size_t){0})) {
        brace = strchr(brace + 1, '{');
    }
    return brace;
}

bool url_expand(const char *pattern, int zoom, int64_t col, int64_t row, char url[URL_LIMIT]) {
    const int64_t numbers[] = {[FIELD_ZOOM] = zoom,
                               [FIELD_COL] = col,
                               [FIELD_ROW] = row,
                               [FIELD_ROW_FROM_SOUTH] = (INT64_C(1) << zoom) - 1 - row};
    url[0] = 0;
    for (size_t length = 0; *pattern; pattern += length) {
        char text[64] = ""; // A ratio stays empty, which asks for the plain size.
        template_field field = field_at(pattern, &length);
        if (field == FIELD_NONE || field == FIELD_SUBDOMAIN) {
            text[0] = (char)(field == FIELD_NONE ? *pattern : 'a');
        } else if (field <= FIELD_ROW_FROM_SOUTH) {
            snprintf(text, sizeof text, "%" PRId64, numbers[field]);
        } else if (field == FIELD_PREFIX) {
            snprintf(text, sizeof text, "%x%x", (unsigned)col % 16, (unsigned)row % 16);
        }
        for (int bit = 0; field == FIELD_QUADKEY && bit < zoom; bit++) {
            text[zoom - 1 - bit] = (char)('0' + (col >> bit & 1) + 2 * (row >> bit & 1));
        }
        if (text_append(url, text, URL_LIMIT) >= URL_LIMIT) {
            return false;
        }
    }
    return true;
}

/// A name is made of short words and numbers. A key is a long run of letters or digits, or keeps
/// changing between them. In doubt, it is a key.
static bool may_be_key(const char *part, size_t length) {
    int run = 0;
    int digits = 0;
    int changes = 0;
    int changes_in_run = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char now = (unsigned char)part[i];
        if (!isalnum(now)) {
            run = digits = changes_in_run = 0;
            i += now == '%' ? 2 : 0;
            continue;
        }
        unsigned char before = run > 0 ? (unsigned char)part[i - 1] : now;
        bool changed = !isdigit(before) != !isdigit(now) || (islower(before) && isupper(now));
        run++;
        digits += isdigit(now) != 0;
        changes += changed;
        changes_in_run += changed;
        bool is_mixed = (digits > 0 && digits < run) || changes_in_run > 2;
        if (run > 13 || digits > 8 || changes > 4 || (run > 7 && is_mixed)) {
            return true;
        }
    }
    return false;
}

/// Whether a part of a path says that the next one is a key, as in /token/VALUE/.
static bool announces_key(const char *part) {
    static const char *const NAMES[] = {"key/",  "apikey/", "api_key/",      "api-key/",
                                        "auth/", "token/",  "access_token/", "secret/"};
    bool found = false;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        found |= match_prefix(part, NAMES[i]) > 0;
    }
    return found;
}

typedef struct redaction {
    char *shown;
    size_t size;
} redaction;

static void show(redaction out, const char *part, size_t length, bool masked) {
    size_t used = strlen(out.shown);
    snprintf(out.shown + used, out.size - used, "%.*s", (int)(masked ? strlen(URL_MASK) : length),
             masked ? URL_MASK : part);
}

/// Steps past the user and the password. Where a colon is followed by no port, the password has a
/// character that should have been escaped, and runs on to the next "@" or to the end.
static const char *find_host(const char *authority) {
    const char *end = authority + strcspn(authority, "@/?#");
    const char *colon = *authority == '[' ? end : authority + strcspn(authority, ":");
    size_t port_length = colon < end ? strspn(colon + 1, "0123456789") : 0;
    if (colon < end && (port_length == 0 || colon + 1 + port_length != end)) {
        end += strcspn(end, "@");
        return *end ? find_host(end + 1) : end;
    }
    return *end == '@' ? find_host(end + 1) : authority;
}

static void show_url(redaction out, const char *url) {
    const char *at = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;
    // Some programs put their own scheme in front, as in pmtiles://https://host.
    at = url_is_http(at) ? strstr(at, "://") + strlen("://") : at;
    const char *host = find_host(at);
    show(out, url, (size_t)(at - url), false);
    text_append(out.shown, host > at ? URL_MASK "@" : "", out.size);
    at = host + strcspn(host, "/?#");
    show(out, host, (size_t)(at - host), false);
    bool in_query = false;
    bool is_announced = false;
    while (*at && *at != '#') {
        in_query |= *at == '?';
        bool is_value = *at == '=';
        show(out, at++, 1, false);
        size_t length = strcspn(at, !in_query ? "/?#=" : is_value ? "&#" : "&#=");
        // Any value may be a password, unless it says which tile is wanted.
        bool is_open = (is_value || (in_query && at[length] != '=')) && !memchr(at, '{', length);
        show(out, at, length, length > 0 && (is_open || is_announced || may_be_key(at, length)));
        is_announced = !in_query && announces_key(at);
        at += length;
    }
}

void url_redact(const char *url, char *shown, size_t size) {
    // A template with a query is a URL that has lost its scheme.
    if (!strstr(url, "://") && !(url_is_template(url) && strchr(url, '?'))) {
        text_copy(shown, url, size);
        return;
    }
    shown[0] = 0;
    show_url((redaction){shown, size}, url);
    for (char *at = shown; *at; at++) {
        *at = (char)((unsigned char)*at < ' ' ? '?' : *at); // A server may have chosen it.
    }
}

void url_redact_text(const char *text, char *shown, size_t size) {
    shown[0] = 0;
    for (size_t length = 0; *text; text += length) {
        length = strcspn(text, " ");
        while (length > 0 && strchr(":;,')", text[length - 1])) {
            length--;
        }
        length += length == 0;
        char word[URL_LIMIT];
        size_t used = strlen(shown);
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        url_redact(word, shown + used, size - used);
    }
}
