// A TileJSON, and the addresses that are made from it.
#include "dataset/remote/libcurl.h"
#include "dataset/remote/tilejson.h"
#include "fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tileset_metadata metadata = {0};
    char pattern[URL_LIMIT];
    char url[URL_LIMIT];
    char name[URL_NAME_LIMIT];
    if (!tilejson_read(data, size, &metadata)) {
        return 0;
    }
    if (strpbrk(metadata.attribution, "\n\r\033") || metadata.max_zoom > ZOOM_LIMIT) {
        abort();
    }
    if (url_resolve("http://user:word@host/set/tiles.json?key=1", metadata.pattern, pattern) &&
        url_expand(pattern, metadata.max_zoom, 0, 0, url)) {
        url_redact_text(url, pattern, sizeof pattern);
        url_redact(url, name, sizeof name);
        if (strchr(name, '#')) {
            abort();
        }
    }
    return 0;
}
