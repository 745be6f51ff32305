#include "dataset/remote/endpoint.h"

#include "base/status.h"
#include "system/text_buffer.h"

scarp_status endpoint_open(endpoint *opened, const char *url, scarp_error *error) {
    *opened = (endpoint){.is_template = url_is_template(url)};
    text_copy(opened->url, url, sizeof opened->url);
    url_redact(url, opened->name, sizeof opened->name);
    if (strlen(url) >= URL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the address is too long", opened->name);
    }
    if (url_is_http(url) && strstr(url, URL_MASK)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: " URL_MASK " stands for what may be a key; put that back", opened->name);
    }
    if (url_is_http(url) && !(opened->http = http_create(opened->name, error))) {
        return SCARP_UNSUPPORTED;
    }
    return opened->is_template ? SCARP_OK
                               : ranged_file_open(&opened->file, url, opened->http, error);
}

void endpoint_close(endpoint *opened) {
    ranged_file_close(&opened->file);
    http_destroy(opened->http);
}
