#include "dataset/remote/libcurl.h"

#include "system/shared_library.h"

#include <pthread.h>

static curl_library curl;
static bool is_loaded;

static void load_curl(void) {
    void *library = shared_library_open(SCARP_CURL_LIBRARY);
    bool found = library != NULL;
#define CURL_FIND(name) found = found && shared_library_find(library, "curl_" #name, &curl.name);
    CURL_FUNCTIONS(CURL_FIND)
#undef CURL_FIND
    is_loaded = found && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

const curl_library *libcurl(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_curl);
    return is_loaded ? &curl : NULL;
}

bool url_resolve(const char *base, const char *link, char url[URL_LIMIT]) {
    // An absolute template may have a field in its host, which libcurl would refuse.
    CURLU *parts = url_is_http(link) || !libcurl() ? NULL : curl.url();
    char *whole = NULL;
    if (parts && !curl.url_set(parts, CURLUPART_URL, base, 0) &&
        !curl.url_set(parts, CURLUPART_URL, link, 0)) {
        curl.url_get(parts, CURLUPART_URL, &whole, 0);
    }
    bool fits = snprintf(url, URL_LIMIT, "%s", whole ? whole : link) < URL_LIMIT;
    if (parts) {
        curl.free(whole);
        curl.url_cleanup(parts);
    }
    return fits && url_is_http(url);
}
