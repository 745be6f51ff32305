// libcurl, loaded at run time: it and its thirty libraries would slow the start of every command.
#pragma once

#include "system/url.h"

#define CURL_DISABLE_TYPECHECK // Its macros would replace the names of the pointers below.
#include <curl/curl.h>
#undef curl_easy_setopt
#undef curl_multi_setopt

// clang-format off
#define CURL_FUNCTIONS(F) \
    F(easy_cleanup) F(easy_init) F(easy_setopt) F(easy_strerror) F(global_init) \
    F(multi_add_handle) F(multi_cleanup) F(multi_info_read) F(multi_init) F(multi_perform) \
    F(multi_poll) F(multi_remove_handle) F(multi_setopt) F(multi_wakeup) \
    F(free) F(getdate) F(url) F(url_cleanup) F(url_get) F(url_set)
// clang-format on

typedef struct curl_library {
#define CURL_MEMBER(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(CURL_MEMBER)
#undef CURL_MEMBER
} curl_library;

/// NULL if it is not installed.
const curl_library *libcurl(void);

/// Makes `link` absolute, as a page at `base` would. False unless that gives an HTTP address.
bool url_resolve(const char *base, const char *link, char url[URL_LIMIT]);
